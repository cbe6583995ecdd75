package deploy_test

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/sandbox"
	"github.com/yurtgate/yurtgate/test/files"
)

type folder = files.Folder

const (
	removed = files.Removed
	ours    = "https://git.example.com/team/fleet.git"
)

var poolKind = schema.GroupKind{Group: "apps.openyurt.io", Kind: "NodePool"}

// change is two revisions, and what their deployers send.
type change struct {
	name       string
	base, edit folder
	// paths are "." unless they are given.
	paths, state, destination, source string
	// sends are "verb name", with a "?" after the verb for what is held back. Of a write, they may go on with a part of the manifest.
	sends []string
	// gaps and faults are a part of each.
	gaps, faults []string
}

var verbs = map[deploy.Verb]string{
	deploy.Apply: "apply", deploy.Create: "create", deploy.Replace: "replace",
	deploy.Recreate: "recreate", deploy.Delete: "delete", deploy.Keep: "keep",
}

func runChanges(t *testing.T, changes []change) {
	t.Helper()
	box := sandbox.New(sandbox.DefaultTimeout)
	defer box.Close()
	for _, c := range changes {
		t.Run(c.name, func(t *testing.T) {
			reader := deploy.Reader{
				Builder: &build.Builder{Box: box, Network: build.Network{Offline: true}},
				Kinds:   input.Kinds{poolKind}, Destination: strings.Fields(c.destination),
			}
			if c.state != "" {
				objects, err := input.Reader{}.Parse("state", strings.NewReader(c.state))
				require.NoError(t, err)
				reader.Cluster = cluster(objects)
			}
			result, err := reader.Compare(t.Context(), c.revision(t, c.base), c.revision(t, c.base, c.edit))
			require.NoError(t, err)

			var sends, gaps, faults []string
			for _, rollout := range result.Rollouts {
				if rollout.Err != nil {
					faults = append(faults, rollout.Err.Error())
				}
				for _, request := range rollout.Requests {
					held := map[bool]string{true: "?"}[request.When != ""]
					sends = append(sends, fmt.Sprintf("%s%s %s %s", verbs[request.Verb], held, request.Manifest().Name, request.Manifest().JSON))
				}
			}
			for _, gap := range result.Gaps {
				gaps = append(gaps, gap.What()+" / "+gap.Needs)
			}
			assertEach(t, c.sends, sends, func(want, got string) bool {
				words := strings.SplitN(want+" ", " ", 3)
				return strings.HasPrefix(got, words[0]+" "+words[1]+" ") && strings.Contains(got, strings.TrimSpace(words[2]))
			})
			contains := func(want, got string) bool { return strings.Contains(got, want) }
			assertEach(t, c.gaps, slices.Compact(slices.Sorted(slices.Values(gaps))), contains)
			assertEach(t, c.faults, faults, contains)
		})
	}
}

// assertEach pairs off what is wanted and what there is.
func assertEach(t *testing.T, wanted, got []string, fits func(want, got string) bool) {
	t.Helper()
	left := slices.Clone(got)
	for _, want := range wanted {
		i := slices.IndexFunc(left, func(got string) bool { return fits(want, got) })
		if assert.GreaterOrEqual(t, i, 0, "%q is not among %q", want, got) {
			left = slices.Delete(left, i, i+1)
		}
	}
	assert.Empty(t, left)
}

func (c change) revision(t *testing.T, folders ...folder) deploy.Files {
	t.Helper()
	tree := &build.Tree{Top: files.Temporary(t, folders...)}
	for _, path := range strings.Fields(cmp.Or(c.paths, ".")) {
		tree.Paths = append(tree.Paths, build.Path{Name: path, Abs: filepath.Join(tree.Top, path)})
	}
	return deploy.Files{Tree: tree, Sources: []string{cmp.Or(c.source, ours)}}
}

type cluster []input.Object

func (c cluster) Get(_ context.Context, id input.ID) (input.Object, bool) {
	if i := slices.IndexFunc(c, func(object input.Object) bool { return object.ID() == id }); i >= 0 {
		return c[i], true
	}
	return input.Object{}, false
}

func (c cluster) List(_ context.Context, kind schema.GroupKind) []input.Object {
	return input.Kinds{kind}.Only(c)
}

// Each builder returns one document. Its last arguments are more fields, in flow YAML.

func object(apiVersion, kind, metadata, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {%s}, %s}\n", apiVersion, kind, metadata, rest)
}

func poolWith(name, metadata, spec string) string {
	return object("apps.openyurt.io/v1beta2", "NodePool", fmt.Sprintf("name: %q, %s", name, metadata), "spec: {"+spec+"}")
}

func pool(name string) string { return poolWith(name, "", "") }

func marked(name, key, value string) string {
	return poolWith(name, fmt.Sprintf("annotations: {%s: %q}", key, value), "")
}

func configMap(name, data string) string {
	return object("v1", "ConfigMap", "name: "+name+", namespace: flux-system", "data: {"+data+"}")
}

func lists(resources ...string) string {
	return "resources: [" + strings.Join(resources, ", ") + "]\n"
}

var pools = folder{"pools/a.yaml": pool("a"), "pools/b.yaml": pool("b")}

func chart(version string) folder {
	return folder{
		"chart/Chart.yaml":           "{apiVersion: v2, name: sites, version: " + version + "}",
		"chart/values.yaml":          "sites: [a, b]",
		"chart/templates/pools.yaml": "{{- range .Values.sites }}\n" + pool("{{ . }}") + "{{- end }}",
	}
}
