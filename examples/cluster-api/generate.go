// Package example regenerates the files beside it. Run `go generate` here with yurtgate on PATH.
package example

import (
	// These keep the packages that the commands below read in go.mod.
	_ "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	_ "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

//go:generate sh -c "yurtgate immutable generate sigs.k8s.io/cluster-api/api/core/v1beta2 --kind Cluster --field spec.controlPlaneEndpoint,mode=setOnce,emptyIsAbsent=true > constraints/cluster.yaml"
//go:generate sh -c "yurtgate immutable generate sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2 --kind KubeadmControlPlaneTemplate --field spec.template.spec --cluster-api-dry-run > constraints/control-plane-template.yaml"
//go:generate sh -c "yurtgate immutable generate ./provider > constraints/provider.yaml"
//go:generate sh -c "yurtgate immutable generate ./provider --kind EdgeCluster -o crd > crds/edgecluster.yaml"
