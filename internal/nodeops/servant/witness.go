package servant

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/utils/ptr"
)

const (
	// An edge node is often out of the API server's reach, and then has no log to give.
	logPatience = 5 * time.Second
	logLines    = 200
	quoteLength = 300
)

var (
	// fatalLine is how OpenYurt's programs say why they exit: by klog, by cobra, or by a panic.
	fatalLine = regexp.MustCompile(`(?m)^(?:F\d{4} [^\]]*\] |Error: |panic: )(.+)$`)
	anyToken  = regexp.MustCompile(`\b([a-z0-9]{6})\.[a-z0-9]{16}\b`)
)

// Witness tells why a pod on a host does not get on.
type Witness struct {
	Core corev1client.CoreV1Interface
	// logs keeps what each ended container said, by its ID, since a wait asks many times.
	logs sync.Map
}

// Progress names a running Job, with the trouble that it has had.
func (w *Witness) Progress(ctx context.Context, job *batchv1.Job) string {
	text := "the Job " + job.Namespace + "/" + job.Name
	trouble := w.troubleOfJob(ctx, job)
	switch {
	case trouble != "":
	case job.Status.Active == 0:
		trouble = w.refusalOfPod(ctx, job)
	case ptr.Deref(job.Status.Ready, 0) == 0:
		trouble = "the kubelet has not started yet"
	}
	if trouble != "" {
		text += ", whose pod " + trouble
	}
	return text
}

// refusalOfPod quotes a quota or a policy, of which only an event tells. It is empty if there is none to be read.
func (w *Witness) refusalOfPod(ctx context.Context, job *batchv1.Job) string {
	selector := "reason=FailedCreate,involvedObject.uid=" + string(job.UID)
	events, err := w.Core.Events(job.Namespace).List(ctx, metav1.ListOptions{FieldSelector: selector, Limit: 1})
	if err != nil || len(events.Items) == 0 {
		return ""
	}
	return fmt.Sprintf("is refused (%s)", causeIn(events.Items[0].Message))
}

// Failure says why a Job failed and where its log is. It is nil for any other Job, and for nil.
func (w *Witness) Failure(ctx context.Context, job *batchv1.Job) error {
	failed := conditionOf(job, batchv1.JobFailed)
	if failed == nil {
		return nil
	}
	text := fmt.Sprintf("the Job failed (%s)", failed.Reason)
	if trouble := w.troubleOfJob(ctx, job); trouble != "" {
		text += ", as its pod " + trouble
	}
	return fmt.Errorf("%s: read `kubectl -n %s logs job/%s`, fix the cause and run this again", text, job.Namespace, job.Name)
}

// troubleOfJob is that of its newest pod that has had any.
func (w *Witness) troubleOfJob(ctx context.Context, job *batchv1.Job) string {
	pods, err := w.Core.Pods(job.Namespace).List(ctx, metav1.ListOptions{LabelSelector: batchv1.ControllerUidLabel + "=" + string(job.UID)})
	if err != nil {
		return fmt.Sprintf("could not be read (%v)", err)
	}
	slices.SortFunc(pods.Items, func(a, b corev1.Pod) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
	for _, pod := range pods.Items {
		if trouble := w.troubleOf(ctx, &pod); trouble != "" {
			return trouble
		}
	}
	return ""
}

// troubleOf continues a sentence about the pod. It is empty if all is well so far.
func (w *Witness) troubleOf(ctx context.Context, pod *corev1.Pod) string {
	for _, container := range pod.Status.ContainerStatuses {
		if ended := cmp.Or(container.State.Terminated, container.LastTerminationState.Terminated); ended != nil && ended.ExitCode != 0 {
			said := ended.Message
			if !fatalLine.MatchString(said) {
				noLog := fmt.Sprintf("%s; its log is on the host, in /var/log/pods/%s_%s_*", ended.Reason, pod.Namespace, pod.Name)
				said = cmp.Or(w.logOf(ctx, pod, container, ended.ContainerID), said, noLog)
			}
			return fmt.Sprintf("exited with %d (%s)", ended.ExitCode, causeIn(said))
		}
		if waiting := container.State.Waiting; waiting != nil && waiting.Message != "" {
			return fmt.Sprintf("cannot start (%s)", causeIn(waiting.Reason+": "+waiting.Message))
		}
	}
	if pod.Status.Phase == corev1.PodFailed {
		return fmt.Sprintf("was stopped (%s)", causeIn(pod.Status.Reason+": "+pod.Status.Message))
	}
	return ""
}

// logOf is empty if the log cannot be had. The caller has other words to quote then.
func (w *Witness) logOf(ctx context.Context, pod *corev1.Pod, container corev1.ContainerStatus, id string) string {
	if known, ok := w.logs.Load(id); ok {
		return known.(string)
	}
	ctx, cancel := context.WithTimeout(ctx, logPatience)
	defer cancel()
	options := &corev1.PodLogOptions{Container: container.Name, Previous: container.State.Terminated == nil, TailLines: new(int64(logLines))}
	log, err := w.Core.Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx)
	if err != nil {
		log = nil
	}
	w.logs.Store(id, string(log))
	return string(log)
}

// causeIn picks the line of a log that says why its program ended, without any token's secret.
func causeIn(log string) string {
	log = strings.TrimSpace(anyToken.ReplaceAllString(log, "$1.…"))
	cause := log[strings.LastIndex(log, "\n")+1:]
	if fatal := fatalLine.FindStringSubmatch(log); fatal != nil {
		cause = fatal[1]
	}
	return fmt.Sprintf("%.*s", quoteLength, cause)
}
