package install_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/yurtgate/yurtgate"
)

const usersObjects = `
{apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate, metadata: {name: my-template}}
---
{apiVersion: syncset.gatekeeper.sh/v1alpha1, kind: SyncSet, metadata: {name: my-syncset}}
---
{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Mine, metadata: {name: my-constraint}}
---
{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Mine, metadata: {name: my-typo, labels: {yurtgate.io/stage: constraint}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: my-bystander}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: my-choice, labels: {yurtgate.io/stage: constraints}}}
`

// buildUsersOverlay builds the deny overlay and a user's objects, with one component of deploy/components/stages.
func buildUsersOverlay(t *testing.T, component string) map[string]*resource.Resource {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "yurtgate"), yurtgate.Files))
	kustomization := "resources: [yurtgate/deploy/overlays/deny, mine.yaml]\ncomponents: [yurtgate/deploy/components/stages/" +
		component + "]\n"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(kustomization), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "mine.yaml"), []byte(usersObjects), 0o600))
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), dir)
	require.NoError(t, err)
	objects := map[string]*resource.Resource{}
	for _, object := range built.Resources() {
		objects[object.GetKind()+" "+object.GetName()] = object
	}
	return objects
}

func TestEveryObjectOfAnOverlayIsInExactlyOneStage(t *testing.T) {
	stagesOf := map[string][]string{}
	for _, stage := range []string{"base", "constraints", "webhooks"} {
		for name, object := range buildUsersOverlay(t, stage) {
			stagesOf[name] = append(stagesOf[name], stage)
			assert.NotContains(t, object.GetAnnotations(), "yurtgate.io/kept")
			if object.GetName() == "my-constraint" {
				assert.Empty(t, object.GetLabels(), "install would prune it")
			}
		}
	}
	whole := buildUsersOverlay(t, "waves")
	for name := range whole {
		assert.Len(t, stagesOf[name], 1, name)
	}
	for name, stage := range map[string]string{
		"ConstraintTemplate my-template": "base", "SyncSet my-syncset": "base", "ConfigMap my-bystander": "base",
		"Mine my-constraint": "constraints", "Mine my-typo": "constraints", "ConfigMap my-choice": "constraints",
		"YurtgatePoolSpec pool-spec": "constraints", "ValidatingWebhookConfiguration yurtgate": "webhooks",
	} {
		assert.Equal(t, []string{stage}, stagesOf[name], name)
	}
	assert.Equal(t, whole["YurtgatePoolSpec pool-spec"].GetAnnotations(), whole["Mine my-constraint"].GetAnnotations())
}
