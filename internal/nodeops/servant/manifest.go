package servant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/nodeops/rejoin"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

const (
	manifestKey = "yurthub"
	serverFlag  = "--server-addr="
	poolFlag    = "--nodepool-name="
	hashFlag    = "--discovery-token-ca-cert-hash="

	// plannedAt makes each attempt's manifest a new one, so that the kubelet starts yurthub afresh, with that attempt's token.
	plannedAt = "yurtgate.io/planned-at"

	// chartsServer is the chart's stand-in for the API server. yurtadm replaces it; the servant does not.
	chartsServer = "https://127.0.0.1:6443"
	// The servant replaces these with the address that the host's kubelet uses.
	serverPlaceholder14 = "{{.kubernetesServerAddr}}"
	serverPlaceholder   = "KUBERNETES_SERVER_ADDRESS"
)

// Image is a node-servant that installs yurthub as a static pod, in either mode.
type Image struct {
	Name    string
	release yurtmanager.Release
}

// ChooseImage returns the override, or else the servant that fits the installation.
func ChooseImage(installation yurtmanager.Installation, override string) (Image, error) {
	if override == "" {
		release := min(installation.Release, yurtmanager.V16)
		return Image{installation.ServantImage(release), release}, nil
	}
	release, err := yurtmanager.ReleaseOf(override)
	if err != nil || release > yurtmanager.V16 {
		return Image{}, fmt.Errorf("the tag of --servant-image %s must name a release from 1.4 to 1.6: later servants install edge mode only",
			override)
	}
	return Image{override, release}, nil
}

// Configuration names the ConfigMap in which OpenYurt keeps yurthub's manifest for a mode.
func Configuration(mode yurtmanager.Mode) string {
	if mode == yurtmanager.Cloud {
		return "yurt-static-set-yurt-hub-cloud"
	}
	return "yurt-static-set-yurt-hub"
}

// Manifest returns OpenYurt's manifest of yurthub, completed for one pool.
func (r Runner) Manifest(ctx context.Context, target rejoin.Target) (string, error) {
	var configuration corev1.ConfigMap
	key := client.ObjectKey{Namespace: target.OpenYurtNamespace, Name: Configuration(target.Mode)}
	if err := r.Client.Get(ctx, key, &configuration); err != nil {
		return "", fmt.Errorf("read the ConfigMap %s, which comes with OpenYurt's yurthub chart: %w", key, err)
	}
	manifest, err := completeManifest(configuration.Data[manifestKey], r.Image, target)
	if err != nil {
		return "", fmt.Errorf("the key %s of the ConfigMap %s: %w", manifestKey, key, err)
	}
	return manifest, nil
}

// UpgradeWarning says what happens when OpenYurt rolls its YurtStaticSet out again, without what completeManifest adds.
const UpgradeWarning = "an upgrade of OpenYurt's yurthub chart overwrites the manifest on the host, which can cut the node off: " +
	"revert the node before that upgrade, and convert it afterwards"

// completeManifest does what yurtadm does at a join: the chart knows neither the API server nor the pool.
func completeManifest(text string, image Image, target rejoin.Target) (string, error) {
	var pod corev1.Pod
	if err := yaml.Unmarshal([]byte(text), &pod); err != nil {
		return "", err
	}
	if err := checkMode(pod.DeepCopy(), target.Mode); err != nil {
		return "", err
	}
	hub := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool {
		return slices.ContainsFunc(c.Command, hasPrefix(serverFlag))
	})
	if hub < 0 {
		return "", errors.New("no container's command has " + serverFlag)
	}
	placeholder := serverPlaceholder
	if image.release == yurtmanager.V14 {
		placeholder = serverPlaceholder14
	}
	command := slices.DeleteFunc(pod.Spec.Containers[hub].Command, hasPrefix(poolFlag))
	for i, word := range command {
		switch word {
		case serverFlag + chartsServer, serverFlag + serverPlaceholder, serverFlag + serverPlaceholder14:
			command[i] = serverFlag + placeholder
		}
	}
	command = append(command, poolFlag+target.Pool)
	// After 1.7.0 yurthub exits without it, though its chart does not set it. Every earlier one takes it too.
	if len(target.CAHashes) > 0 && !slices.ContainsFunc(command, hasPrefix(hashFlag)) {
		command = append(command, hashFlag+strings.Join(target.CAHashes, ","))
	}
	pod.Spec.Containers[hub].Command = command
	pod.Spec.Containers[hub].TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, plannedAt, time.Now().UTC().Format(time.RFC3339Nano))
	completed, err := yaml.Marshal(pod)
	return string(completed), err
}

// isPlacedBy is false for a yurthub that is left from an earlier attempt, and for a Job that removes it.
func isPlacedBy(job *batchv1.Job, yurthub *corev1.Pod) bool {
	stamp := yurthub.Annotations[plannedAt]
	return stamp != "" && strings.Contains(job.Spec.Template.Annotations[ManifestAnnotation], stamp)
}

// checkMode reads the pod as the audit will read its mirror.
func checkMode(pod *corev1.Pod, want yurtmanager.Mode) error {
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, corev1.MirrorPodAnnotationKey, "")
	switch mode, ok := membership.YurthubMode(pod); {
	case !ok:
		return errors.New("it holds no pod labelled " + membership.YurthubSelector)
	case yurtmanager.Mode(mode) != want:
		return fmt.Errorf("it runs yurthub in %s mode, not %s", mode, want)
	}
	return nil
}

func hasPrefix(prefix string) func(string) bool {
	return func(word string) bool { return strings.HasPrefix(word, prefix) }
}
