// Package names holds the keys and identities that yurtgate shares with
// OpenYurt and with its own Rego. Users store them, so they never change.
package names

// Keys that OpenYurt defines.
const (
	// PoolLabel is the default; an OpenYurt build can replace it.
	PoolLabel          = "apps.openyurt.io/nodepool"
	DesiredPoolLabel   = "apps.openyurt.io/desired-nodepool"
	EdgeWorkerLabel    = "openyurt.io/is-edge-worker"
	HostNetworkKey     = "nodepool.openyurt.io/hostnetwork"
	PoolTypeLabel      = "nodepool.openyurt.io/type"
	PreviousAttributes = "nodepool.openyurt.io/previous-attributes"
)

// Keys that yurtgate defines.
const (
	ReleasedFrom  = "yurtgate.io/released-from"
	OwnAttributes = "yurtgate.io/own-attributes"
	Finalizer     = "yurtgate.io/occupied"
	NudgedAt      = "yurtgate.io/nudged-at"
	StageLabel    = "yurtgate.io/stage"
	// TrialJoin marks the dry run of a join. Its value is the number of nodes that are to join first.
	TrialJoin = "yurtgate.io/trial-join"
)

// The NodePool API.
const (
	PoolGroup    = "apps.openyurt.io"
	PoolKind     = "NodePool"
	PoolResource = "nodepools"
)

// The controller's identity.
const (
	Namespace      = "yurtgate-system"
	Controller     = "yurtgate-sync"
	ControllerUser = "system:serviceaccount:" + Namespace + ":" + Controller
)

// The ValidatingWebhookConfigurations.
const (
	Webhooks           = "yurtgate"
	GatekeeperWebhooks = "gatekeeper-validating-webhook-configuration"
)
