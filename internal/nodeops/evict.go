package nodeops

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/kubernetes"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"
	"k8s.io/kubectl/pkg/drain"

	"github.com/yurtgate/yurtgate/internal/source/kube/poll"
)

// DrainOptions are kubectl drain's flags of the same names. Pods of DaemonSets always stay.
type DrainOptions struct {
	Force                    bool
	DeleteEmptyDirData       bool
	GracePeriod              int
	SkipWaitForDeleteTimeout int
}

// evictor empties nodes with kubectl's drain package, so disruption budgets hold.
type evictor struct {
	client  kubernetes.Interface
	options DrainOptions
}

func (e evictor) helper(ctx context.Context) *drain.Helper {
	return &drain.Helper{
		Ctx:                             ctx,
		Client:                          e.client,
		Force:                           e.options.Force,
		DeleteEmptyDirData:              e.options.DeleteEmptyDirData,
		GracePeriodSeconds:              e.options.GracePeriod,
		SkipWaitForDeleteTimeoutSeconds: e.options.SkipWaitForDeleteTimeout,
		IgnoreAllDaemonSets:             true,
		EvictErrorRetryDelay:            2 * time.Second,
		Out:                             io.Discard,
		ErrOut:                          io.Discard,
	}
}

// Pods returns what Evict would evict, or why it cannot.
func (e evictor) Pods(ctx context.Context, node string) ([]corev1.Pod, error) {
	list, errs := e.helper(ctx).GetPodsForDeletion(node)
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return list.Pods(), nil
}

// Evict empties the node. It evicts no pod until every pod's budget has room, so
// a budget that has none leaves the node's other pods running too.
func (e evictor) Evict(ctx context.Context, node string) error {
	pods, err := e.Pods(ctx, node)
	if err != nil {
		return err
	}
	if err := poll.Until(ctx, func() (string, error) { return e.obstacle(ctx, pods) }); err != nil {
		return err
	}
	err = e.helper(ctx).DeleteOrEvictPods(pods)
	if err == nil || ctx.Err() == nil {
		return err
	}
	// The drain package reports only that time ran out. A budget may have filled up on the way.
	var held string
	lookErr := poll.Regardless(ctx, func(ctx context.Context) (err error) {
		held, err = e.obstacle(ctx, pods)
		return err
	})
	if lookErr == nil && held != "" {
		return fmt.Errorf("%w while waiting for %s", context.Cause(ctx), held)
	}
	return fmt.Errorf("%w: %w", context.Cause(ctx), err)
}

// obstacle names the first pod whose eviction the API server would refuse for now.
func (e evictor) obstacle(ctx context.Context, pods []corev1.Pod) (string, error) {
	rehearsal := e.helper(ctx)
	rehearsal.DryRunStrategy = cmdutil.DryRunServer
	for _, pod := range pods {
		err := rehearsal.EvictPod(pod, policyv1.SchemeGroupVersion)
		if budget, held := apierrors.StatusCause(err, policyv1.DisruptionBudgetCause); held {
			return fmt.Sprintf("room to evict pod %s/%s. %s", pod.Namespace, pod.Name, budget.Message), nil
		}
		if err != nil && !apierrors.IsNotFound(err) && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
			return "", fmt.Errorf("evict pod %s/%s: %w", pod.Namespace, pod.Name, err)
		}
	}
	return "", nil
}
