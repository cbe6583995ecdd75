package testcluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

const syncInterval = 300 * time.Millisecond

// Controller plays Kubernetes for the yurtgate-sync Deployment. While that exists, it
// runs the real binary with the Deployment's arguments and service account, restarts
// it when it exits or the Deployment changes, and keeps Pods and the status.
// It runs one replica until Scale says otherwise.
type Controller struct {
	cluster   *Cluster
	extraArgs []string
	close     func()

	mutex    sync.Mutex
	wanted   int
	replicas []*replica
}

// Replica describes a running yurtgate-sync.
type Replica struct {
	PID int
	// Metrics is the URL of its metrics.
	Metrics string
}

type replica struct {
	*process
	template        corev1.PodTemplateSpec
	pod             *corev1.Pod
	health, metrics string
}

func startController(cluster *Cluster, extraArgs []string) *Controller {
	c := &Controller{cluster: cluster, extraArgs: extraArgs, wanted: 1}
	ctx, cancel := context.WithCancel(context.Background())
	var loop sync.WaitGroup
	loop.Go(func() {
		// An error here is the API server being down, or else it comes out of Scale too.
		wait.UntilWithContext(ctx, func(ctx context.Context) { _, _ = c.sync(ctx) }, syncInterval)
	})
	c.close = func() {
		cancel()
		loop.Wait()
		c.Kill()
	}
	return c
}

// Want sets the number of replicas without waiting, for a Deployment that may not exist yet.
func (c *Controller) Want(replicas int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.wanted = replicas
}

// Scale sets the number of replicas and returns when just so many are ready.
// A replica that it stops gives up the lease.
func (c *Controller) Scale(ctx context.Context, replicas int) error {
	c.Want(replicas)
	return await(ctx, fmt.Sprintf("%d replicas of %s", replicas, names.Controller), func(ctx context.Context) (bool, error) {
		ready, err := c.sync(ctx)
		return ready == replicas, err
	})
}

// Stop is Scale to 0.
func (c *Controller) Stop(ctx context.Context) error { return c.Scale(ctx, 0) }

// Start is Scale to 1.
func (c *Controller) Start(ctx context.Context) error { return c.Scale(ctx, 1) }

// StandAside leaves a Deployment that does not exist yet to the real Kubernetes, until resume is called.
func (c *Controller) StandAside() (resume func()) {
	c.mutex.Lock()
	return c.mutex.Unlock
}

// Kill crashes the replicas with these PIDs, or all. They come back, and wait for the lease to lapse.
func (c *Controller) Kill(pids ...int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, r := range c.replicas {
		if len(pids) == 0 || slices.Contains(pids, r.cmd.Process.Pid) {
			r.end(syscall.SIGKILL)
		}
	}
}

// Replicas lists the replicas, oldest first.
func (c *Controller) Replicas() []Replica {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var replicas []Replica
	for _, r := range c.replicas {
		replicas = append(replicas, Replica{PID: r.cmd.Process.Pid, Metrics: "http://" + r.metrics + "/metrics"})
	}
	return replicas
}

func (c *Controller) sync(ctx context.Context) (ready int, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var deployment appsv1.Deployment
	err = c.cluster.Client.Get(ctx, client.ObjectKey{Namespace: names.Namespace, Name: names.Controller}, &deployment)
	if client.IgnoreNotFound(err) != nil {
		return 0, err
	}
	if err := c.retire(ctx, deployment.Spec.Template); err != nil {
		return 0, err
	}
	if deployment.UID == "" {
		return 0, c.finishNamespaceDeletion(ctx)
	}
	for len(c.replicas) < c.wanted {
		if err := c.launch(ctx, deployment.Spec.Template); err != nil {
			return 0, err
		}
	}
	for _, r := range c.replicas {
		if isReady(ctx, r.health) {
			ready++
		}
	}
	return ready, reportRollout(ctx, c.cluster.Client, &deployment, int32(c.wanted), int32(ready))
}

// retire removes the replicas that have exited, are outdated, or are too many.
func (c *Controller) retire(ctx context.Context, template corev1.PodTemplateSpec) error {
	for i, r := range slices.Backward(c.replicas) {
		if i < c.wanted && r.running() && equality.Semantic.DeepEqual(r.template, template) {
			continue
		}
		r.end(syscall.SIGTERM)
		if err := c.cluster.Client.Delete(ctx, r.pod); client.IgnoreNotFound(err) != nil {
			return err
		}
		c.replicas = slices.Delete(c.replicas, i, i+1)
	}
	return nil
}

func (c *Controller) launch(ctx context.Context, template corev1.PodTemplateSpec) error {
	r := &replica{template: template, pod: &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: names.Namespace, GenerateName: names.Controller + "-", Labels: template.Labels},
		Spec:       *template.Spec.DeepCopy(),
	}}
	r.pod.Spec.SchedulerName = noScheduler
	kubeconfig, err := c.cluster.kubeconfigOf(ctx, r.pod)
	if err != nil {
		return err
	}
	if err := freeAddresses(&r.health, &r.metrics); err != nil {
		return err
	}
	if err := c.cluster.Client.Create(ctx, r.pod); err != nil {
		return err
	}
	container := template.Spec.Containers[0]
	env := []string{"PATH=" + os.Getenv("PATH"), "KUBECONFIG=" + kubeconfig}
	for _, variable := range container.Env {
		env = append(env, variable.Name+"="+variable.Value)
	}
	args := slices.Concat(container.Args, []string{"--health-address", r.health, "--metrics-address", r.metrics}, c.extraArgs)
	if r.process, err = startProcess(c.cluster.programs.controller, args, env, filepath.Join(c.cluster.Dir, "yurtgate-sync.log")); err != nil {
		return err
	}
	c.replicas = append(c.replicas, r)
	return nil
}

// finishNamespaceDeletion stands in for the namespace controller, so that an install can follow an uninstall.
func (c *Controller) finishNamespaceDeletion(ctx context.Context) error {
	var namespace corev1.Namespace
	err := c.cluster.Client.Get(ctx, client.ObjectKey{Name: names.Namespace}, &namespace)
	if err != nil || namespace.DeletionTimestamp == nil {
		return client.IgnoreNotFound(err)
	}
	namespace.Spec.Finalizers = nil
	return c.cluster.Client.SubResource("finalize").Update(ctx, &namespace)
}
