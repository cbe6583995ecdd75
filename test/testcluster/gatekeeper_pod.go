package testcluster

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// gatekeeperPod is the one Pod of a Deployment of Gatekeeper's. Like a container, its process restarts under the same name.
type gatekeeperPod struct {
	name            string
	args, env       []string
	address, health string
	collector       *collector
	process         *process
}

// create stores the Pod, which Gatekeeper looks up, and takes the Deployment's arguments and service account.
func (p *gatekeeperPod) create(ctx context.Context, g *Gatekeeper, name string) error {
	var deployment appsv1.Deployment
	if err := g.cluster.Client.Get(ctx, inGatekeepersNamespace(name), &deployment); err != nil {
		return err
	}
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: deployment.Namespace, Name: name, Labels: deployment.Spec.Template.Labels},
		Spec:       deployment.Spec.Template.Spec,
	}
	pod.Spec.SchedulerName = noScheduler
	kubeconfig, err := g.cluster.kubeconfigOf(ctx, pod)
	if err != nil {
		return err
	}
	scratch := filepath.Join(g.cluster.Dir, name)
	if err := errors.Join(g.cluster.Client.Create(ctx, pod), os.Mkdir(scratch, 0o700), freeAddresses(&p.address, &p.health)); err != nil {
		return err
	}
	pod.Status.Phase = corev1.PodRunning
	if err := g.cluster.Client.Status().Update(ctx, pod); err != nil {
		return err
	}
	host, port, err := net.SplitHostPort(p.address)
	p.name, p.collector = name, startCollector()
	p.env = []string{"PATH=" + os.Getenv("PATH"), "KUBECONFIG=" + kubeconfig, "POD_NAME=" + pod.Name, "POD_NAMESPACE=" + pod.Namespace}
	// Only addresses and folders differ from the chart's. Of a flag that is given twice, the last counts.
	p.args = slices.Concat(pod.Spec.Containers[0].Args, []string{
		"--host", host, "--port", port, "--health-addr", p.health, "--cert-dir", g.certificates, "--api-cache-dir", scratch,
		"--otlp-endpoint", p.collector.server.Listener.Addr().String(), "--otlp-metric-interval=3s",
	})
	return err
}

func (p *gatekeeperPod) start(c *Cluster) (err error) {
	if !p.process.running() {
		p.process, err = startProcess(c.programs.gatekeeper, p.args, p.env, filepath.Join(c.Dir, p.name+".log"))
	}
	return err
}
