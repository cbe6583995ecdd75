package servant

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/nodeops/rejoin"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
)

var berlin = rejoin.Target{Pool: "berlin", Mode: yurtmanager.Edge}

func hubPod(flags string) string {
	return fmt.Sprintf(`{metadata: {labels: {k8s-app: yurt-hub}}, spec: {containers: [{name: hub, command: [yurthub, %s]}]}}`, flags)
}

func TestCompleteManifest(t *testing.T) {
	for name, test := range map[string]struct {
		flags   string
		servant yurtmanager.Release
		server  string
	}{
		"the chart's default":   {`"--server-addr=https://127.0.0.1:6443"`, yurtmanager.V16, "KUBERNETES_SERVER_ADDRESS"},
		"1.4's template":        {`"--server-addr=https://127.0.0.1:6443"`, yurtmanager.V14, "{{.kubernetesServerAddr}}"},
		"another's placeholder": {`"--server-addr={{.kubernetesServerAddr}}"`, yurtmanager.V15, "KUBERNETES_SERVER_ADDRESS"},
		"a real address":        {`"--server-addr=https://api.example:443"`, yurtmanager.V16, "https://api.example:443"},
		"1.7's empty pool":      {`--nodepool-name=, "--server-addr=https://api.example:443"`, yurtmanager.V16, "https://api.example:443"},
	} {
		t.Run(name, func(t *testing.T) {
			text, err := completeManifest(hubPod(test.flags), Image{release: test.servant}, berlin)
			require.NoError(t, err)
			var pod corev1.Pod
			require.NoError(t, yaml.Unmarshal([]byte(text), &pod))
			assert.Equal(t, []string{"yurthub", "--server-addr=" + test.server, "--nodepool-name=berlin"}, pod.Spec.Containers[0].Command)
			assert.NotContains(t, pod.Annotations, corev1.MirrorPodAnnotationKey)
		})
	}
}

func TestYurthubGetsTheHashOfTheCAUnlessItHasOne(t *testing.T) {
	target := berlin
	target.CAHashes = []string{"sha256:aa", "sha256:bb"}
	for flags, want := range map[string]string{
		"--server-addr=a": "sha256:aa,sha256:bb",
		"--server-addr=a, " + hashFlag + "sha256:own": "sha256:own",
	} {
		text, err := completeManifest(hubPod(flags), Image{}, target)
		require.NoError(t, err)
		assert.Contains(t, text, hashFlag+want+"\n")
		assert.Equal(t, 1, strings.Count(text, hashFlag))
	}
}

func TestAManifestThatWouldNotDoIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "it holds no pod labelled",
		"{":                            "yaml",
		hubPod("--server-addr=a"):      "it runs yurthub in edge mode, not cloud",
		hubPod("--working-mode=cloud"): "no container's command has --server-addr=",
	} {
		_, err := completeManifest(text, Image{}, rejoin.Target{Pool: "berlin", Mode: yurtmanager.Cloud})
		assert.ErrorContains(t, err, want)
	}
}

func TestTheServantIsNeverThatOf17(t *testing.T) {
	installation := yurtmanager.Installation{Release: yurtmanager.V17, Repository: "mirror"}
	image, err := ChooseImage(installation, "")
	require.NoError(t, err)
	assert.Equal(t, "mirror/node-servant:v1.6.1", image.Name)

	image, err = ChooseImage(installation, "own/servant:v1.4.2-patched")
	require.NoError(t, err)
	assert.Equal(t, Image{"own/servant:v1.4.2-patched", yurtmanager.V14}, image)

	for _, override := range []string{"own/servant:v1.7.0", "own/servant:latest", "own/servant"} {
		_, err := ChooseImage(installation, override)
		assert.ErrorContains(t, err, "edge mode only", override)
	}
}
