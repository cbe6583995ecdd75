package servant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/source/kube/poll"
)

// restartsToGiveUp is where a crash counts as certain. The kubelet has then started yurthub three times.
const restartsToGiveUp = 2

// Runner runs one Job per node. A finished Job stays until Clear, as proof for a run that resumes.
type Runner struct {
	Client  client.Client
	Witness *Witness
	Image   Image
	// Limit is how long a Job may run, and its token is needed.
	Limit time.Duration
}

// Install brings yurthub up as a static pod. However it ends, it deletes the token.
func (r Runner) Install(ctx context.Context, node *corev1.Node, pool, manifest string, mode yurtmanager.Mode) (err error) {
	defer func() {
		err = errors.Join(err, poll.Regardless(ctx, func(ctx context.Context) error { return r.deleteToken(ctx, node) }))
	}()
	job := convertJob(node, r.Image.Name, manifest, r.Limit)
	resumable, err := r.canResumeInstall(ctx, node, mode)
	if err == nil && !resumable {
		err = r.startInstall(ctx, node, pool, job)
	}
	if err != nil {
		return err
	}
	return r.await(ctx, node, job.Name, mode)
}

// canResumeInstall is true if an earlier Job has done its work, or still has the token to do it.
func (r Runner) canResumeInstall(ctx context.Context, node *corev1.Node, mode yurtmanager.Mode) (bool, error) {
	job, err := FindJob(ctx, r.Client, namespace, jobName(convert, node))
	if job == nil || Failed(job) {
		return false, err
	}
	if Succeeded(job) {
		running, err := PodMode(ctx, r.Client, node.Name)
		return running == mode, err
	}
	token, err := r.findToken(ctx, node)
	return token != nil, err
}

func (r Runner) startInstall(ctx context.Context, node *corev1.Node, pool string, job *batchv1.Job) error {
	if err := r.makeWay(ctx, node); err != nil {
		return err
	}
	token, err := newToken(node, pool, time.Now().Add(r.Limit))
	if err != nil {
		return err
	}
	// A request that is cut short could still land, after the clean-up has looked for it.
	if err := r.Client.Create(context.WithoutCancel(ctx), token); err != nil {
		return err
	}
	return r.Client.Create(ctx, job)
}

// Remove takes the static pod away. The servant skips what is not there, so half an install goes too.
func (r Runner) Remove(ctx context.Context, node *corev1.Node) error {
	job := revertJob(node, r.Image.Name, r.Limit)
	earlier, err := FindJob(ctx, r.Client, namespace, job.Name)
	if err != nil {
		return err
	}
	if earlier == nil || Failed(earlier) {
		if err := r.makeWay(ctx, node); err != nil {
			return err
		}
		if err := r.Client.Create(ctx, job); err != nil {
			return err
		}
	}
	return r.await(ctx, node, job.Name, "")
}

// await ends when the Job has succeeded and the kubelet reports yurthub in that mode, or none for "".
func (r Runner) await(ctx context.Context, node *corev1.Node, name string, want yurtmanager.Mode) error {
	return poll.Until(ctx, func() (string, error) {
		job, err := FindJob(ctx, r.Client, namespace, name)
		switch {
		case err != nil:
			return "", err
		case job == nil:
			return "", fmt.Errorf("the Job %s/%s was deleted: run this again", namespace, name)
		}
		yurthub, mode, err := findYurthub(ctx, r.Client, node.Name)
		switch {
		case err != nil:
			return "", err
		case !Succeeded(job):
			return r.progressOf(ctx, job, yurthub)
		case mode != want:
			return "the kubelet to report the change of yurthub's pod", nil
		}
		return "", nil
	})
}

// progressOf looks at yurthub too, for which the servant would wait to the end without a word of why. yurthub may be nil.
func (r Runner) progressOf(ctx context.Context, job *batchv1.Job, yurthub *corev1.Pod) (pending string, err error) {
	if yurthub == nil || !isPlacedBy(job, yurthub) {
		return r.Witness.Progress(ctx, job), r.Witness.Failure(ctx, job)
	}
	pod := yurthub.Namespace + "/" + yurthub.Name
	trouble := r.Witness.troubleOf(ctx, yurthub)
	if trouble == "" || slices.ContainsFunc(yurthub.Status.ContainerStatuses, isRunning) {
		pending = r.Witness.Progress(ctx, job) + " to get yurthub ready, in the pod " + pod
		if trouble != "" {
			pending += ", which " + trouble
		}
		return pending, r.Witness.Failure(ctx, job)
	}
	if !Failed(job) && !slices.ContainsFunc(yurthub.Status.ContainerStatuses, keepsCrashing) {
		return "yurthub, whose pod " + trouble, nil
	}
	err = fmt.Errorf("yurthub does not come up, as its pod %s %s: fix the cause and run this again, or revert the node", pod, trouble)
	return "", errors.Join(err, r.stop(ctx, job))
}

func isRunning(container corev1.ContainerStatus) bool { return container.State.Running != nil }

func keepsCrashing(container corev1.ContainerStatus) bool {
	return container.RestartCount >= restartsToGiveUp
}

// stop makes a Job fail. Left running, it would switch the kubelet over with nobody watching if yurthub recovered.
func (r Runner) stop(ctx context.Context, job *batchv1.Job) error {
	expired := job.DeepCopy()
	expired.Spec.ActiveDeadlineSeconds = new(int64(1))
	return r.Client.Patch(ctx, expired, client.MergeFrom(job))
}

// makeWay keeps two servants from working on one host at once.
func (r Runner) makeWay(ctx context.Context, node *corev1.Node) error {
	if err := r.Clear(ctx, node); err != nil {
		return err
	}
	return poll.Until(ctx, func() (string, error) {
		var pods corev1.PodList
		err := r.Client.List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabels(labelsFor(node)))
		if err != nil || len(pods.Items) == 0 {
			return "", err
		}
		return "the pod " + pods.Items[0].Name + " of an earlier Job to end", nil
	})
}

// HasLeftovers is true if Clear would delete something.
func (r Runner) HasLeftovers(ctx context.Context, node *corev1.Node) (bool, error) {
	jobs, err := r.jobsOf(ctx, node)
	if err != nil || len(jobs) > 0 {
		return len(jobs) > 0, err
	}
	token, err := r.findToken(ctx, node)
	return token != nil, err
}

// Clear deletes the node's token and every Job of ours.
func (r Runner) Clear(ctx context.Context, node *corev1.Node) error {
	jobs, err := r.jobsOf(ctx, node)
	for _, job := range jobs {
		err = errors.Join(err, DeleteJob(ctx, r.Client, &job))
	}
	return errors.Join(err, r.deleteToken(ctx, node))
}

func (r Runner) jobsOf(ctx context.Context, node *corev1.Node) ([]batchv1.Job, error) {
	var jobs batchv1.JobList
	err := r.Client.List(ctx, &jobs, client.MatchingLabels(labelsFor(node)))
	return jobs.Items, err
}
