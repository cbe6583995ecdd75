package podstatus

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Servers names the pods that serve admission: those behind Gatekeeper's Service or,
// where that shows none, those that have said so in a report on anything.
func (r Reports) Servers(ctx context.Context, cluster client.Reader, service client.ObjectKey) (servers []string, err error) {
	pods, err := podsBehind(ctx, cluster, service)
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
		return nil, fmt.Errorf("find the pods of the Service %s: %w", service, err)
	}
	for _, pod := range pods {
		if isRunning(&pod) {
			servers = append(servers, pod.Name)
		}
	}
	if len(pods) == 0 {
		servers = r.selfDeclaredServers()
	}
	slices.Sort(servers)
	return slices.Compact(servers), nil
}

func podsBehind(ctx context.Context, cluster client.Reader, name client.ObjectKey) ([]corev1.Pod, error) {
	var service corev1.Service
	if err := cluster.Get(ctx, name, &service); err != nil || len(service.Spec.Selector) == 0 {
		return nil, err
	}
	var pods corev1.PodList
	err := cluster.List(ctx, &pods, client.InNamespace(name.Namespace), client.MatchingLabels(service.Spec.Selector))
	return pods.Items, err
}

// isRunning does not ask for readiness, since a stalled process gets requests again as soon as it answers a probe.
// One that has yet to start is no risk: it loads everything before it is ready.
func isRunning(pod *corev1.Pod) bool {
	if pod.DeletionTimestamp != nil && pod.DeletionTimestamp.Time.Before(time.Now()) {
		return false // Its grace period is over, so its node is lost.
	}
	containers := pod.Status.ContainerStatuses
	anyRuns := slices.ContainsFunc(containers, func(c corev1.ContainerStatus) bool { return c.State.Running != nil })
	return pod.Status.Phase == corev1.PodRunning && (anyRuns || len(containers) == 0)
}

func (r Reports) selfDeclaredServers() (servers []string) {
	for _, reports := range r {
		for _, pod := range reports {
			if pod.servesAdmission() {
				servers = append(servers, pod.ID)
			}
		}
	}
	return servers
}

func (r report) servesAdmission() bool { return slices.Contains(r.Operations, "webhook") }

// Unheard is empty if each of the servers has reported on the object, and so has at least one pod that serves admission.
func (r Reports) Unheard(object *unstructured.Unstructured, servers []string) (faults []Fault) {
	reports, err := r.on(object)
	if err != nil {
		return []Fault{{Text: err.Error()}}
	}
	for _, server := range servers {
		if !slices.ContainsFunc(reports, func(pod report) bool { return pod.ID == server }) {
			faults = append(faults, Fault{Text: fmt.Sprintf("pod %s has not loaded %s", server, object.GetName())})
		}
	}
	if len(faults) == 0 && !slices.ContainsFunc(reports, report.servesAdmission) {
		return []Fault{{Text: "no pod that serves admission has loaded " + object.GetName()}}
	}
	return faults
}
