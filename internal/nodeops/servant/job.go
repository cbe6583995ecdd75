// Package servant installs and removes yurthub on a host, with a Job that runs OpenYurt's node-servant.
package servant

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	bootstrapapi "k8s.io/cluster-bootstrap/token/api"

	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
)

const (
	// NodeLabel is on every Job, pod and Secret of ours. It holds the Node's UID, since a name may not fit.
	NodeLabel = "yurtgate.io/node-uid"
	// ManifestAnnotation carries yurthub's manifest on the Job's pod, which sees it as a file.
	ManifestAnnotation = "yurtgate.io/yurthub-manifest"

	// namespace is where bootstrap tokens must live, and so the pods that refer to one.
	namespace = metav1.NamespaceSystem

	// The scripts are constants: whatever varies reaches them as a quoted variable.
	entry         = "/usr/local/bin/entry.sh"
	convertScript = fillEmptyFlags + "\nset -o pipefail\n" +
		entry + ` convert --join-token="$TOKEN_ID.$TOKEN_SECRET" --yurthub-healthcheck-timeout="$TIMEOUT" 2>&1 | ` + hideToken
	revertScript   = entry + ` revert`
	rollBackScript = entry + ` revert --node-name="$NODE_NAME"`

	// The servant can append to the kubelet's flags only if there are some, and kubeadm 1.35 writes none. A space will do.
	fillEmptyFlags = `sed -i 's/^KUBELET_KUBEADM_ARGS=""$/KUBELET_KUBEADM_ARGS=" "/' ` + hostRoot + KubeletFlagsFile
	// The servant prints its arguments, and the end of a failed pod's log goes into its status.
	hideToken = `awk '{ gsub(ENVIRON["TOKEN_SECRET"], "..."); print; fflush() }'`

	// KubeletFlagsFile is where the servant points the kubelet at yurthub.
	KubeletFlagsFile = "/var/lib/kubelet/kubeadm-flags.env"

	// entry.sh changes its root to hostRoot, where the servant reads /data/yurthub.
	hostRoot    = "/openyurt"
	manifestDir = hostRoot + "/data"

	retries = 2
	// keepFinished leaves time to read a failed Job's log.
	keepFinished = 2 * time.Hour
)

type action string

const (
	convert action = "convert"
	revert  action = "revert"
)

// jobName is unique to the Node object, and fits the label that Kubernetes copies it to.
func jobName(a action, node *corev1.Node) string {
	suffix := "-" + fingerprint(node)[:10]
	name := "yurtgate-" + string(a) + "-" + strings.ReplaceAll(node.Name, ".", "-")
	return name[:min(len(name), validation.LabelValueMaxLength-len(suffix))] + suffix
}

func fingerprint(node *corev1.Node) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(node.UID)))
}

func labelsFor(node *corev1.Node) map[string]string {
	return map[string]string{"app.kubernetes.io/managed-by": "yurtgate", NodeLabel: string(node.UID)}
}

func convertJob(node *corev1.Node, image, manifest string, limit time.Duration) *batchv1.Job {
	job := newJob(node, jobName(convert, node), image, convertScript, limit)
	pod := &job.Spec.Template
	pod.Annotations = map[string]string{ManifestAnnotation: manifest}
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "manifest", VolumeSource: corev1.VolumeSource{
		DownwardAPI: &corev1.DownwardAPIVolumeSource{Items: []corev1.DownwardAPIVolumeFile{{
			Path:     manifestKey,
			FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.annotations['" + ManifestAnnotation + "']"},
		}}},
	}})
	container := &pod.Spec.Containers[0]
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: "manifest", MountPath: manifestDir})
	container.Env = append(container.Env,
		fromToken(node, "TOKEN_ID", bootstrapapi.BootstrapTokenIDKey),
		fromToken(node, "TOKEN_SECRET", bootstrapapi.BootstrapTokenSecretKey),
		corev1.EnvVar{Name: "TIMEOUT", Value: limit.String()})
	return job
}

func fromToken(node *corev1.Node, variable, key string) corev1.EnvVar {
	return corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: tokenName(node)}, Key: key,
	}}}
}

func revertJob(node *corev1.Node, image string, limit time.Duration) *batchv1.Job {
	return newJob(node, jobName(revert, node), image, revertScript, limit)
}

// RollBackJob undoes a failed conversion of 1.7's controller, which reverts only nodes that it
// finished converting. It has the name of the controller's own Job, so the controller reports on it.
func RollBackJob(node *corev1.Node, openyurtNamespace, image string, limit time.Duration) *batchv1.Job {
	job := newJob(node, yurtmanager.ConversionJob(node.Name), image, rollBackScript, limit)
	job.Namespace = openyurtNamespace
	job.Labels[yurtmanager.ConversionLabel] = node.Name
	return job
}

func newJob(node *corev1.Node, name, image, script string, limit time.Duration) *batchv1.Job {
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: namespace, Labels: labelsFor(node)},
		Spec: batchv1.JobSpec{
			BackoffLimit:            new(int32(retries)),
			ActiveDeadlineSeconds:   new(int64(limit.Seconds()) + 1),
			TTLSecondsAfterFinished: new(int32(keepFinished.Seconds())),
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labelsFor(node)},
				Spec:       podOn(node, image, script),
			},
		},
	}
}

func podOn(node *corev1.Node, image, script string) corev1.PodSpec {
	return corev1.PodSpec{
		NodeName:                     node.Name,
		HostPID:                      true,
		HostNetwork:                  true,
		RestartPolicy:                corev1.RestartPolicyNever,
		AutomountServiceAccountToken: new(false),
		Tolerations:                  []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
		Volumes: []corev1.Volume{{Name: "host-root", VolumeSource: corev1.VolumeSource{
			HostPath: &corev1.HostPathVolumeSource{Path: "/", Type: new(corev1.HostPathDirectory)},
		}}},
		Containers: []corev1.Container{{
			Name:            "node-servant",
			Image:           image,
			ImagePullPolicy: corev1.PullIfNotPresent,
			Command:         []string{"/bin/sh", "-c"},
			Args:            []string{script},
			SecurityContext: &corev1.SecurityContext{Privileged: new(true)},
			VolumeMounts:    []corev1.VolumeMount{{Name: "host-root", MountPath: hostRoot}},
			Env: []corev1.EnvVar{{Name: "NODE_NAME", ValueFrom: &corev1.EnvVarSource{
				FieldRef: &corev1.ObjectFieldSelector{FieldPath: "spec.nodeName"},
			}}},
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		}},
	}
}
