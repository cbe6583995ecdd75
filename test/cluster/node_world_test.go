package cluster_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
	"github.com/yurtgate/yurtgate/test/nodeactors"
	"github.com/yurtgate/yurtgate/test/yurtwebhook"
)

const yurthubConfiguration = `
---
apiVersion: v1
kind: ConfigMap
metadata: {name: yurt-static-set-%[1]s, namespace: kube-system}
data:
  yurthub: |
    metadata: {labels: {k8s-app: %[1]s}}
    spec:
      containers:
        - name: yurt-hub
          image: openyurt/yurthub:v1.6.1
          command: [yurthub, "--server-addr=https://127.0.0.1:6443", --nodepool-name=, --working-mode=%[2]s]
`

// kubeadmRights let bootstrap tokens ask for certificates.
const kubeadmRights = `
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "kubeadm:kubelet-bootstrap"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:node-bootstrapper"}
subjects: [{kind: Group, name: "system:bootstrappers:kubeadm:default-node-token"}]
`

// installOpenYurt applies what stays for the whole run. It returns the conversion controller's client.
var installOpenYurt = sync.OnceValues(func() (client.Client, error) {
	manifests := kubeadmRights + fmt.Sprintf(yurthubConfiguration, "yurt-hub", "edge") +
		fmt.Sprintf(yurthubConfiguration, "yurt-hub-cloud", "cloud")
	if _, err := cluster.Kubectl(background, manifests, "create", "-f", "-"); err != nil {
		return nil, err
	}
	return cluster.ClientFor(yurtwebhook.ConversionUser, "system:masters")
})

// liveNode is a Node with a host behind it, and OpenYurt watching it.
type liveNode struct {
	*corev1.Node
	host    *nodeactors.Host
	manager *nodeactors.Manager
}

func startNode(t *testing.T, release string, node *corev1.Node) liveNode {
	t.Helper()
	asOpenYurt, err := installOpenYurt()
	require.NoError(t, err)
	node.Labels[yurtwebhook.ReleaseLabel] = release
	create(t, node)
	t.Cleanup(func() {
		for _, pod := range podsOn(t, node) {
			require.NoError(t, client.IgnoreNotFound(admin.Delete(background, &pod, client.GracePeriodSeconds(0))))
		}
	})
	live := liveNode{
		Node:    node,
		host:    &nodeactors.Host{Node: node, Admin: admin, Kubelet: kubeletOf(t, node.Name), Server: cluster.Config},
		manager: &nodeactors.Manager{Node: node.Name, Client: asOpenYurt},
	}
	nodeactors.Run(t, live.host.Step)
	if *yurtManager == "" {
		nodeactors.Run(t, live.manager.Step)
	} else {
		require.Equal(t, "1.7", release, "the real yurt-manager cannot play another release")
	}
	return live
}

// nodeCommand runs `yurtgate node` without asking, and requires the exit code.
func nodeCommand(t *testing.T, code int, line string) exited {
	t.Helper()
	ended := yurtgate(t.Context(), strings.Fields("node "+line+" --yes")...)
	require.Equal(t, code, ended.code, "%s%s", ended.stdout, ended.stderr)
	t.Logf("yurtgate node %s\n%s", line, ended.stdout)
	return ended
}

// requireNothingLeft runs a command again, which must find nothing to do and write nothing.
func requireNothingLeft(t *testing.T, line string) exited {
	t.Helper()
	again := nodeCommand(t, cli.ExitOK, line)
	require.Contains(t, again.stdout, "nothing to do")
	require.Empty(t, again.stderr, "no step may run")
	return again
}

// outward is what the node commands promise to put back.
type outward struct {
	Labels, Annotations map[string]string
	Taints              []string
	Cordoned            bool
}

func outwardOf(t require.TestingT, node *corev1.Node) outward {
	stored := get(t, node)
	state := outward{Labels: stored.Labels, Annotations: stored.Annotations, Cordoned: stored.Spec.Unschedulable}
	if state.Annotations == nil {
		state.Annotations = map[string]string{}
	}
	for _, taint := range stored.Spec.Taints {
		state.Taints = append(state.Taints, taint.ToString())
	}
	slices.Sort(state.Taints)
	return state
}

func podsOn(t require.TestingT, node *corev1.Node) []corev1.Pod {
	var pods corev1.PodList
	require.NoError(t, admin.List(background, &pods, client.MatchingFields{"spec.nodeName": node.Name}))
	return pods.Items
}

// leftoversOf counts the Jobs and the Secrets that the commands made for a node.
func leftoversOf(t require.TestingT, node *corev1.Node) (jobs, secrets int) {
	var jobList batchv1.JobList
	var secretList corev1.SecretList
	ours := client.MatchingLabels{servant.NodeLabel: string(node.UID)}
	require.NoError(t, admin.List(background, &jobList, ours))
	require.NoError(t, admin.List(background, &secretList, ours))
	return len(jobList.Items), len(secretList.Items)
}

func requireNoLeftovers(t require.TestingT, node *corev1.Node) {
	jobs, secrets := leftoversOf(t, node)
	require.Zero(t, jobs, "Jobs")
	require.Zero(t, secrets, "Secrets")
}

// runningPod starts a ready pod of a ReplicaSet, labelled app=<its name>.
func runningPod(t *testing.T, node liveNode, name string) *corev1.Pod {
	t.Helper()
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Namespace: metav1.NamespaceDefault, Labels: map[string]string{"app": name},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: name, UID: "owner", Controller: new(true)}},
		},
		Spec: corev1.PodSpec{NodeName: node.Name, Containers: []corev1.Container{{Name: "app", Image: "app"}}},
	}
	require.NoError(t, admin.Create(background, pod))
	require.NoError(t, patchStatus(admin, pod, `{status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`))
	return pod
}
