package nodeactors

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	authenticationv1 "k8s.io/api/authentication/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// Host is a node's kubelet, with the Job controller and what node-servant does as the cluster sees it.
type Host struct {
	Node           *corev1.Node
	Admin, Kubelet client.Client
	// Server is where the host presents a bootstrap token.
	Server *rest.Config
	// Failing makes Jobs fail, a convert only after it has placed yurthub's pod. Stalled leaves them running.
	Failing, Stalled atomic.Bool
	// Unhealthy leaves a convert running once it has placed yurthub's pod.
	Unhealthy atomic.Bool

	mutex sync.Mutex
	ran   []string
}

// Ran lists the Jobs that have ended, as "convert v1.6.1" or "revert v1.7.0 failed".
func (h *Host) Ran() []string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return slices.Clone(h.ran)
}

// Step ends the node's terminating pods and runs its Jobs.
func (h *Host) Step(ctx context.Context) error {
	var pods corev1.PodList
	var jobs batchv1.JobList
	err := errors.Join(h.Kubelet.List(ctx, &pods, client.MatchingFields{"spec.nodeName": h.Node.Name}), h.Admin.List(ctx, &jobs))
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp != nil {
			err = errors.Join(err, h.Kubelet.Delete(ctx, &pod, client.GracePeriodSeconds(0)))
		}
	}
	for _, job := range jobs.Items {
		if job.Spec.Template.Spec.NodeName == h.Node.Name && len(job.Status.Conditions) == 0 && !h.Stalled.Load() {
			err = errors.Join(err, h.run(ctx, &job))
		}
	}
	return err
}

func (h *Host) run(ctx context.Context, job *batchv1.Job) (err error) {
	_, version, _ := strings.Cut(job.Spec.Template.Spec.Containers[0].Image, ":")
	action, failing := actionOf(job), h.Failing.Load()
	switch {
	case strings.HasPrefix(version, "v1.7"): // its yurthub is a systemd unit
	case action == "convert":
		err = h.install(ctx, job, version)
	case !failing:
		err = client.IgnoreNotFound(h.Kubelet.Delete(ctx, h.mirrorPod(), client.GracePeriodSeconds(0)))
	}
	if err != nil || h.Unhealthy.Load() {
		return err
	}

	now := metav1.Now()
	summary, ending := action+" "+version, []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete}
	job.Status.StartTime, job.Status.CompletionTime = &now, &now
	if failing {
		summary, ending = summary+" failed", []batchv1.JobConditionType{batchv1.JobFailureTarget, batchv1.JobFailed}
		job.Status.CompletionTime = nil
	}
	for _, kind := range ending {
		job.Status.Conditions = append(job.Status.Conditions,
			batchv1.JobCondition{Type: kind, Status: corev1.ConditionTrue, Reason: string(kind)})
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if err = h.Admin.Status().Update(ctx, job); err == nil {
		h.ran = append(h.ran, summary)
	}
	return err
}

func actionOf(job *batchv1.Job) string {
	_, arguments, _ := strings.Cut(job.Spec.Template.Spec.Containers[0].Args[0], "entry.sh ")
	return strings.Fields(arguments)[0]
}

func (h *Host) mirrorPod() *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Name:            "yurt-hub-" + h.Node.Name,
		Namespace:       metav1.NamespaceSystem,
		Annotations:     map[string]string{corev1.MirrorPodAnnotationKey: "static"},
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: h.Node.Name, UID: h.Node.UID, Controller: new(true)}},
	}}
}

// install posts the mirror of the Job's manifest, once the API server has accepted the Job's token.
func (h *Host) install(ctx context.Context, job *batchv1.Job, version string) error {
	if err := h.bootstrap(ctx, job); err != nil {
		return err
	}
	placeholder := "KUBERNETES_SERVER_ADDRESS"
	if strings.HasPrefix(version, "v1.4") {
		placeholder = "{{.kubernetesServerAddr}}"
	}
	var static corev1.Pod
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(mountedManifest(job), placeholder, h.Server.Host)), &static); err != nil {
		return err
	}
	mirror := h.mirrorPod()
	mirror.Labels, mirror.Spec = static.Labels, static.Spec
	maps.Copy(mirror.Annotations, static.Annotations)
	mirror.Spec.NodeName = h.Node.Name
	return client.IgnoreAlreadyExists(h.Kubelet.Create(ctx, mirror))
}

// mountedManifest returns the file /openyurt/data/yurthub of the Job's container.
func mountedManifest(job *batchv1.Job) string {
	pod := job.Spec.Template
	for _, mount := range pod.Spec.Containers[0].VolumeMounts {
		for _, volume := range pod.Spec.Volumes {
			if mount.MountPath != "/openyurt/data" || volume.Name != mount.Name || volume.DownwardAPI.Items[0].Path != "yurthub" {
				continue
			}
			return pod.Annotations[strings.Split(volume.DownwardAPI.Items[0].FieldRef.FieldPath, "'")[1]]
		}
	}
	return ""
}

func (h *Host) bootstrap(ctx context.Context, job *batchv1.Job) error {
	variables := map[string]string{}
	for _, variable := range job.Spec.Template.Spec.Containers[0].Env {
		if variable.ValueFrom != nil && variable.ValueFrom.SecretKeyRef != nil {
			ref := variable.ValueFrom.SecretKeyRef
			var secret corev1.Secret
			if err := h.Admin.Get(ctx, client.ObjectKey{Namespace: job.Namespace, Name: ref.Name}, &secret); err != nil {
				return err
			}
			variables[variable.Name] = string(secret.Data[ref.Key])
		}
	}
	config := rest.AnonymousClientConfig(h.Server)
	config.BearerToken = variables["TOKEN_ID"] + "." + variables["TOKEN_SECRET"]
	bootstrapper, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	self, err := bootstrapper.AuthenticationV1().SelfSubjectReviews().Create(ctx,
		&authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if err == nil && !slices.Contains(self.Status.UserInfo.Groups, "system:bootstrappers:kubeadm:default-node-token") {
		return fmt.Errorf("a token of the groups %v may not ask for a node's certificate", self.Status.UserInfo.Groups)
	}
	return err
}
