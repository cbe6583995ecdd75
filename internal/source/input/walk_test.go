package input

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func folderOf(files map[string]string) fs.FS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func filesOf(objects []Object) []string {
	var files []string
	for _, o := range objects {
		files = append(files, o.File)
	}
	return files
}

func TestAFolderSkipsWhatIsNoManifest(t *testing.T) {
	objects, err := Reader{}.ReadFS(folderOf(map[string]string{
		"README.md":               "# Pools\n\t{",
		"a.yaml":                  nodeYAML,
		"sub/b.JSON":              nodeJSON,
		"sub/c.yml":               nodeYAML,
		"sub/c.yml.orig":          nodeYAML,
		".git/d.yaml":             "\t",
		"kustomization.yaml":      "metadata: {name: x}\nresources: [a.yaml]\n",
		"base/kustomization.yaml": "kind: Kustomization\nresources: []\n",
		"part/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n",
		"flux/kustomization.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n",
		"patch.yaml":              "- op: remove\n  path: /spec\n",
		"Chart.yaml":              "apiVersion: v2\nname: pools\n",
		"values.yaml":             "kind: DaemonSet\nreplicas: 1\n",
		"menu.yaml":               "items:\n- soup\n- name: bread\n",
		"kubeconfig.yaml":         "apiVersion: v1\nkind: Config\n",
		"package.json":            `{"name": "x"}`,
	}), "./")
	require.NoError(t, err)
	assert.Equal(t, []string{"a.yaml", "flux/kustomization.yaml", "sub/b.JSON", "sub/c.yml"}, filesOf(objects))
}

func TestAFolderNeverSkipsABrokenManifest(t *testing.T) {
	for text, want := range map[string]string{
		"a: [\n":                                 "1: invalid YAML",
		"apiVersion: v1\nmetadata: {}\n":         "1: the object has no kind",
		"apiVersion: apps.openyurt.io/v1beta2\n": "1: the object has no kind",
		"ApiVersion: v1\nKind: Node\n":           "1: the object has no kind",
		"kind: NodePool\nspec: {}\n":             "1: the object has no apiVersion",
		"metadata: {name: a}\n":                  "1: the object has no kind",
		"apiVersion: v1\nkind: Node\n":           `1: the object of kind "Node" has no metadata.name`,
		"items:\n" + nodeItem:                    "1: the list has no kind",
		"items:\n- metadata: {name: a}\n":        "1: the list has no kind",
		"items: [" + nodeJSON + "]\n":            "1: the list has no kind",
		"[" + nodeJSON + "]":                     "1: expected a Kubernetes object or a List, found a list",
		nodeYAML + "---\nspec: {}\n":             "6: the object has no kind",
	} {
		_, err := Reader{}.ReadFS(folderOf(map[string]string{"d/x.yaml": text}), "d")
		require.ErrorContains(t, err, "d/x.yaml:"+want, text)
	}
}

func TestReadTakesFilesFoldersAndStdin(t *testing.T) {
	outside := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(outside, "b.yaml"), []byte(nodeYAML), 0o600))
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", folderOf(map[string]string{"export.txt": nodeYAML, "d/a.yaml": nodeYAML, "d/values.yaml": "a: b"})))
	require.NoError(t, os.Symlink(outside, "d/linked"))
	require.NoError(t, os.Symlink(".", "d/loop"))
	require.NoError(t, os.Symlink("gone", "d/dangling"))

	objects, err := Reader{Stdin: strings.NewReader(nodeJSON)}.Read("export.txt", "-", "d", "./d/a.yaml")
	require.NoError(t, err)
	assert.Equal(t, []string{"export.txt", StdinName, "d/a.yaml", "d/linked/b.yaml"}, filesOf(objects))

	for _, paths := range [][]string{{"d/values.yaml"}, {"d", "d/values.yaml"}} {
		_, err = Reader{}.Read(paths...)
		require.EqualError(t, err, "d/values.yaml:1: the object has no kind")
	}
	_, err = Reader{}.Read("gone.yaml")
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.NoError(t, os.Symlink("gone", "d/dangling.yaml"))
	_, err = Reader{}.Read("d")
	require.EqualError(t, err, "d/dangling.yaml: no such file or directory")
}
