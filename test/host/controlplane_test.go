//go:build host

package host_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/test/conda"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

const kubeadmConfig = `
apiVersion: kubeadm.k8s.io/v1beta3
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: ` + apiServerIP + `}
nodeRegistration: {name: control, criSocket: "unix:///run/containerd/containerd.sock"}
---
apiVersion: kubeadm.k8s.io/v1beta3
kind: ClusterConfiguration
kubernetesVersion: v%s
networking: {serviceSubnet: 10.0.0.0/24}
apiServer: {certSANs: [127.0.0.1, localhost]}
certificatesDir: %s
`

// background outlasts a test, for its clean-up.
var background = context.Background()

// startCluster adds to the usual test cluster what kubeadm and a kubelet expect.
func (r *rig) startCluster(t *testing.T) {
	t.Helper()
	version := r.openYurt.kubernetes()
	t.Setenv("YURTGATE_KUBERNETES", version)
	var err error
	r.programs, err = conda.Environment{
		Name:     "node-" + version,
		Packages: []string{"kubernetes-node=" + version, "kubernetes-server=" + version},
		Programs: []string{"kubeadm", "kubelet", "kube-controller-manager", "kube-scheduler"},
	}.Bin(t.Context())
	require.NoError(t, err)

	r.certificates = t.TempDir()
	config := filepath.Join(t.TempDir(), "kubeadm.yaml")
	writeFile(t, config, fmt.Appendf(nil, kubeadmConfig, version, r.certificates))
	r.kubeadm(t, "init", "phase", "certs", "all", "--config", config)
	r.Cluster, err = testcluster.Start(background, testcluster.Options{Certificates: r.certificates, NoAudit: true})
	require.NoError(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(r.LogTails())
		}
		require.NoError(t, r.Stop())
	})

	// What is uploaded must name the folder that the guest has.
	writeFile(t, config, fmt.Appendf(nil, kubeadmConfig, version, "/etc/kubernetes/pki"))
	// kubeadm 1.30 also annotates the Node on which it runs.
	r.apply(t, "{apiVersion: v1, kind: Node, metadata: {name: control, labels: {kubernetes.io/hostname: control}}}")
	r.kubeadm(t, "init", "phase", "upload-config", "all", "--config", config, "--kubeconfig", r.Kubeconfig)
	r.kubectl(t, "delete", "node", "control")
	r.kubeadm(t, "init", "phase", "bootstrap-token", "--config", config, "--kubeconfig", r.Kubeconfig)
	info := r.kubectl(t, "get", "configmap", "cluster-info", "-n", "kube-public", "-o", "yaml")
	r.apply(t, strings.ReplaceAll(info, addressOf(r.Cluster)+"/", addressInGuest(r.Cluster)))
	r.kubectl(t, "create", "clusterrolebinding", "kubelet-api",
		"--clusterrole=system:kubelet-api-admin", "--user=kube-apiserver-kubelet-client")

	// Gatekeeper runs on this machine, and so does our controller outside the chart's test.
	r.kubectl(t, "scale", "deployments", "--all", "--replicas=0", "-n", install.DefaultGatekeeperNamespace)
	r.runComponent(t, "kube-controller-manager", "--controllers=*,bootstrapsigner,-deployment",
		"--root-ca-file", r.certificates+"/ca.crt", "--service-account-private-key-file", r.certificates+"/sa.key",
		"--cluster-signing-cert-file", r.certificates+"/ca.crt", "--cluster-signing-key-file", r.certificates+"/ca.key")
	r.runComponent(t, "kube-scheduler")
}

func (r *rig) kubeadm(t *testing.T, args ...string) string {
	t.Helper()
	return run(t, r.programs+"/kubeadm", args...)
}

// runComponent runs a part of the control plane until the test ends. It listens on no port.
func (r *rig) runComponent(t *testing.T, name string, args ...string) {
	t.Helper()
	stop, err := r.Run(filepath.Join(r.programs, name),
		append(args, "--kubeconfig", r.Kubeconfig, "--secure-port=0", "--leader-elect=false")...)
	require.NoError(t, err)
	t.Cleanup(stop)
}

func (r *rig) startOpenYurt(t *testing.T) {
	t.Helper()
	chart := filepath.Join(r.openYurt.dir, "charts/yurt-manager")
	// The cluster's own stores a version that OpenYurt 1.6 does not have.
	r.kubectl(t, "delete", "crd", "nodepools.apps.openyurt.io")
	r.kubectl(t, "create", "-f", chart+"/crds/apps.openyurt.io_yurtstaticsets.yaml", "-f", chart+"/crds/apps.openyurt.io_nodebuckets.yaml")
	flags := []string{"--controllers=nodepool,csrapprover,yurtstaticset"}
	if r.openYurt.converts() {
		flags = append(flags, "--controllers=yurtnodeconversion", "--node-servant-image=openyurt/node-servant:"+r.openYurt.version)
	}
	require.NoError(t, r.StartYurtManager(background, r.openYurt.program("yurt-manager"), chart, flags...))
	// After 1.7.0, yurthub's roles come with yurt-manager's chart.
	if _, err := os.Stat(chart + "/templates/yurthub-cfg.yaml"); err == nil {
		r.apply(t, r.helm(t, "template", chart, "--namespace", "kube-system", "--show-only", "templates/yurthub-cfg.yaml"))
	}
	r.helm(t, "install", "yurthub", filepath.Join(r.openYurt.dir, "charts/yurthub"), "--namespace", "kube-system")
	// Otherwise OpenYurt would roll a test's change of the manifest out, in a race with our Job.
	r.kubectl(t, "patch", "yurtstaticset", "yurt-hub-cloud", "-n", "kube-system",
		"--type=merge", "-p", `{"spec": {"upgradeStrategy": {"type": "OTA"}}}`)
}

func (r *rig) helm(t *testing.T, args ...string) string {
	t.Helper()
	helm, err := conda.Helm(t.Context())
	require.NoError(t, err)
	return run(t, helm, append(args, "--kubeconfig", r.Kubeconfig, "--timeout", patience.String())...)
}
