package build_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/sandbox"
	"github.com/yurtgate/yurtgate/test/files"
	"github.com/yurtgate/yurtgate/test/helm"
)

type folder = files.Folder

// canary is the text of each file that may not be read.
const canary = "not-for-the-report"

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

// chartOf is a chart in a folder, with one template.
func chartOf(at, template string) folder {
	return folder{at + "/Chart.yaml": "{apiVersion: v2, version: 1.0.0, name: " + filepath.Base(at) + "}", at + "/templates/t.yaml": template}
}

// attempt builds the folder k of a work tree, which has a folder "outside" beside it.
type attempt struct {
	name  string
	files folder
	// chart is set to build k as one.
	chart   *build.Chart
	network build.Network
	// In the files, OUTSIDE stands for that folder and SERVER for one on loopback.
	allowsOutside, hasNoGit bool

	// objects are "name file:line", and fault and gap a part of each.
	objects    []string
	fault, gap string
	requests   int64
}

func runAttempts(t *testing.T, attempts []attempt) {
	t.Helper()
	helm.OnPath(t)
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path != "/served.yaml" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, configMap("served"))
	}))
	defer server.Close()
	box := sandbox.New(sandbox.DefaultTimeout)
	defer box.Close()

	for _, a := range attempts {
		t.Run(a.name, func(t *testing.T) {
			requests.Store(0)
			around := files.Temporary(t, chartOf("outside", configMap(canary)), folder{
				"outside/kustomization.yaml": "resources: [c.yaml]", "outside/c.yaml": configMap(canary), "outside/text": canary,
				"outside/schema.json": `{"const": "` + canary + `"}`,
			})
			outside, top := filepath.Join(around, "outside"), filepath.Join(around, "repository")
			inPlace := folder{}
			for name, text := range a.files {
				inPlace[name] = strings.NewReplacer("OUTSIDE", outside, "SERVER", server.URL).Replace(text)
			}
			if !a.hasNoGit {
				inPlace[".git/config"] = canary
			}
			inPlace.WriteTo(t, top)
			t.Chdir(top)
			var readable []string
			if a.allowsOutside {
				readable = []string{outside}
			}
			tree, err := build.NewTree([]string{"."}, readable)
			require.NoError(t, err)
			spec := build.Spec{Folder: filepath.Join(top, "k"), Chart: a.chart}
			if a.chart == nil {
				spec.Kustomization = &build.Kustomization{File: filepath.Join(spec.Folder, "kustomization.yaml")}
			}
			before := listing(t, around)
			output := (&build.Builder{Box: box, Network: a.network}).Build(t.Context(), tree, spec)

			if a.fault == "" {
				require.NoError(t, output.Err)
			} else if assert.ErrorContains(t, output.Err, a.fault) {
				assert.NotContains(t, output.Err.Error(), canary)
			}
			var objects []string
			for _, object := range output.Objects {
				objects = append(objects, fmt.Sprintf("%s %s:%d", object.Name, object.File, object.Line))
			}
			assert.ElementsMatch(t, a.objects, objects)
			assert.Contains(t, fmt.Sprint(output.Gaps), cmp.Or(a.gap, "[]"))
			assert.Equal(t, a.requests, requests.Load())
			assert.Equal(t, before, listing(t, around))
		})
	}
}

func listing(t *testing.T, top string) (paths []string) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(top, func(path string, _ os.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths
}

func kustomization(text string) folder { return folder{"k/kustomization.yaml": text} }

const refused = "--allow-read"

func TestAKustomizationReadsOnlyItsRepository(t *testing.T) {
	generating := func(file string) folder {
		return kustomization("configMapGenerator: [{name: c, files: ['k=" + file + "']}]")
	}
	runAttempts(t, []attempt{
		{name: "a file above its folder", files: kustomization("resources: [../c.yaml]").With(
			folder{"c.yaml": "\n" + configMap("c")}), objects: []string{"c c.yaml:2"}},
		{name: "a link within", files: kustomization("resources: [l.yaml]").With(
			folder{"k/l.yaml": files.Link("../c.yaml"), "c.yaml": configMap("c")}), objects: []string{"c c.yaml:1"}},
		{name: "a folder that looks like an address", files: kustomization("resources: [team@east/base]").With(
			folder{"k/team@east/base/kustomization.yaml": "resources: []\nnamespace: x"})},
		{name: "an absolute path", files: generating("OUTSIDE/text"), fault: refused},
		{name: "a path upwards", files: generating("../../outside/text"), fault: refused},
		{name: "one that does not exist", files: generating("../../outside/nothing"), fault: refused},
		{name: "the repository's own folder", files: generating("../.git/config"), fault: refused},
		{name: "a device", files: generating("/dev/zero"), fault: refused},
		{name: "a link to a file", files: generating("l").With(folder{"k/l": files.Link("OUTSIDE/text")}), fault: refused},
		{name: "a link to a folder", files: kustomization("resources: [l]").With(folder{"k/l": files.Link("../../outside")}), fault: refused},
		{name: "a kustomization that is a link", files: kustomization(files.Link("OUTSIDE/kustomization.yaml")), fault: refused},
		{name: "a step up from a link", files: generating("l").With(folder{
			"k/l": files.Link("out/../outside/text"), "k/out": files.Link("OUTSIDE"), "k/outside/text": "decoy",
		}), fault: refused},
		{name: "a link to itself", files: generating("l").With(folder{"k/l": files.Link("l")}), fault: "too many links"},
		{name: "a plugin's configuration", files: kustomization(
			"generators: ['{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: c}, files: [OUTSIDE/text]}']"), fault: refused},
		{name: "a schema", files: kustomization("openapi: {path: OUTSIDE/schema.json}"), fault: refused},
		{name: "a folder that the user allows", files: kustomization(
			"resources: [../../outside]"), allowsOutside: true, objects: []string{canary + " ../outside/c.yaml:1"}},
		{name: "outside Git", files: kustomization("resources: [l]").With(
			folder{"k/l": files.Link("../../outside")}), hasNoGit: true, objects: []string{canary + " ../outside/c.yaml:1"}},
	})
}

func TestAKustomizationRunsAndFetchesOnlyWhatIsAllowed(t *testing.T) {
	offline, overHTTP := build.Network{Offline: true}, build.Network{Protocols: []string{"http"}}
	base := func(reference string) folder {
		return kustomization("resources: ['" + reference + "', c.yaml]").With(folder{"k/c.yaml": configMap("c")})
	}
	const flag, exec = "?ref=--upload-pack=touch%20OUTSIDE/ran%20%23", "{apiVersion: x/v1, kind: " +
		"X, metadata: {name: x, annotations: {config.kubernetes.io/function: 'exec: {path: /bin/true}'}}}"
	runAttempts(t, []attempt{
		{name: "a ref that is a flag", files: base(
			"file:///any//k" + flag), network: build.Network{Protocols: []string{"file"}}, fault: "plain branch"},
		{name: "the same as a version", files: base("ssh://127.0.0.1/x/y?version=-x"), fault: "plain branch"},
		{name: "the same in a component", files: kustomization("components: ['file:///any//k" + flag + "']"), fault: "plain branch"},
		{name: "the same in an old field", files: kustomization("bases: ['file:///any//k" + flag + "']"), fault: "plain branch"},
		{name: "the same as a transformer", files: kustomization("transformers: ['git::file:///any//k" + flag + "']"), fault: "plain branch"},
		{name: "a host that is a flag", files: base("ssh://-oProxyCommand=x/y/z"), fault: "plain address"},
		{name: "a repository on disk", files: base("file://OUTSIDE"), fault: "--allow-protocol file"},
		{name: "plain http", files: base("SERVER/served.yaml"), fault: "--allow-protocol http"},
		{name: "plain http in another field", files: kustomization("patches: [{path: 'SERVER/served.yaml'}]"), fault: "--allow-protocol http"},
		{name: "plain http that the user allows", files: base(
			"SERVER/served.yaml"), network: overHTTP, requests: 1, objects: []string{"served k/kustomization.yaml:1", "c k/c.yaml:1"}},
		{name: "offline", files: base("SERVER/served.yaml"), network: offline, gap: "the remote base", objects: []string{"c k/c.yaml:1"}},
		{name: "offline in another field", files: kustomization(
			"patches: [{path: 'SERVER/served.yaml'}]"), network: offline, gap: "the remote file", fault: "not fetched"},
		{name: "an offline chart", files: kustomization("helmCharts: [{name: c, repo: 'SERVER'}]"), network: offline, gap: "the chart c"},
		{name: "a function", files: kustomization("generators: [f.yaml]").With(folder{"k/f.yaml": exec}), fault: "plugins disabled"},
	})
}

func TestTheChartsOfAKustomization(t *testing.T) {
	vendored := chartOf("k/charts/c", configMap("{{ .Release.Name }}-{{ .Values.a }}-{{ .Values.b }}-{{ .Release.Namespace }}")).
		With(folder{"k/charts/c/values.yaml": "{a: own, b: own}", "k/v.yaml": "{a: file, b: file}"})
	with := func(fields string) folder {
		return vendored.With(kustomization("helmCharts: [{name: c, " + fields + "}]"))
	}
	rendered := func(name string) []string { return []string{name + " k/charts/c/templates/t.yaml:2"} }
	runAttempts(t, []attempt{
		{name: "inline values win", files: with(
			"releaseName: r, valuesFile: v.yaml, valuesInline: {a: inline}"), objects: rendered("r-inline-file-default")},
		{name: "or the file does", files: with(
			"releaseName: r, valuesFile: v.yaml, valuesInline: {a: inline}, valuesMerge: merge"), objects: rendered("r-file-file-default")},
		{name: "or it is replaced", files: with(
			"releaseName: r, valuesFile: v.yaml, valuesInline: {a: inline}, valuesMerge: replace"), objects: rendered("r-inline-own-default")},
		{
			name: "the namespace of a parent", objects: rendered("r-own-own-east"),
			files: vendored.With(kustomization("{namespace: east, resources: [sub]}")).With(
				folder{"k/sub/kustomization.yaml": "{helmGlobals: {chartHome: ../charts}, helmCharts: [{name: c, releaseName: r}]}"}),
		},
		{
			name: "as a generator", objects: rendered("r-own-own-default"),
			files: vendored.With(kustomization("generators: [g.yaml]")).With(
				folder{"k/g.yaml": "{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: g}, name: c, releaseName: r}"}),
		},
		{
			name: "in a folder of generators", objects: rendered("r-own-own-default"),
			files: vendored.With(kustomization("generators: [g]")).With(folder{
				"k/g/kustomization.yaml": "resources: [g.yaml]",
				"k/g/g.yaml":             "{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: g}, name: c, releaseName: r}",
			}),
		},
		{name: "remote values", files: with(
			"valuesFile: 'SERVER/v.yaml'"), network: build.Network{Offline: true}, gap: "the chart c with the values"},
		{name: "a release that is a flag", files: with("releaseName: --output-dir=OUTSIDE"), fault: "not a plain word"},
		{name: "a namespace that is one", files: with("namespace: --enable-dns"), fault: "not a plain word"},
		{name: "a name that is a template", files: with(`nameTemplate: '{{ env "HOME" }}'`), fault: "not a plain word"},
		{name: "values from outside", files: with("additionalValuesFiles: [OUTSIDE/text]"), fault: refused},
		{name: "a chartHome outside", files: kustomization("{helmGlobals: {chartHome: ../..}, helmCharts: [{name: outside}]}"), fault: refused},
		{name: "a plugin's protocol", files: kustomization(
			"{helmGlobals: {configHome: h}, helmCharts: [{name: c, repo: 'canary://x'}]}"), fault: "only https, ssh and oci"},
		{name: "a name that is a flag", files: kustomization("helmCharts: [{name: --untardir=x, repo: 'SERVER'}]"), fault: "not a plain chart"},
	})
}

func TestAChartReadsOnlyItsRepository(t *testing.T) {
	plain, reading := &build.Chart{}, chartOf("k", configMap(`c{{ .Files.Get "data" }}`))
	depending := func(dependencies string) folder {
		return chartOf("k", "").With(chartOf("lib", configMap("lib"))).With(
			folder{"k/Chart.yaml": "{apiVersion: v2, name: k, version: 1.0.0, dependencies: [" + dependencies + "]}"})
	}
	const lib = "{name: lib, version: 1.0.0, repository: 'file://../lib'}"
	schema := func(ref string) folder {
		return reading.With(folder{"k/values.schema.json": `{"$ref": "` + ref + `"}`})
	}
	own, vendored := []string{"c k/templates/t.yaml:2"}, chartOf("k", "").With(chartOf("k/charts/s", configMap("s")))
	runAttempts(t, []attempt{
		{name: "a link within", chart: plain, files: reading.With(
			folder{"k/data": files.Link("../x"), "x": "x"}), objects: []string{"cx k/templates/t.yaml:2"}},
		{name: "a link out", chart: plain, files: reading.With(folder{"k/data": files.Link("OUTSIDE/text")}), fault: refused},
		{name: "one that Helm ignores", chart: plain, files: reading.With(
			folder{"k/data": files.Link("OUTSIDE/text"), "k/.helmignore": "data"}), objects: own},
		{name: "a subchart's own patterns do not count", chart: plain, files: vendored.With(
			folder{"k/charts/s/.helmignore": "t.yaml"}), objects: []string{"s k/charts/s/templates/t.yaml:2"}},
		{name: "its parent's do", chart: plain, files: vendored.With(folder{"k/.helmignore": "charts/s/templates/t.yaml"})},
		{name: "but not for a local dependency", chart: plain, files: depending(lib).With(
			folder{"k/.helmignore": "t.yaml"}), objects: []string{"lib lib/templates/t.yaml:2"}},
		{name: "which has its own", chart: plain, files: depending(lib).With(folder{"lib/.helmignore": "t.yaml"})},
		{name: "a subchart that is a link out", chart: plain, files: reading.With(
			folder{"k/charts/outside": files.Link("OUTSIDE")}), fault: refused},
		{name: "a folder that holds itself", chart: plain, files: reading.With(folder{"k/loop": files.Link(".")}), fault: "lead back"},
		{name: "a schema's reference to a file", chart: plain, files: schema("file://OUTSIDE/schema.json"), objects: own},
		{name: "and to a server", chart: plain, files: schema("SERVER/schema.json"), objects: own},
		{name: "a local dependency", chart: plain, files: depending(lib), objects: []string{"lib lib/templates/t.yaml:2"}},
		{name: "it replaces an old archive", chart: plain, files: depending(lib).With(
			folder{"k/charts/lib-0.9.0.tgz": "old"}), objects: []string{"lib lib/templates/t.yaml:2"}},
		{name: "one from outside", chart: plain, files: depending(
			"{name: outside, version: 1.0.0, repository: 'file://OUTSIDE'}"), fault: refused},
		{name: "one that is named like a link", chart: plain, files: depending(
			lib + ", {name: lib/o, version: 1.0.0, repository: 'file://../lib'}").With(folder{"lib/o": files.Link("OUTSIDE")}), fault: refused},
		{name: "one from a server", chart: plain, files: depending(
			"{name: far, version: 1.0.0, repository: 'SERVER'}"), gap: "the dependency far"},
		{name: "a key that names a second file", chart: &build.Chart{
			Settings: []build.Setting{{Key: "a=/etc/hostname,b", File: "k/Chart.yaml"}},
		}, files: reading, fault: "not a plain key"},
	})
}

func TestAFaultQuotesNoSecret(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {password: *" + canary + " }}"
	runAttempts(t, []attempt{
		{name: "a generator's literal", files: kustomization(
			"secretGenerator: [{name: s, literals: [password=" + canary + ", alone]}]"), fault: "(not shown)"},
		{name: "a value that starts with a star", files: kustomization(
			"resources: [s.yaml]").With(folder{"k/s.yaml": secret}), fault: "unknown anchor"},
	})
}

func TestABuildEndsWithAReason(t *testing.T) {
	diamond := kustomization("resources: [../l0]")
	for i := range 24 {
		diamond[fmt.Sprintf("l%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../l%d, ../l%[1]d/../l%[1]d]", i+1)
	}
	diamond["l24/kustomization.yaml"] = "namespace: x"
	runAttempts(t, []attempt{
		{name: "a diamond", files: diamond, fault: "the limit of 5000 kustomizations"},
		{name: "a flood", chart: &build.Chart{}, files: chartOf("k", `a: {{ repeat 150000000 "x" }}`), fault: "the limit of 128 MiB"},
		{name: "a patch that holds itself", files: kustomization("{resources: [c.yaml], patches: [{patch: '&a {a: *a}'}]}").With(
			folder{"k/c.yaml": configMap("c")}), fault: "stack overflow"},
	})
}

func TestABuildIsDoneAgainOnlyIfAnInputDiffers(t *testing.T) {
	box := sandbox.New(sandbox.DefaultTimeout)
	defer box.Close()
	now := kustomization("resources: [../base]").With(folder{
		"base": files.Link("v1"), "v1/kustomization.yaml": "resources: [c.yaml]", "v1/c.yaml": configMap("c"),
	})
	for name, tc := range map[string]struct {
		edit   folder
		isSame bool
	}{
		"another file":           {folder{"v1/other.yaml": configMap("d")}, true},
		"a file that it read":    {folder{"v1/c.yaml": configMap("d")}, false},
		"one that it looked for": {folder{"k/kustomization.yml": "resources: []"}, false},
		"the target of a link": {
			folder{"base": files.Link("v2"), "v2/kustomization.yaml": "resources: [c.yaml]", "v2/c.yaml": configMap("c")}, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			top := files.Temporary(t, now)
			paths := []build.Path{{Name: ".", Abs: top}}
			later, earlier := &build.Tree{Top: top, Paths: paths}, &build.Tree{Top: top, Paths: paths, Checkout: files.Temporary(t, now, tc.edit)}
			spec := build.Spec{
				Folder: filepath.Join(top, "k"), Kustomization: &build.Kustomization{File: filepath.Join(top, "k", "kustomization.yaml")},
			}
			builder := &build.Builder{Box: box}
			first := builder.Build(t.Context(), later, spec)
			require.NoError(t, first.Err)
			assert.Equal(t, tc.isSame, first == builder.Build(t.Context(), earlier, spec))
		})
	}
}
