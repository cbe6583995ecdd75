package cli_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/test/files"
	"github.com/yurtgate/yurtgate/test/helm"
)

const removed = files.Removed

// pullRequest is a commit, the edits in the work tree over it, and what check says of them.
type pullRequest struct {
	name       string
	base, edit folder
	// args follow "check --base HEAD". The state has the pools a and b, and a node in a.
	args string
	// findings are "rule name place". gap is part of the one thing that is named as not evaluated.
	findings     []string
	gap, refusal string
}

func (f folder) with(more folder) folder {
	return folder(files.Folder(f).With(files.Folder(more)))
}

func commitAll(t *testing.T) {
	t.Helper()
	git(t, "init", "-q")
	git(t, "add", "-A")
	git(t, "commit", "-qm", "base")
}

func placesOf(r outcome.Report) (places []string) {
	for _, f := range r.Findings {
		places = append(places, fmt.Sprintf("%s %s %s", f.Rule, f.Name, f.Place()))
	}
	return places
}

// inputGaps leaves out the gaps of single rules.
func inputGaps(r outcome.Report) (gaps []string) {
	for _, gap := range r.Summary.Sources[0].NotEvaluated {
		if gap.Rule == "" {
			gaps = append(gaps, gap.Check+" / "+gap.Needs)
		}
	}
	return gaps
}

func runPullRequests(t *testing.T, requests []pullRequest) {
	t.Helper()
	for _, pr := range requests {
		t.Run(pr.name, func(t *testing.T) {
			pr.base.with(folder{"state.yaml": pool("a") + pool("b") + node("n1", "a")}).enter(t)
			commitAll(t)
			pr.edit.write(t)
			status, line := git(t, "status", "--porcelain", "--ignored"), "check --state state.yaml --base HEAD "+pr.args
			if pr.refusal != "" {
				o := execute(t, line)
				assert.Equal(t, cli.ExitError, o.exit)
				assert.Regexp(t, pr.refusal, o.stderr)
				return
			}
			r := reportOf(t, line)
			assert.ElementsMatch(t, pr.findings, placesOf(r))
			if gaps := inputGaps(r); pr.gap == "" {
				assert.Empty(t, gaps)
			} else if assert.Len(t, gaps, 1) {
				assert.Contains(t, gaps[0], pr.gap)
				assert.NotContains(t, gaps[0], "yurtgate-base-")
			}
			assert.Equal(t, status, git(t, "status", "--porcelain", "--ignored"))
		})
	}
}

func lists(resources ...string) string {
	return "resources:\n- " + strings.Join(resources, "\n- ") + "\n"
}

func fluxKustomization(path string) string {
	return "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: pools, namespace: flux-system}, " +
		"spec: {sourceRef: {kind: GitRepository, name: flux-system}, prune: true, path: " + path + "}}"
}

var (
	cloudA   = strings.ReplaceAll(poolIn("v1beta2", "a", "type: Cloud"), "edge", "cloud")
	badLabel = poolIn("v1beta2", "b", "type: Edge, labels: {site: two words}")
	overlays = folder{
		"base/a.yaml": pool("a"), "base/b.yaml": pool("b"), "base/kustomization.yaml": lists("a.yaml", "b.yaml"),
		"north/kustomization.yaml": lists("../base"), "south/kustomization.yaml": lists("../base"),
	}
	loose = folder{"pools/a.yaml": pool("a"), "pools/b.yaml": pool("b")}
)

func TestCheckBuildsKustomizations(t *testing.T) {
	const component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
	patched := lists("../base") + "patches: [{path: patch.yaml}]\n"
	nested := folder{"top/kustomization.yaml": lists("a",
		"b.yaml"), "top/b.yaml": pool("b"), "top/a/kustomization.yaml": lists("a.yaml"), "top/a/a.yaml": pool("a")}
	aside := folder{"top/kustomization.yaml": lists("b.yaml"), "top/b.yaml": pool("b"), "top/pools/a.yaml": pool("a")}
	runPullRequests(t, []pullRequest{
		{name: "no change", base: overlays, args: "."},
		{
			name: "a base outside the path drops a pool", base: overlays, edit: folder{"base/kustomization.yaml": lists("b.yaml")}, args: "north",
			findings: []string{"pool-occupied a base/kustomization.yaml:2 in root north"},
		},
		{
			name: "each overlay has its own finding", base: overlays, edit: folder{"base/a.yaml": "# a\n" + cloudA}, args: ".",
			findings: []string{"pool-fields-fixed a base/a.yaml:3 in root north", "pool-fields-fixed a base/a.yaml:3 in root south"},
		},
		{
			name: "one overlay hides no deletion of another's", base: overlays, args: ".",
			edit:     folder{"south/kustomization.yaml": patched, "south/patch.yaml": strings.Replace(pool("a"), "{", "{$patch: delete, ", 1)},
			findings: []string{"pool-occupied a south/patch.yaml:2 in root south"},
		},
		{
			name: "a component outside the path", args: "north",
			base: overlays.with(folder{
				"north/kustomization.yaml": lists("../base") + "components: [../part]", "part/kustomization.yaml": component + "patches: []",
			}),
			edit:     folder{"part/kustomization.yaml": component + "patches: [{path: flip.yaml}]", "part/flip.yaml": cloudA},
			findings: []string{"pool-fields-fixed a part/flip.yaml:2 in root north"},
		},
		{name: "a component is no root", base: loose.with(folder{
			"part/kustomization.yaml": component + "patches: [{path: gone.yaml}]",
		}), args: "."},
		{name: "a root is removed", base: overlays, edit: folder{
			"south": removed,
		}, args: ".", findings: []string{"pool-occupied a base/a.yaml:2 in root south"}},
		{
			name: "a root is added", base: overlays, edit: folder{"east/kustomization.yaml": patched, "east/patch.yaml": badLabel}, args: ".",
			findings: []string{"pool-spec b east/patch.yaml:2 in root east"},
		},
		{
			name: "a base that is dropped becomes a root", base: nested, edit: folder{"top/kustomization.yaml": lists("b.yaml")}, args: ".",
			findings: []string{"pool-occupied a top/kustomization.yaml:2 in root top"},
		},
		{name: "a root becomes a base", base: loose.with(
			folder{"pools/kustomization.yaml": lists("a.yaml")}), edit: folder{"north/kustomization.yaml": lists("../pools")}, args: "."},
		{
			name: "a new overlay takes a root's place without a pool",
			base: folder{"base/kustomization.yaml": lists("a.yaml"), "base/a.yaml": pool("a")}, args: ".",
			edit:     folder{"north/kustomization.yaml": lists("../base") + "namePrefix: north-"},
			findings: []string{"pool-occupied a base/a.yaml:2 in root base"},
		},
		{name: "loose files get a kustomization", base: loose, edit: folder{"pools/kustomization.yaml": lists("a.yaml", "b.yaml")}, args: "."},
		{
			name: "loose files get one that forgets a pool", base: loose, edit: folder{"pools/kustomization.yaml": lists("b.yaml")}, args: ".",
			findings: []string{"pool-occupied a pools/kustomization.yaml:1 in root pools"},
		},
		{name: "a file that nothing lists", base: aside, edit: folder{
			"top/pools/a.yaml": removed,
		}, args: ".", gap: "the changed file top/pools/a.yaml"},
		{
			name: "a folder that Flux is pointed at", base: aside.with(folder{"flux.yaml": fluxKustomization("./top/pools")}),
			edit: folder{"top/pools/a.yaml": removed}, args: ".",
			findings: []string{"pool-occupied a top/pools/a.yaml:2 in root top/pools (Kustomization flux-system/pools)"},
		},
		{
			name: "Flux's plain folders hide nothing from each other", edit: folder{"north/a.yaml": removed}, args: ".",
			base: folder{"north/a.yaml": pool("a"), "south/a.yaml": pool(
				"a"), "north/sync.yaml": fluxKustomization("./north"), "south/sync.yaml": fluxKustomization("south")},
			findings: []string{"pool-occupied a north/a.yaml:2 in root north (Kustomization flux-system/pools)"},
		},
		{
			name: "an ApplicationSet deploys an overlay that is also a base",
			edit: folder{"base/a.yaml": cloudA}, args: ". --source https://git.example.com/fleet",
			base: folder{
				"base/a.yaml": pool("a"), "c/prod/kustomization.yaml": lists("../../base/a.yaml"),
				"c/test/kustomization.yaml": lists("../prod") + "patches: [{path: pin.yaml}]", "c/test/pin.yaml": pool("a"),
				"set.yaml": "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: s}, spec: {" +
					"generators: [{git: {repoURL: &url 'https://git.example.com/fleet.git', directories: [{path: c/*}]}}], " +
					"template: {metadata: {name: '{{path.basename}}'}, spec: {source: {repoURL: *url, path: '{{path}}'}}}}}",
			},
			findings: []string{"pool-fields-fixed a base/a.yaml:2 in root c/prod (Application prod)"},
		},
		{
			name: "a component that only Flux may include", args: ".", gap: "part/kustomization.yaml, whose component no kustomization includes",
			base: folder{"part/a.yaml": pool("a"), "part/kustomization.yaml": component + lists("a.yaml"), "b.yaml": pool("b")},
			edit: folder{"part/kustomization.yaml": component + "resources: []"},
		},
		{
			name: "a patch outside its folder is no manifest", args: ".",
			edit: folder{"north/kustomization.yaml": lists("../base"), "n.yaml": removed},
			base: overlays.with(folder{
				"north/kustomization.yaml": lists("../base") + "patches: [{path: ../n.yaml}]", "n.yaml": poolIn("v1beta2", "a", "leaderReplicas: 2"),
				"south/kustomization.yaml": lists("../base") + "patches: [{path: ../s.yaml}]", "s.yaml": poolIn("v1beta2", "a", "leaderReplicas: 3"),
			}),
		},
		{name: "loose files become a base", base: loose, edit: folder{
			"pools/kustomization.yaml": lists("a.yaml", "b.yaml"), "north/kustomization.yaml": lists("../pools"),
		}, args: "."},
		{
			name: "another base's pool does not stand in", args: ".",
			base: folder{"north/kustomization.yaml": lists("a.yaml"), "north/a.yaml": pool(
				"a"), "south/kustomization.yaml": lists("a.yaml"), "south/a.yaml": pool("a")},
			edit:     folder{"prod/kustomization.yaml": lists("../north") + "namePrefix: prod-"},
			findings: []string{"pool-occupied a north/a.yaml:2 in root north"},
		},
		{
			name: "a comment takes no blame",
			base: overlays.with(folder{"north/kustomization.yaml": patched, "north/patch.yaml": pool("a")}), args: "north",
			edit:     folder{"base/a.yaml": "# edge\n" + pool("a"), "north/patch.yaml": poolIn("v1beta2", "a", "type: Cloud")},
			findings: []string{"pool-fields-fixed a north/patch.yaml:2 in root north", "pool-type-label a north/patch.yaml:2 in root north"},
		},
		{
			name: "a patch's misspelt field", base: overlays, args: "north", refusal: "north/patch.yaml:2: NodePool a: .*write taints",
			edit: folder{"north/kustomization.yaml": patched, "north/patch.yaml": poolIn("v1beta2", "a", "taint: []")},
		},
		{
			name: "a Flux Kustomization that points at nothing", base: loose.with(folder{"flux/kustomization.yaml": fluxKustomization("./pools")}),
			edit: folder{"flux/kustomization.yaml": fluxKustomization("./other")}, args: ".", refusal: "its path other does not exist",
		},
		{
			name: "a root that does not build", base: overlays, edit: folder{"south/kustomization.yaml": lists("gone.yaml")}, args: ".",
			refusal: `(?s)south does not build: .*gone.yaml.*--exclude south`,
		},
		{name: "bases in a circle", base: overlays, edit: folder{
			"base/kustomization.yaml": lists("../north"), "south": removed,
		}, args: ".", refusal: "cycle"},
		{name: "an excluded root", base: overlays, edit: folder{"south/kustomization.yaml": lists("gone.yaml")}, args: ". --exclude south"},
	})
}

func TestCheckRendersCharts(t *testing.T) {
	helm.OnPath(t)
	const header = "apiVersion: v2\nversion: 1.0.0\n"
	template := "{{- range .Values.sites }}\n---\napiVersion: apps.openyurt.io/v1beta2\nkind: NodePool\nmetadata: {name: {{ . }}}\n{{- end }}"
	chart := folder{
		"sites/Chart.yaml": header + "name: sites", "sites/templates/pools.yaml": template, "sites/values.yaml": "sites:\n- a\n- b\n",
	}
	umbrella := chart.with(
		folder{"all/Chart.yaml": header + "name: all\ndependencies: [{name: sites, version: 1.0.0, repository: 'file://../sites'}]"})
	runPullRequests(t, []pullRequest{
		{
			name: "its own values", base: chart, edit: folder{"sites/values.yaml": "sites:\n- b\n"}, args: ".",
			findings: []string{"pool-occupied a sites/values.yaml:2 in root sites"},
		},
		{
			name: "values outside the path", base: chart.with(folder{"env/a,b.yaml": "sites: [a]"}),
			edit: folder{"env/a,b.yaml": "sites: []"}, args: "sites --values env/a,b.yaml",
			findings: []string{"pool-occupied a env/a,b.yaml:1 in root sites"},
		},
		{
			name: "new values", base: chart, edit: folder{"prod.yaml": "sites: [b]"}, args: "sites --values prod.yaml",
			findings: []string{"pool-occupied a prod.yaml:1 in root sites"},
		},
		{name: "values that were not passed", base: chart, edit: folder{
			"sites/values-prod.yaml": "sites: []",
		}, args: ".", gap: "sites/values-prod.yaml / --values"},
		{name: "values by any name", base: chart.with(
			folder{"north.yaml": "sites: [a]"}), edit: folder{"north.yaml": "sites: []", "tool.yaml": "a: b"},
			args: ".", gap: "north.yaml / --values"},
		{
			name: "a pool behind the cluster's capabilities", args: ".", edit: folder{"sites/values.yaml": "sites:\n- b\n"},
			base: chart.with(
				folder{"sites/templates/pools.yaml": `{{- if .Capabilities.APIVersions.Has "apps.openyurt.io/v1beta2" }}` + template + "{{ end }}"}),
			findings: []string{"pool-occupied a sites/values.yaml:2 in root sites"},
		},
		{name: "a template that is off", base: chart, edit: folder{
			"sites/templates/x.yaml": "{{ if .Values.x }}\n" + cloudA + "{{ end }}",
		}, args: ".", gap: "x.yaml, which no build uses"},
		{
			name: "a dependency's new version", args: "all", refusal: "the dependencies of all have changed",
			base: folder{
				".gitignore": "charts/", "all/Chart.yaml": header + "name: all\ndependencies: [{name: sites, version: 0.9.0}]",
				"all/charts/sites/Chart.yaml": header + "name: sites", "all/charts/sites/templates/pools.yaml": pool("b"),
			},
			edit: folder{"all/Chart.yaml": header + "name: all\ndependencies: [{name: sites, version: 1.0.0}]"},
		},
		{name: "values without a chart", base: loose.with(
			folder{"v.yaml": "a: b"}), args: "pools --values v.yaml", refusal: "no path holds a Helm chart"},
		{
			name: "a local dependency", base: umbrella, edit: folder{"sites/values.yaml": "sites:\n- b\n"}, args: ".",
			findings: []string{"pool-occupied a sites/values.yaml:2 in root all"},
		},
		{
			name: "a dependency that Git ignores", args: "all",
			base: folder{
				".gitignore": "charts/", "all/Chart.yaml": header + "name: all\ndependencies: [{name: sites, version: 1.0.0}]",
				"all/values.yaml":             "sites: {sites: [a]}",
				"all/charts/sites/Chart.yaml": header + "name: sites", "all/charts/sites/templates/pools.yaml": template,
			},
			edit: folder{"all/values.yaml": "sites: {sites: []}"}, findings: []string{"pool-occupied a all/values.yaml:1 in root all"},
		},
		{
			name: "a chart in a kustomization", args: ".", edit: folder{"sites/values.yaml": "sites:\n- b\n"},
			base:     chart.with(folder{"north/kustomization.yaml": "helmGlobals: {chartHome: ..}\nhelmCharts: [{name: sites, releaseName: r}]"}),
			findings: []string{"pool-occupied a sites/values.yaml:2 in root north"},
		},
		{name: "a kustomization that needs the render", base: chart, edit: folder{"sites/kustomization.yaml": lists(
			"all.yaml")}, args: ".", gap: "the kustomization beside the chart sites"},
		{name: "a pool named after the release", base: chart, edit: folder{
			"sites/templates/own.yaml": pool("{{ .Release.Name }}"),
		}, args: ".", gap: "--release-name"},
		{
			name: "a release's name", base: chart.with(folder{"sites/templates/pools.yaml": pool("{{ .Release.Name }}")}),
			edit: folder{"sites/templates/pools.yaml": removed},
			args: ". --release-name a", findings: []string{"pool-occupied a sites/templates/pools.yaml:2 in root sites"},
		},
		{name: "a chart that does not render", base: chart, edit: folder{
			"sites/templates/x.yaml": "{{ nothing }}",
		}, args: ".", refusal: `(?s)sites does not build: helm: .*x.yaml.*--exclude sites`},
	})

	chart.with(folder{"state.yaml": pool("a") + node("n1", "a"), "prod.yaml": "sites: [a]"}).enter(t)
	require.NoError(t, os.CopyFS("old/sites", os.DirFS("sites")))
	require.NoError(t, os.CopyFS("new/sites", os.DirFS("sites")))
	folder{"old/prod.yaml": "sites: [a]", "new/prod.yaml": "sites: []"}.write(t)
	assert.Equal(t, []string{"pool-occupied a new/prod.yaml:1 in root new/sites"},
		placesOf(reportOf(t, "check --before old/sites --after new/sites --values new/prod.yaml --state state.yaml")))

	t.Setenv("PATH", t.TempDir())
	assert.Regexp(t, `(?s)sites does not build: .*helm is not on the PATH.*--exclude sites`, execute(t, "audit -f sites").stderr)
}

func TestCheckReadsAManifestAsItIsDeployed(t *testing.T) {
	annotated := func(annotation string) folder {
		return loose.with(folder{"pools/a.yaml": strings.Replace(pool("a"), "labels:", "annotations: {"+annotation+"}, labels:", 1)})
	}
	gone, denied := folder{"pools/a.yaml": removed}, []string{"pool-occupied a pools/a.yaml:2"}
	a := func(spec string) folder { return folder{"pools/a.yaml": poolIn("v1beta2", "a", spec)} }
	runPullRequests(t, []pullRequest{
		{name: "Flux keeps it", base: annotated("kustomize.toolkit.fluxcd.io/prune: disabled"), edit: gone, args: "pools"},
		{name: "Argo CD keeps it", base: annotated("argocd.argoproj.io/sync-options: 'Validate=false, Prune=false'"), edit: gone, args: "pools"},
		{name: "Argo CD only asks", base: annotated(
			"argocd.argoproj.io/sync-options: Prune=confirm"), edit: gone, args: "pools", findings: denied},
		{name: "a pool that the state lacks", base: loose.with(
			folder{"pools/c.yaml": pool("c")}), edit: folder{"pools/c.yaml": removed}, args: "pools", gap: "which the state does not hold"},

		{name: "a variable", base: loose, edit: a(
			`labels: {r: "${REGION}"}`), args: "pools", gap: "${REGION} in NodePool a (pools/a.yaml:2) / Flux's variables"},
		{name: "a variable that is no boolean yet", base: loose, edit: a(`hostNetwork: "${ON}"`), args: "pools", gap: "${ON}"},
		{name: "a variable for a name", base: loose.with(
			folder{"pools/c.yaml": pool(`"${SITE}"`)}), edit: folder{"pools/c.yaml": removed}, args: "pools", gap: "${SITE}"},
		{
			name: "a variable hides no other fault", base: loose,
			edit: a(`hostNetwork: true, labels: {r: "${REGION}"}`), args: "pools", gap: "${REGION}",
			findings: []string{"pool-fields-fixed a pools/a.yaml:2"},
		},
		{name: "a variable that a rule has a list for", base: loose, edit: a(
			`taints: [{key: k, effect: "${EFFECT}"}]`), args: "pools", gap: "${EFFECT}"},
		{name: "a variable for a fixed field", base: loose, edit: a(`type: "${TYPE}"`), args: "pools", gap: "${TYPE}"},
		{
			name: "a fault whose message quotes a variable", base: loose,
			edit: a(`taints: [{key: "example.com/${SITE}", effect: NoShedule}]`), args: "pools", gap: "${SITE}",
			findings: []string{"pool-spec a pools/a.yaml:2"},
		},
		{name: "a variable hides no deletion", base: loose.with(a(`hostNetwork: "${ON}"`)), edit: gone, args: "pools", findings: denied},
		{name: "an escaped variable", base: loose, edit: a(
			`labels: {r: "$${REGION}"}`), args: "pools", findings: []string{"pool-spec a pools/a.yaml:2"}},

		{name: "a misspelt field", base: loose, edit: a(
			"hostnetwork: true"), args: "pools", refusal: "spec.hostnetwork in v1beta2: write hostNetwork"},
		{name: "a misspelt field of a taint", base: loose, edit: a(
			"taints: [{key: k, efect: NoSchedule}]"), args: "pools", refusal: "write effect"},
		{name: "an unknown field", base: loose, edit: a("quorum: 3"), args: "pools", refusal: "spec.quorum.*--validate=false"},
		{name: "a later OpenYurt", base: loose, edit: a("quorum: 3"), args: "pools --validate=false", gap: "spec.quorum"},
		{name: "an unknown version", base: loose, edit: folder{"pools/a.yaml": poolIn("v1",
			"a", "")}, args: "pools", refusal: "the API version v1"},
		{name: "a label's prefix for the group", base: loose, edit: folder{
			"pools/c.yaml": strings.Replace(pool("c"), "apps.", "nodepool.", 1),
		}, args: "pools", refusal: "its group is apps.openyurt.io"},

		{name: "ignored by Git", base: loose.with(folder{".gitignore": "out/"}), edit: folder{
			"pools/new/out/a.yaml": cloudA, "pools/new/c.yaml": pool("c"),
		}, args: "."},
		{name: "ignored by Flux", base: loose.with(folder{".sourceignore": "/*\n!/pools/\n", "docs/a.yaml": cloudA}), args: "."},
		{name: "ignored by Flux, and changed", base: loose.with(
			folder{".sourceignore": "a.yaml"}), edit: gone, args: "pools", gap: "which .sourceignore leaves out"},
		{name: "ignored by Flux, and named", base: loose.with(folder{".sourceignore": "pools/"}), edit: gone, args: "pools", findings: denied},
		{name: "newly ignored by Flux", base: loose, edit: folder{".sourceignore": "pools/"}, args: "pools", findings: denied},
		{name: "excluded from either end", base: loose, edit: folder{
			"pools/x/a.yaml": cloudA, "pools/y/a.yaml": cloudA,
		}, args: "pools --exclude pools/x --exclude ./y/*.yaml"},
	})
}

func TestAFaultOfTheBaseDoesNotBlockItsRepair(t *testing.T) {
	const named = "a broken part of the earlier revision"
	both := folder{"pools/all.yaml": pool("a") + pool("b") + "\tbroken"}
	unbuildable := overlays.with(folder{"base/kustomization.yaml": lists("gone.yaml", "a.yaml", "b.yaml")})
	runPullRequests(t, []pullRequest{
		{name: "syntax", base: both, edit: folder{"pools/all.yaml": pool("a") + pool("b")}, args: "pools", gap: named},
		{name: "a repeat", base: loose.with(folder{"pools/z.yaml": cloudA}), edit: folder{"pools/z.yaml": removed}, args: "pools", gap: named},
		{name: "a misspelt kind", base: loose.with(folder{
			"pools/a.yaml": strings.Replace(pool("a"), "NodePool", "Nodepool", 1),
		}), edit: loose, args: "pools", gap: named},
		{name: "a misspelt field", base: loose.with(folder{"pools/a.yaml": poolIn("v1beta2", "a", "taint: []")}), edit: loose, args: "pools"},
		{name: "a build", base: unbuildable, edit: overlays, args: "north", gap: named},
		{
			name: "a repair that drops a pool", base: both, edit: folder{"pools/all.yaml": pool("b")}, args: "pools", gap: named,
			findings: []string{"pool-occupied a pools/all.yaml:2"},
		},
		{
			name: "a repair of a build that drops a pool", base: unbuildable,
			edit: folder{"base/kustomization.yaml": lists("b.yaml")}, args: "north", gap: named,
			findings: []string{"pool-occupied a base/kustomization.yaml:2 in root north"},
		},
		{
			name: "a repair that drops a base", args: "north", gap: named,
			findings: []string{"pool-occupied a north/kustomization.yaml:2 in root north"},
			base:     overlays.with(folder{"north/kustomization.yaml": lists("gone.yaml", "../base")}),
			edit:     folder{"north/kustomization.yaml": lists("../base/b.yaml")},
		},
		{name: "a fault that the change leaves alone", base: both, args: "pools"},
		{name: "a fault that stays", base: both, edit: folder{"pools/c.yaml": pool(
			"c")}, args: "pools", refusal: "pools/all.yaml:4: invalid YAML"},
	})
}

func TestAuditOfATree(t *testing.T) {
	overlays.with(folder{
		"south/kustomization.yaml": lists("../base", "cm.yaml") + "namePrefix: s-\npatches: [{path: patch.yaml}]", "south/patch.yaml": badLabel,
		"south/cm.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}", "south/old.yaml": pool("old"),
		"north/kustomization.yaml": lists("../base", "node.yaml"), "north/node.yaml": node("n2", "s-a"),
		"nodes.yaml": node("n1", "a"), "tool.json": "{// c\n}",
	}).enter(t)
	r := reportOf(t, "audit -f .")
	assert.ElementsMatch(t,
		[]string{"pool-spec s-b south/patch.yaml:2 in root south", "node-pool-exists n2 north/node.yaml:2 in root north"}, placesOf(r))
	source := r.Summary.Sources[0]
	assert.Equal(t, []string{"north", "south"}, source.Roots)
	var skipped []string
	for _, skip := range source.Skipped {
		skipped = append(skipped, skip.File+" "+skip.Name)
	}
	assert.ElementsMatch(t, []string{"tool.json ", "south/cm.yaml s-c", "south/old.yaml "}, skipped)
	assert.Contains(t, inputGaps(r)[0], "south/old.yaml, which no build uses")
	assert.Contains(t, execute(t, "audit -f .").stdout, "3 other items skipped")

	folder{"baseline.json": execute(t, "audit -f . -o json").stdout}.write(t)
	folder{"east/kustomization.yaml": lists("../south/patch.yaml") + "namePrefix: s-"}.write(t)
	assert.Equal(t, &outcome.Comparison{New: 1, Known: 1, Unchecked: 1},
		reportOf(t, "audit -f . --exclude south --baseline baseline.json").Summary.Baseline)
}

func TestExportsAsPeopleHaveThem(t *testing.T) {
	stored := func(version, spec string) string {
		return strings.Replace(poolIn(version, "a", spec), "labels:", "uid: u, labels:", 1)
	}
	const deletion = "check --before a.yaml --after none.yaml --state a.yaml --state nodes.json"
	empty := func(kind string) folder {
		return folder{"a.yaml": pool("a"), "none.yaml": "", "nodes.json": `{"apiVersion":"v1","kind":"` + kind + `","items":null}`}
	}
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: test}, spec: {nodeName: %s}}"
	runScenarios(t, []scenario{
		{name: "an empty typed list", files: empty("NodeList"), line: deletion},
		{name: "an empty list of anything", files: empty("List"), line: deletion, refusal: "nodes.json: no Kubernetes objects"},
		{
			name: "a backup in several versions",
			files: folder{
				"b/1.yaml": stored("v1beta1", ""), "b/2.yaml": stored("v1beta2", "leaderElectionStrategy: x"), "b/3.yaml": stored("v1alpha1", ""),
			},
			line: "audit -f b", findings: []string{"deny pool-spec a"},
		},
		{name: "manifests in several versions", files: folder{"b.yaml": poolIn("v1beta1", "a", "") +
			pool("a")}, line: "audit -f b.yaml", refusal: "defined twice"},
		{name: "a later release's field", files: folder{"a.yaml": stored("v1beta2", "quorum: 3")}, line: "audit -f a.yaml"},
		{name: "pods other than yurthub's", files: folder{
			"a.yaml": pool("a"), "1.yaml": fmt.Sprintf(pod, "x"), "2.yaml": fmt.Sprintf(pod, "z"),
		}, line: "audit -f ."},
		{name: "a broken pod", files: folder{"a.yaml": pool("a"), "1.yaml": fmt.Sprintf(pod, "[")}, line: "audit -f ."},
		{name: "a broken yurthub", files: folder{
			"a.yaml": pool("a"), "1.yaml": strings.Replace(fmt.Sprintf(pod, "["), "test", "yurt-hub-n1", 1),
		}, line: "audit -f .", refusal: "1.yaml:1"},
		{name: "copies in another order", files: overlays, line: "check --before north --before base --after ./base --after ./north"},
		{name: "a side that is no manifest", files: folder{
			"b.txt": "NAME TYPE\na Edge", "a.yaml": pool("b"),
		}, line: "check --before b.txt --after a.yaml", refusal: "b.txt:1: expected"},
		{name: "a built state and policy", line: "audit -f n.yaml --state north --policy p",
			findings: []string{"warn mine n2"}, files: overlays.with(folder{
				"n.yaml": node("n1", "a") + nodeWith("n2", ""), "p/c.yaml": constraint("YurtgateNodePoolRequired", "mine", onNodes),
				"p/d.yaml": constraint("YurtgateNodePoolRequired", "node-pool-required", "match: {name: none}"),
				"p/kustomization.yaml": lists("c.yaml", "d.yaml") +
					`patches: [{target: {name: mine}, patch: "- {op: add, path: /spec/enforcementAction, value: warn}"}]`,
			})},
	})
}

func TestFoldersThatLinkToEachOtherAreWalkedOnce(t *testing.T) {
	const levels = 64
	folder{fmt.Sprintf("d%d/a.yaml", levels): badLabel}.enter(t)
	for i := range levels {
		require.NoError(t, os.Mkdir(fmt.Sprint("d", i), 0o750))
		for _, link := range []string{"x", "y"} {
			require.NoError(t, os.Symlink(fmt.Sprint("../d", i+1), fmt.Sprintf("d%d/%s", i, link)))
		}
	}
	require.NoError(t, os.Symlink(".", "loop"))
	require.NoError(t, os.Symlink("gone", "dangling"))
	assert.Equal(t, []string{"pool-spec b d64/a.yaml:2"}, placesOf(reportOf(t, "audit -f .")))

	require.NoError(t, os.Symlink("gone", "dangling.yaml"))
	assert.Equal(t, []outcome.Skipped{{File: "dangling.yaml", Reason: "a link that leads nowhere"}},
		reportOf(t, "audit -f .").Summary.Sources[0].Skipped)
}

func TestAnInterruptEndsASilentRead(t *testing.T) {
	stdin, feed := io.Pipe()
	defer feed.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		// The write returns once the command is reading.
		fmt.Fprint(feed, "kind: ")
		interrupt()
	}()
	var stderr strings.Builder
	assert.Equal(t, cli.ExitError, cli.Run(ctx, []string{"audit", "-f", "-"}, stdin, io.Discard, &stderr))
	assert.Contains(t, stderr.String(), "context canceled")
}
