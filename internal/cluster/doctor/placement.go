package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Gatekeeper's chart and its manifest both label the pods that answer requests so.
var webhookPods = client.MatchingLabels{"gatekeeper.sh/operation": "webhook"}

// checkPlacement warns of a Gatekeeper that the API server may lose with the link to an edge site.
func checkPlacement(ctx context.Context, in *installation) Result {
	var pods corev1.PodList
	if err := in.dryRun.List(ctx, &pods, webhookPods); err != nil {
		return Result{
			Status: Warning,
			Detail: "Gatekeeper's pods were not looked at: " + err.Error(),
			Fix:    "Run doctor as a user who may list pods.",
		}
	}
	if len(pods.Items) == 0 {
		if own := in.gatekeeperWebhooks.Webhooks; len(own) > 0 && own[0].ClientConfig.URL != nil {
			return passed("Gatekeeper runs outside the cluster")
		}
		return Result{
			Status: Warning,
			Detail: "no pod is labelled gatekeeper.sh/operation=webhook",
			Fix:    "Check for yourself that Gatekeeper's pods stay on cloud nodes.",
		}
	}
	edgeNodes, err := in.edgeNodes()
	if err != nil {
		return Result{Status: Inconclusive, Detail: err.Error(), Fix: "Correct that node."}
	}
	var exposed []string
	for _, pod := range pods.Items {
		if i := slices.IndexFunc(edgeNodes, func(node corev1.Node) bool { return node.Name == pod.Spec.NodeName }); i >= 0 {
			exposed = append(exposed, fmt.Sprintf("%s/%s runs on the edge node %s", pod.Namespace, pod.Name, edgeNodes[i].Name))
		} else if i := slices.IndexFunc(edgeNodes, func(node corev1.Node) bool { return fits(&pod, &node) }); i >= 0 {
			exposed = append(exposed, fmt.Sprintf("a successor of %s/%s may run on the edge node %s", pod.Namespace, pod.Name, edgeNodes[i].Name))
		}
	}
	if len(exposed) > 0 {
		return Result{
			Status: Warning, Detail: some(exposed),
			Fix: "Give Gatekeeper's pods a nodeSelector or an affinity that only cloud nodes meet: " +
				"while the API server cannot reach them, our webhooks refuse what they match.",
		}
	}
	return passed("none of Gatekeeper's %d webhook pods fits one of the %d edge nodes", len(pods.Items), len(edgeNodes))
}

// edgeNodes returns the edge workers and the members of Edge pools.
func (in *installation) edgeNodes() (nodes []corev1.Node, err error) {
	isEdgePool := map[string]bool{}
	for _, record := range in.state.Records() {
		isEdgePool[record.Name] = record.Spec.Pool.Type == "Edge"
	}
	for _, member := range in.state.Nodes() {
		var node corev1.Node
		object, _ := in.state.Get(input.ID{GroupKind: names.NodeGroupKind, Name: member.Name})
		if err := json.Unmarshal(object.JSON, &node); err != nil {
			return nil, object.Fault(err)
		}
		if isEdgePool[member.Pool] || node.Labels[in.edgeLabel()] == "true" {
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

// fits reports whether a pod could be scheduled on a node. It ignores the cordon and the taints of conditions, which are temporary.
func fits(pod *corev1.Pod, node *corev1.Node) bool {
	selected, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node) // a term that cannot be read selects nothing
	return selected && !slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		tolerates := func(t corev1.Toleration) bool { return t.ToleratesTaint(klog.Background(), &taint, true) }
		lasting := !strings.HasPrefix(taint.Key, "node.kubernetes.io/")
		return lasting && taint.Effect != corev1.TaintEffectPreferNoSchedule && !slices.ContainsFunc(pod.Spec.Tolerations, tolerates)
	})
}
