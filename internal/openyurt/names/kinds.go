package names

import "k8s.io/apimachinery/pkg/runtime/schema"

// The kinds that the rules judge, or read facts from.
var (
	NodeGroupKind   = schema.GroupKind{Kind: "Node"}
	PodGroupKind    = schema.GroupKind{Kind: "Pod"}
	PoolGroupKind   = schema.GroupKind{Group: PoolGroup, Kind: PoolKind}
	AppSetGroupKind = schema.GroupKind{Group: PoolGroup, Kind: "YurtAppSet"}
	RecordGroupKind = schema.GroupKind{Group: "yurtgate.io", Kind: "NodePoolMembership"}
)
