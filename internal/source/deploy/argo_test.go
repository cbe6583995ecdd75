package deploy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yurtgate/yurtgate/test/helm"
)

const (
	options   = "argocd.argoproj.io/sync-options"
	finalizer = "finalizers: [resources-finalizer.argocd.argoproj.io/background]"
	repoURL   = `repoURL: "` + ours + `"`
	prunes    = "syncPolicy: {automated: {prune: true}}"
)

func application(metadata, spec string) string {
	return object("argoproj.io/v1alpha1", "Application", "namespace: argocd, "+metadata, "spec: {"+spec+"}")
}

func app(source string, more ...string) folder {
	spec := fmt.Sprintf("source: {%s, %s}, %s", repoURL, source, strings.Join(more, ", "))
	return folder{"apps/sites.yaml": application("name: sites, "+finalizer, spec)}
}

func TestWhatArgoCDBuilds(t *testing.T) {
	helm.OnPath(t)
	directory := func(fields string) folder { return app("path: pools, directory: {" + fields + "}") }
	plain, deep := app("path: pools").With(pools), pools.With(folder{"pools/x/c.yaml": pool("c")})
	kustomized := plain.With(folder{"pools/kustomization.yaml": lists("a.yaml", "b.yaml")})
	charted := app("path: chart").With(chart("1.0.0")).With(folder{
		"env/one.yaml": "sites: [a]", "env/two.yaml": "sites: [b]", "env/site.txt": "c",
	})
	helmWith := func(fields string) folder { return app("path: chart, helm: {" + fields + "}") }
	sources := func(list string) folder {
		return folder{"apps/sites.yaml": application("name: sites", "sources: ["+list+"]")}
	}
	const fromRef, ref = `helm: {valueFiles: [$git/env/one.yaml]}}, {ref: git, `, repoURL + "}"
	jsonnet := plain.With(folder{"pools/more.jsonnet": "import '../lib/x.libsonnet'", "lib/x.libsonnet": "[]"})
	runChanges(t, []change{
		{name: "a subfolder is not read", base: plain.With(
			deep), edit: folder{"pools/x": removed}, gaps: []string{"pools/x/c.yaml, which no build uses"}},
		{name: "recurse is switched off", base: directory("recurse: true").With(
			deep), edit: directory("recurse: false"), sends: []string{"delete c"}},
		{name: "a star crosses a slash", base: directory("recurse: true").With(
			deep), edit: directory(`recurse: true, exclude: "*c.yaml"`), sends: []string{"delete c"}},
		{name: "include", base: plain, edit: directory(`include: "{b,c}.yaml"`), sends: []string{"delete a"}},
		{name: "a skipped file", base: plain, edit: folder{
			"pools/a.yaml": "# +argocd:skip-file-rendering\n" + pool("a"),
		}, sends: []string{"delete a"}},
		{name: ".sourceignore is Flux's", base: plain, edit: folder{".sourceignore": "a.yaml"}},
		{name: "a kustomization is found", base: plain, edit: folder{"pools/kustomization.yaml": lists("b.yaml")}, sends: []string{"delete a"}},
		{name: "Kustomize's options", base: kustomized, edit: app("path: pools, kustomize: {nameSuffix: -x, commonAnnotationsEnvsubst: " +
			"true, commonAnnotations: {k: $ARGOCD_APP_NAME}}"), sends: []string{`apply a-x "k":"sites"`, "apply b-x", "delete a", "delete b"}},
		{name: "Kustomize's patches", base: kustomized, edit: app(`path: pools, kustomize: {patches: [{target: ` +
			`{name: a}, patch: "- {op: add, path: /spec/type, value: Cloud}"}]}`), sends: []string{"apply a Cloud"}},
		{
			name: "value files in order", base: charted, edit: helmWith("valueFiles: [../env/one.yaml, /env/two.yaml]"), sends: []string{"delete a"},
		},
		{name: "a pattern of value files", base: charted, edit: helmWith(`valueFiles: ["../env/*.yaml"]`), sends: []string{"delete a"}},
		{name: "a missing value file", base: charted, edit: helmWith("valueFiles: [gone.yaml]"), faults: []string{"gone.yaml"}},
		{name: "one that may be missing", base: charted, edit: helmWith("valueFiles: [gone.yaml], ignoreMissingValueFiles: true")},
		{name: "valuesObject beats values and files", base: charted, edit: helmWith(
			`valueFiles: [/env/two.yaml], values: "sites: [c]", valuesObject: {sites: [a]}`), sends: []string{"delete b"}},
		{name: "parameters beat all", base: charted, edit: helmWith(
			`valuesObject: {sites: [a]}, parameters: [{name: sites, value: "{b,$ARGOCD_APP_NAME}"}]`), sends: []string{"apply sites", "delete a"}},
		{name: "a file parameter", base: charted, edit: helmWith(
			`values: "sites: [a, b]", fileParameters: [{name: "sites[0]", path: /env/site.txt}]`), sends: []string{"apply c", "delete a"}},
		{name: "only the values' folder is named", base: charted.With(helmWith(
			"valueFiles: [/env/one.yaml]")), edit: folder{"env/one.yaml": "sites: [c]"}, paths: "env", sends: []string{"apply c", "delete a"}},
		{name: "values by a ref", base: charted, edit: sources("{" + repoURL + ", path: chart, " + fromRef + ref), sends: []string{"delete b"}},
		{name: "our values for a chart from elsewhere", base: charted.With(sources(`{repoURL: "https://charts.example.com", chart: far, ` +
			fromRef + ref)), edit: folder{"env/one.yaml": "x: y"}, paths: "env", gaps: []string{"charts.example.com"}},
		{name: "an object moves between sources", base: plain, edit: sources(
			"{" + repoURL + ", path: pools}, {" + repoURL + ", path: more}").With(withoutA).With(folder{"more/a.yaml": pool("a")})},
		{name: "the last source wins", base: plain, edit: sources("{" + repoURL + ", path: pools}, {" + repoURL + ", path: more}").With(
			folder{"more/a.yaml": poolWith("a", "", "type: Cloud")}), sends: []string{"apply a Cloud"}},
		{name: "its own override beats the folder's", base: charted, edit: folder{
			"chart/.argocd-source.yaml": "helm: {values: 'sites: [a]'}", "chart/.argocd-source-sites.yaml": "helm: {values: 'sites: [b]'}",
		}, paths: "apps", sends: []string{"delete a"}},
		{name: "an override cannot move the source", base: charted, edit: folder{"chart/.argocd-source.yaml": "path: env"}, paths: "apps"},
		{name: "an import of Jsonnet changes", base: jsonnet, edit: folder{"lib/x.libsonnet": "[{}]"}, gaps: []string{"more.jsonnet"}},
		{name: "a manifest beside Jsonnet changes", base: jsonnet, edit: withoutA, sends: []string{"delete a"}},
		{name: "a plugin's folder changes", base: app("path: pools, plugin: {}").With(
			pools), edit: folder{"pools/in.txt": "x"}, gaps: []string{"a plugin"}},
		{name: "a plugin may read any file", base: app("path: pools, plugin: {}").With(
			pools), edit: folder{"in.txt": "x"}, gaps: []string{"a plugin"}},
		{name: "but no README", base: app("path: pools, plugin: {}").With(pools), edit: folder{"README.md": "x"}},
		{name: "another targetRevision", base: plain, edit: app("path: pools, targetRevision: v2"), gaps: []string{"now tracks"}},
	})
}

func TestWhatArgoCDSends(t *testing.T) {
	plain, gone := app("path: pools", prunes).With(pools), folder{"apps": removed}
	a := func(key, value string) folder { return folder{"pools/a.yaml": marked("a", key, value)} }
	with := func(policy string) folder { return app("path: pools", "syncPolicy: {"+policy+"}").With(pools) }
	noFinalizer := pools.With(folder{"apps/sites.yaml": application("name: sites", "source: {"+repoURL+", path: pools}")})
	definition := object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "name: d", "")
	empty, otherPool := folder{"pools/a.yaml": "", "pools/b.yaml": ""}, folder{"pools/c.yaml": pool("c")}
	to := func(name, server string) string {
		return application("name: "+name, fmt.Sprintf("source: {%s, path: pools}, destination: {server: %q}", repoURL, server))
	}
	forced, tracked := a(options, "Force=true,Replace=true"), marked("c", "argocd.argoproj.io/tracking-id", "sites:x/NodePool:/c")
	two := pools.With(folder{"apps/all.yaml": to("north", "https://north") + to("south", "https://south")})
	runChanges(t, []change{
		{name: "Prune=false stops pruning", base: plain.With(
			a(options, "Validate=false, Prune=false")), edit: withoutA, sends: []string{"keep a"}},
		{name: "and not the cascade", base: plain.With(a(options, "Prune=false")), edit: gone, sends: []string{"delete a", "delete b"}},
		{name: "Delete=false stops the cascade", base: plain.With(a(options, "Delete=false")), edit: gone, sends: []string{"keep a", "delete b"}},
		{name: "and not pruning", base: plain.With(a(options, "Delete=false")), edit: withoutA, sends: []string{"delete a"}},
		{name: "Helm's keep stops the cascade", base: plain.With(
			a("helm.sh/resource-policy", "keep")), edit: gone, sends: []string{"keep a", "delete b"}},
		{name: "Flux's mark", base: plain.With(a(fluxKey+"prune", "disabled")), edit: withoutA, sends: []string{"delete a"}},
		{name: "the Application's own Prune=false", base: with("syncOptions: [Prune=false]"), edit: withoutA, sends: []string{"keep a"}},
		{name: "an object's option beats it", base: with("syncOptions: [Prune=false]").With(
			a(options, "Prune=true")), edit: withoutA, sends: []string{"delete a"}},
		{name: "the Application's own Delete=false", base: with("syncOptions: [Delete=false]"), edit: gone, sends: []string{"keep a", "keep b"}},
		{name: "no finalizer", base: noFinalizer, edit: gone, sends: []string{"keep a", "keep b"}},
		{name: "a finalizer that only the cluster has", base: noFinalizer, edit: gone, state: application("name: sites, "+finalizer,
			""), sends: []string{"delete a", "delete b"}},
		{name: "a definition is pruned", base: plain.With(
			folder{"pools/d.yaml": definition}), edit: folder{"pools/d.yaml": removed}, sends: []string{"delete d"}},
		{name: "and outlives a cascade", base: app("path: crds").With(folder{"crds/d.yaml": definition}), edit: gone},
		{name: "a sync by hand", base: with(""), edit: withoutA, sends: []string{"delete a"}},
		{name: "an automatic one that does not prune", base: with("automated: {}"), edit: withoutA, sends: []string{"delete? a"}},
		{name: "nothing is left", base: plain, edit: empty, sends: []string{"delete? a", "delete? b"}},
		{name: "allowEmpty", base: with("automated: {prune: true, allowEmpty: true}"), edit: empty, sends: []string{"delete a", "delete b"}},
		{name: "Replace", base: plain, edit: a(options, "Replace=true"), sends: []string{"replace a"}},
		{name: "Force on the cluster's copy", base: plain, edit: otherPool, state: marked("a",
			options, "Force=true,Replace=true"), sends: []string{"recreate a", "apply c"}},
		{name: "Force with the Application's Replace", base: with("syncOptions: [Replace=true]"), edit: a(options,
			"Force=true"), sends: []string{"recreate a"}},
		{name: "a hook", base: plain.With(a("argocd.argoproj.io/hook", "PreSync")), edit: otherPool, sends: []string{"recreate a", "apply c"}},
		{name: "Helm's hook", base: plain, edit: a("helm.sh/hook", "pre-install"), sends: []string{"recreate a"}},
		{name: "a hook that no sync runs", base: plain, edit: a("argocd.argoproj.io/hook", "PostDelete"), sends: []string{"delete a"}},
		{name: "a comment starts no sync", base: plain.With(forced), edit: folder{"pools/b.yaml": pool("b") + "# text"}},
		{name: "ApplyOutOfSyncOnly", base: with("syncOptions: [ApplyOutOfSyncOnly=true]").With(
			forced), edit: otherPool, sends: []string{"apply c"}},
		{name: "pruning is switched on", base: with("automated: {}"), edit: plain, state: tracked, sends: []string{"delete c"}},
		{name: "what it tracks goes with it", base: plain, edit: gone, state: tracked, sends: []string{"delete a", "delete b", "delete c"}},
		{name: "what it tracks and would prune anyway", base: plain, edit: withoutA, state: tracked, sends: []string{"delete a"}},
		{name: "a skipped object", base: plain, edit: a("argocd.argoproj.io/hook", "Skip")},
		{name: "a rename", base: plain, edit: folder{"apps/sites.yaml": to("other",
			"")}, sends: []string{"delete a", "delete b", "apply a", "apply b"}},
		{
			name: "an app of apps", edit: gone.With(folder{"root.yaml": ""}), sends: []string{"delete a", "delete b"},
			base: plain.With(folder{"root.yaml": application("name: root, "+finalizer, "source: {"+repoURL+", path: apps}")}),
		},
		{name: "several clusters", base: two, edit: withoutA, state: pool(
			"a"), sends: []string{"delete a", "delete a"}, gaps: []string{"--destination"}},
		{name: "one of them", base: two, edit: withoutA, state: pool("a"), destination: "https://north/", sends: []string{"delete a"}},
		{name: "a name that may be either server's", base: two.With(folder{
			"apps/web.yaml": application("name: web", "source: {"+repoURL+", path: web}, destination: {name: north}"), "web/c.yaml": pool("c"),
		}), edit: withoutA, state: pool("a"), destination: "north", sends: []string{"delete a", "delete a"}, gaps: []string{"--destination"}},
		{
			name: "a root that its folder does not list", edit: withoutA, paths: "argocd", gaps: []string{"since no build uses its file"},
			base: plain.With(folder{
				"argocd/kustomization.yaml": "namespace: argocd", "argocd/root.yaml": application("name: root", "source: {"+repoURL+", path: apps}"),
			}),
		},
		{name: "a move to another cluster", base: two, edit: withoutA.With(folder{
			"apps/all.yaml": to("north", "https://east") + to("south", "https://south"),
		}), destination: "https://north"},
	})
}

func TestApplicationSets(t *testing.T) {
	sites := folder{"sites/a/p.yaml": pool("a"), "sites/b/p.yaml": pool("b")}
	set := func(generator, name, path string, more ...string) folder {
		const spec = "spec: {generators: [%s], template: {metadata: {name: %q}, spec: {source: {%s, path: %q}}}, %s}"
		return folder{"set.yaml": object("argoproj.io/v1alpha1", "ApplicationSet", "name: s, namespace: argocd",
			fmt.Sprintf(spec, generator, name, repoURL, path, strings.Join(more, ", ")))}
	}
	const (
		goTemplate = "goTemplate: true"
		onlyB      = "{list: {elements: [{site: b}]}}"
		both       = "{list: {elements: [{site: a}, {site: b}]}}"
		folders    = "{git: {" + repoURL + `, directories: [{path: "sites/*"}%s]}}`
		configs    = "{git: {" + repoURL + `, files: [{path: "config/*.json"}]}}`
	)
	list := func(generator string, more ...string) folder {
		return set(generator, "{{site}}", "sites/{{ site }}", more...).With(sites)
	}
	goList := func(generator string, more ...string) folder {
		return set(generator, "{{ .site | upper | normalize }}", "sites/{{ .site }}", append(more, goTemplate)...).With(sites)
	}
	byFolder := func(more string) folder {
		return set(fmt.Sprintf(folders, more), "{{path.basename}}", "{{path[0]}}/{{path[1]}}").With(sites)
	}
	configured := folder{"config/x/a.json": `{"of": {"site": "a"}}`, "config/b.json": `[{"of": {"site": "b"}}]`}.With(sites)
	clusterSecret := func(name, tier string) string {
		return object("v1", "Secret", "name: "+name+", labels: {argocd.argoproj.io/secret-type: cluster, tier: "+tier+"}",
			"stringData: {name: "+name+`, server: "https://`+name+`"}`)
	}
	byCluster := set("{clusters: {selector: {matchLabels: {tier: edge}}}}", "{{name}}", "sites/{{name}}").With(sites)
	deleteA := []string{"delete a"}
	runChanges(t, []change{
		{name: "a list", base: list(both), edit: list(onlyB), sends: deleteA},
		{name: "Go's templates", base: goList(both), edit: goList(onlyB), sends: deleteA},
		{name: "another style of the same", base: list(both), edit: goList(both)},
		{name: "elementsYaml", base: list(both), edit: list(`{list: {elements: [], elementsYaml: "[{site: b}]"}}`), sends: deleteA},
		{name: "a selector", base: list(both), edit: list(
			strings.TrimSuffix(both, "}") + ", selector: {matchLabels: {site: b}}}"), sends: deleteA},
		{name: "new names", base: list(onlyB), edit: set(onlyB, "new-{{site}}", "sites/{{site}}"), sends: []string{"delete b", "apply b"}},
		{name: "the set is deleted", base: list(onlyB), edit: folder{"set.yaml": ""}, sends: []string{"delete b"}},
		{name: "preserveResourcesOnDeletion", base: list(both, "syncPolicy: {preserveResourcesOnDeletion: true}"), edit: list(onlyB,
			"syncPolicy: {preserveResourcesOnDeletion: true}"), sends: []string{"keep a"}},
		{name: "which comes too late", base: list(both), edit: list(onlyB, "syncPolicy: {preserveResourcesOnDeletion: true}"), sends: deleteA},
		{name: "create-update", base: list(both), edit: list(onlyB, "syncPolicy: {applicationsSync: create-update}")},
		{name: "a templatePatch", base: goList(both), edit: goList(both,
			`templatePatch: '{spec: {source: {directory: {exclude: "{{ if eq .site "a" }}p.yaml{{ end }}"}}}}'`), sends: deleteA},
		{name: "a generator's template", base: list(onlyB), edit: list(`{list: {elements: [{site: b}], template: ` +
			`{metadata: {}, spec: {source: {repoURL: "", path: sites/a}}}}}`), sends: []string{"apply a", "delete b"}},
		{name: "a folder goes", base: byFolder(""), edit: folder{"sites/a": removed}, sends: deleteA},
		{name: "a folder is emptied", base: byFolder(""), edit: folder{"sites/a/p.yaml": removed}, paths: "sites/a", sends: deleteA},
		{name: "another folder than the path's", base: byFolder(""), edit: folder{"sites/a": removed}, paths: "sites/b"},
		{name: "another revision", base: byFolder(""), edit: set(strings.Replace(fmt.Sprintf(folders, ""),
			"directories", "revision: v1, directories", 1), "{{path.basename}}", "{{path}}"), gaps: []string{"now tracks"}},
		{name: "a folder is excluded", base: byFolder(""), edit: byFolder(", {path: sites/a, exclude: true}"), sends: deleteA},
		{name: "a file goes", base: set(configs, "{{of.site}}",
			"sites/{{of.site}}").With(configured), edit: folder{"config/x": removed}, sends: deleteA},
		{name: "a file's path", base: set(configs, "{{.path.filenameNormalized}}", "sites/{{.of.site}}", goTemplate).With(
			configured), edit: folder{"config/b.json": removed, "config/c.json": `{"of": {"site": "b"}}`}, sends: []string{"delete b", "apply b"}},
		{
			name: "a matrix hands on its parameters", edit: folder{"sites/a": removed}, sends: deleteA,
			base: set("{matrix: {generators: [{list: {elements: [{top: sites}]}}, {git: {"+repoURL+
				`, directories: [{path: "{{.top}}/*"}], values: {site: "{{.path.basename}}"}}}]}}`,
				"{{.values.site}}", "{{.path.path}}", goTemplate).With(sites),
		},
		{
			name: "a merge", base: list(both), sends: []string{"apply b", "delete a"},
			edit: set("{merge: {mergeKeys: [site], generators: [{list: {elements: [{site: a, at: "+
				"a}, {site: b, at: b}]}}, {list: {elements: [{site: a, at: b}, {site: c, at: c}]}}]}}",
				"{{site}}", "sites/{{at}}"),
		},
		{name: "clusters in the repository", base: byCluster.With(
			folder{"c.yaml": clusterSecret("a", "edge")}), edit: folder{"c.yaml": clusterSecret("a", "core")}, sends: deleteA},
		{name: "clusters in the state", base: byCluster, edit: folder{"sites/a/p.yaml": pool("c")}, state: clusterSecret("a",
			"edge"), paths: "set.yaml", sends: []string{"apply c", "delete a"}},
		{name: "clusters that are not given", base: byCluster, edit: folder{"sites/a/p.yaml": pool(
			"c")}, paths: "set.yaml", gaps: []string{"cluster Secrets"}},
		{name: "an unknown generator", base: list(
			"{scmProvider: {}}"), edit: folder{"sites/a/p.yaml": pool("c")}, paths: "set.yaml", gaps: []string{"scmProvider"}},
		{name: "a change that it cannot bear on", base: list(
			"{scmProvider: {}}"), edit: folder{"other/c.yaml": pool("c")}, sends: []string{"apply c"}},
		{name: "one name twice", base: list(both), edit: set(both, "same", "sites/{{site}}"), faults: []string{"twice"}},
		{name: "the environment", base: goList(both), edit: set(both, `{{ env "HOME" }}`,
			"sites/a", goTemplate), faults: []string{`function "env" not defined`}},
	})
}
