package deploy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yurtgate/yurtgate/test/files"
	"github.com/yurtgate/yurtgate/test/helm"
)

const (
	fromBootstrap = "sourceRef: {kind: GitRepository, name: flux-system}"
	fluxKey       = "kustomize.toolkit.fluxcd.io/"
)

func fluxObject(name, spec string) string {
	return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "name: "+name+", namespace: flux-system", "spec: {"+spec+"}")
}

func ks(name, path string, more ...string) string {
	return fluxObject(name, fmt.Sprintf("%s, prune: true, path: %q, %s", fromBootstrap, path, strings.Join(more, ", ")))
}

func gitRepository(name, spec string) string {
	return object("source.toolkit.fluxcd.io/v1", "GitRepository", "name: "+name+", namespace: flux-system", "spec: {"+spec+"}")
}

// bootstrapped is a cluster's folder, which deploys itself.
func bootstrapped(cluster, objects string) folder {
	return folder{
		cluster + "/flux-system/sync.yaml":          ks("flux-system", cluster),
		cluster + "/flux-system/kustomization.yaml": lists("sync.yaml"),
		cluster + "/units.yaml":                     objects,
	}
}

func north(objects string) folder { return bootstrapped("north", objects).With(pools) }

func units(objects string) folder { return folder{"north/units.yaml": objects} }

var withoutA = folder{"pools/a.yaml": removed}

func TestWhatFluxBuilds(t *testing.T) {
	plain := north(ks("pools", "pools"))
	edited := func(more string) folder { return units(ks("pools", "pools", more)) }
	const component = "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, resources: [c.yaml]}"
	runChanges(t, []change{
		{name: "no change", base: plain},
		{name: "a README", base: plain, edit: folder{"pools/README.md": "text"}},
		{name: "a path outside the cluster's folder", base: plain, edit: withoutA, paths: "north", sends: []string{"delete a"}},
		{name: "a Kustomization that points into the path", base: north(
			fluxObject("pools", fromBootstrap+", path: pools")), edit: withoutA, paths: "pools", sends: []string{"keep a"}},
		{name: "a path within its folder", base: north(fluxObject("pools", fromBootstrap+", path: pools")).With(
			folder{"pools/x/c.yaml": pool("c")}), edit: folder{"pools/x/c.yaml": ""}, paths: "pools/x", sends: []string{"keep c"}},
		{
			name: "a path that is only a base", edit: folder{"pools/kustomization.yaml": lists("b.yaml")}.With(withoutA), paths: "pools",
			base: north(ks("pools", "over")).With(folder{
				"over/kustomization.yaml": lists("../pools"), "pools/kustomization.yaml": lists("a.yaml", "b.yaml"),
			}),
			sends: []string{"delete a"}, gaps: []string{"makes of its base pools"},
		},
		{name: "a Kustomization with a uid", base: north(
			strings.Replace(ks("pools", "pools"), "name:", "uid: x, name:", 1)), edit: withoutA, paths: "north", sends: []string{"delete a"}},
		{
			name: "a FluxInstance", edit: folder{"north/units.yaml": removed, "archive/units.yaml": ks("pools", "pools")},
			paths: "north", sends: []string{"delete a", "delete b"},
			base: pools.With(units(ks("pools", "pools"))).With(folder{"flux.yaml": object("fluxcd.controlplane.io/v1", "FluxInstance",
				"name: flux, namespace: flux-system", `spec: {sync: {kind: GitRepository, path: north, url: "`+ours+`"}}`)}),
		},
		{name: "a move to a subfolder", base: plain, edit: withoutA.With(folder{"pools/x/y/a.yml": pool("a")})},
		{name: "a move to a hidden folder", base: plain, edit: withoutA.With(folder{"pools/.x/a.yaml": pool("a")})},
		{name: "JSON is not taken", base: plain, edit: withoutA.With(
			folder{"pools/a.json": pool("a")}), sends: []string{"delete a"}, gaps: []string{"pools/a.json, which no build uses"}},
		{name: "a link is left out", base: plain, edit: folder{
			"pools/a.yaml": files.Link("../a.txt"), "a.txt": pool("a"),
		}, sends: []string{"delete a"}, gaps: []string{"pools/a.yaml"}},
		{name: "a subfolder's kustomization", base: plain, edit: withoutA.With(folder{
			"pools/x/a.yaml": pool("a"), "pools/x/kustomization.yaml": lists("a.yaml") + "namePrefix: x-",
		}), sends: []string{"apply x-a", "delete a"}},
		{name: ".sourceignore", base: plain, edit: folder{".sourceignore": "a.yaml"}, sends: []string{"delete a"}},
		{name: "the source's own patterns", base: plain, edit: folder{
			"north/source.yaml": gitRepository("flux-system", "ignore: a.yaml"),
		}, sends: []string{"delete a"}},
		{name: "an ignored file that is listed", base: plain, edit: folder{
			".sourceignore": "a.yaml", "pools/kustomization.yaml": lists("a.yaml"),
		}, faults: []string{"which Flux leaves out"}},
		{name: "Flux's default patterns", base: plain, edit: folder{"pools/.sops.yaml": "creation_rules: []"}},
		{name: "a file that is no manifest", base: plain, edit: folder{"pools/notes.yaml": "a: b"}, faults: []string{"notes.yaml"}},
		{name: "a missing path", base: plain, edit: folder{"pools": removed}, faults: []string{"its path pools does not exist"}},
		{name: "a path above the top", base: north(ks("pools", "../../pools")), edit: withoutA, paths: "north", sends: []string{"delete a"}},
		{name: "namePrefix", base: plain, edit: edited("namePrefix: n-"), sends: []string{"apply n-a", "apply n-b", "delete a", "delete b"}},
		{name: "targetNamespace", base: plain, edit: edited("targetNamespace: edge")},
		{name: "commonMetadata", base: plain, edit: edited(
			"commonMetadata: {labels: {k: v}}"), sends: []string{`apply a "k":"v"`, `apply b "k":"v"`}},
		{name: "patches", base: plain, edit: edited(
			`patches: [{target: {name: a}, patch: "- {op: add, path: /spec/type, value: Cloud}"}]`), sends: []string{"apply a Cloud"}},
		{name: "components", base: plain.With(folder{
			"part/kustomization.yaml": component, "part/c.yaml": pool("c"),
		}), edit: edited("components: [../part]"), sends: []string{"apply c"}},
		{name: "a missing component that may be", base: plain, edit: edited("components: [../part], ignoreMissingComponents: true")},
		{name: "a key in other capitals", base: north(ks("pools", "pools", "Prune: false")), edit: withoutA, sends: []string{"delete a"}},
		{
			name: "a parent's patch of a Kustomization", edit: withoutA, sends: []string{"keep a"},
			base: plain.With(folder{"north/kustomization.yaml": lists("flux-system", "units.yaml") +
				`patches: [{target: {name: pools}, patch: "- {op: replace, path: /spec/prune, value: false}"}]`}),
		},
		{name: "three levels", base: north(ks("mid", "mid")).With(
			folder{"mid/k.yaml": ks("pools", "pools")}), edit: withoutA, paths: "north", sends: []string{"delete a"}},
		{name: "two that deploy each other", base: pools.With(folder{
			"x/k.yaml": ks("y", "y"), "y/k.yaml": ks("x", "x") + ks("pools", "pools"),
		}), edit: withoutA, sends: []string{"delete a"}},
		{name: "an offline remote base", base: plain, edit: folder{
			"pools/kustomization.yaml": lists("b.yaml", `"https://example.com/x/y"`),
		}, sends: []string{"delete a"}, gaps: []string{"the remote base"}},
	})
}

func TestFluxsVariables(t *testing.T) {
	site := folder{"pools/a.yaml": pool("${SITE}")}
	with := func(postBuild, more string) folder {
		return north(ks("pools", "pools", "postBuild: {"+postBuild+"}") + more).With(site)
	}
	const fromMap, fromSecret = "substituteFrom: [{kind: ConfigMap, name: vars}]", "substituteFrom: [{kind: " +
		"ConfigMap, name: vars}, {kind: Secret, name: vars}]"
	secret := func(value string) string {
		return object("v1", "Secret", "name: vars, namespace: flux-system", "stringData: {SITE: "+value+"}")
	}
	siteA, gone := configMap("vars", "SITE: a"), folder{"pools/a.yaml": removed}
	twoClusters := with(fromMap, siteA).With(bootstrapped("south", ks("pools", "pools", "postBuild: {"+fromMap+"}")))
	runChanges(t, []change{
		{
			name: "inline", base: with("substitute: {SITE: a}", ""), edit: with("substitute: {SITE: c}", ""), sends: []string{"apply c", "delete a"},
		},
		{name: "inline beats a ConfigMap", base: with("substitute: {SITE: c}, "+fromMap, siteA), edit: gone, sends: []string{"delete c"}},
		{name: "a ConfigMap that a sibling deploys", base: with(fromMap, ks("vars", "vars")).With(
			folder{"vars/v.yaml": siteA}), edit: folder{"vars/v.yaml": configMap("vars", "SITE: c")}, sends: []string{"apply c", "delete a"}},
		{name: "only the ConfigMap's folder is named", base: with(fromMap,
			ks("vars", "vars")).With(folder{"vars/v.yaml": siteA}), edit: folder{"vars/v.yaml": configMap("vars", "SITE: c")},
			paths: "vars", sends: []string{"apply c", "delete a"}},
		{name: "only the pools' folder is named", base: with(fromMap,
			ks("vars", "vars")).With(folder{"vars/v.yaml": siteA}), edit: gone, paths: "pools", sends: []string{"delete a"}},
		{name: "from the state", base: with(fromMap, ""), edit: gone, state: siteA, sends: []string{"delete a"}},
		{name: "the repository beats the state", base: with(fromMap,
			configMap("vars", "SITE: c")), edit: gone, state: siteA, sends: []string{"delete c"}},
		{name: "another cluster's ConfigMap is not taken", base: twoClusters, edit: gone, paths: "south", gaps: []string{"${SITE}"}},
		{name: "a Secret's value is not taken", base: with(fromSecret,
			siteA+secret("hush")), edit: with(fromSecret, siteA+secret("other")), gaps: []string{"${SITE}"}},
		{name: "a change that an unset one does not bear on", base: with(fromMap,
			""), edit: folder{"pools/c.yaml": pool("c")}, sends: []string{"apply c"}},
		{name: "a default", base: with("substitute: {X: x}", ""), edit: folder{"pools/c.yaml": pool("${OTHER:=c}")}, sends: []string{"apply c"}},
		{name: "a default that an unknown source may beat", base: with(fromMap,
			""), edit: folder{"pools/c.yaml": pool("${OTHER:=c}")}, gaps: []string{"${OTHER}"}},
		{name: "a ConfigMap that leaves Git is not taken from the state", base: with(fromMap,
			siteA), edit: with(fromMap, ""), state: siteA, sends: []string{"delete a"}, gaps: []string{"${SITE}"}},
		{
			name: "a name with an unset variable", edit: folder{"mid/k.yaml": ""}, sends: []string{"delete a", "delete b"},
			base: north(ks("mid", "mid", "postBuild: {"+fromMap+"}")).With(folder{"mid/k.yaml": ks(`"pools-${CLUSTER}"`, "pools")}),
		},
		{name: "a boolean", base: with(`substitute: {SITE: a, IS: "true"}`,
			""), edit: folder{"pools/b.yaml": poolWith("b", "", `hostNetwork: "${IS}"`)}, sends: []string{`apply b "hostNetwork":true`}},
		{name: "an escape", base: with("substitute: {SITE: a}",
			""), edit: folder{"pools/b.yaml": marked("b", "k", "$${SITE}")}, sends: []string{`apply b "${SITE}"`}},
		{name: "an object that opts out", base: with("substitute: {SITE: a}", ""), edit: folder{
			"pools/c.yaml": poolWith("c", "labels: {"+fluxKey+"substitute: disabled}", `type: "${SITE}"`),
		}, sends: []string{"apply c ${SITE}"}},
		{name: "no postBuild", base: north(
			ks("pools", "pools")), edit: folder{"pools/b.yaml": marked("b", "k", "${SITE}")}, sends: []string{"apply b ${SITE}"}},
		{
			name: "a path with an unset variable", paths: "north", edit: withoutA, gaps: []string{"${CLUSTER} in Kustomization flux-system/pools"},
			base: north(ks("mid", "mid", "postBuild: {"+fromMap+"}")).With(folder{"mid/k.yaml": ks("pools", "${CLUSTER}")}),
		},
	})
}

func TestWhatFluxSends(t *testing.T) {
	with := func(spec string) folder { return north(fluxObject("pools", fromBootstrap+", path: pools, "+spec)) }
	plain, noUnits := with("prune: true"), units("")
	a := func(key, value string) folder { return folder{"pools/a.yaml": marked("a", fluxKey+key, value)} }
	cloud := func(key, value string) folder {
		return folder{"pools/a.yaml": poolWith("a", "labels: {"+fluxKey+key+": "+value+"}", "type: Cloud")}
	}
	owned := poolWith("c", "labels: {"+fluxKey+"name: pools, "+fluxKey+"namespace: flux-system}", "")
	namespace := object("v1", "Namespace", "name: flux-system", "")
	both := []string{"delete a", "delete b"}
	runChanges(t, []change{
		{name: "prune: disabled", base: plain.With(a("prune", "DISABLED")), edit: withoutA, sends: []string{"keep a"}},
		{name: "a mark that only the cluster has", base: plain, edit: withoutA, state: marked("a",
			fluxKey+"reconcile", "disabled"), sends: []string{"keep a"}},
		{name: "a mark that only Git has", base: plain.With(
			a("prune", "disabled")), edit: withoutA, state: pool("a"), sends: []string{"delete a"}},
		{name: "Argo CD's mark", base: plain.With(folder{
			"pools/a.yaml": marked("a", "argocd.argoproj.io/sync-options", "Prune=false"),
		}), edit: withoutA, sends: []string{"delete a"}},
		{name: "an ignored edit", base: plain, edit: cloud("ssa", "Ignore")},
		{name: "IfNotPresent is not updated", base: plain, edit: cloud("ssa", "IfNotPresent"), sends: []string{"create a"}},
		{name: "IfNotPresent is pruned", base: plain.With(a("ssa", "IfNotPresent")), edit: withoutA, sends: []string{"delete a"}},
		{name: "pruning goes by the new spec", base: with("prune: false"), edit: plain.With(withoutA), sends: []string{"delete a"}},
		{name: "which may come too late", base: plain, edit: with("prune: false").With(withoutA), sends: []string{"delete? a"}},
		{name: "another unit has taken it over", base: plain, edit: withoutA, state: strings.NewReplacer(`"c"`,
			"a", "pools", "other").Replace(owned), sends: []string{"delete? a"}},
		{name: "a deletion goes by the old spec", base: plain, edit: units(
			fluxObject("sites", fromBootstrap+", path: pools")), sends: append(both, "apply a", "apply b")},
		{name: "deletionPolicy: Orphan", base: with("prune: true, deletionPolicy: Orphan"), edit: noUnits, sends: []string{"keep a", "keep b"}},
		{name: "deletionPolicy: Delete", base: with("deletionPolicy: Delete"), edit: noUnits, sends: both},
		{name: "a suspended one is deleted", base: with("prune: true, suspend: true"), edit: noUnits, sends: []string{"keep a", "keep b"}},
		{name: "a suspended one waits", base: with("prune: true, suspend: true"), edit: withoutA, sends: []string{"delete? a"}},
		{name: "a resumed one catches up", base: with("prune: true, suspend: true"), edit: plain, state: owned, sends: []string{"delete c"}},
		{name: "a resumed one with no marks", base: with("prune: true, suspend: true"), edit: plain, gaps: []string{"was suspended"}},
		{name: "a broken base", base: plain.With(
			folder{"pools/kustomization.yaml": "]"}), edit: folder{"pools/kustomization.yaml": removed},
			state: owned, sends: []string{"apply a", "apply b", "delete c"}, gaps: []string{"a broken part"}},
		{name: "a cascade through two levels", base: north(ks("mid", "mid")).With(
			folder{"mid/k.yaml": ks("pools", "pools")}), edit: noUnits, paths: "north", sends: both},
		{name: "a folder moves with its path", base: plain, edit: units(ks("pools", "sites")).With(
			folder{"pools": removed, "sites/all.yaml": pool("a") + pool("b")})},
		{name: "the old folder stays behind", base: plain, edit: units(ks("pools", "sites")).With(
			folder{"pools/a.yaml": removed, "sites/all.yaml": pool("a") + pool("b")})},
		{name: "a Kustomization moves within its parent", base: plain, edit: noUnits.With(folder{"north/sub/k.yaml": ks("pools", "pools")})},
		{name: "an object moves to another unit", base: plain, edit: withoutA.With(
			folder{"north/a.yaml": pool("a")}), sends: []string{"apply a", "delete a"}},
		{
			name: "a Kustomization moves to another parent",
			base: north(ks("pools", "pools") + ks("mid", "mid")).With(folder{"mid/c.yaml": configMap("c", "")}),
			edit: units(ks("mid", "mid")).With(folder{"mid/k.yaml": ks("pools", "pools")}), sends: append(both, "apply a", "apply b"),
		},
		{
			name: "one that its parent keeps goes on pruning",
			edit: folder{"mid/k.yaml": ""}.With(withoutA), paths: "north", sends: []string{"delete a"},
			base: north(fluxObject("mid", fromBootstrap+", path: mid")).With(folder{"mid/k.yaml": ks("pools", "pools")}),
		},
		{name: "its namespace is deleted", base: plain.With(folder{"north/ns.yaml": namespace}),
			edit: folder{"north/ns.yaml": removed}, sends: append(both,
				"delete flux-system", "delete flux-system")},
		{name: "a whole cluster leaves Git", base: plain, edit: folder{"north": removed}, sends: []string{"delete? a", "delete? b"}},
		{name: "a plain folder is adopted", base: north(""), edit: plain, sends: []string{"apply a", "apply b"}},
		{name: "an adoption drops a pool", base: north(""), edit: plain.With(withoutA), sends: []string{"apply b", "delete a"}},
		{name: "a bootstrap adopts the Kustomizations", base: pools.With(units(ks("pools", "pools"))), edit: plain},
		{name: "one that never did", base: pools.With(
			units(ks("pools", "pools") + "]")), edit: withoutA, paths: "north", gaps: []string{"a broken file may declare"}},
		{name: "a Kustomization that no longer parses", base: pools.With(units(ks("pools", "pools"))), edit: units(
			ks("pools", "pools") + "]"), paths: "pools", faults: []string{"north/units.yaml"}},
	})
}

func TestFluxInSeveralClusters(t *testing.T) {
	both := north(ks("pools", "pools")).With(bootstrapped("south", ks("pools", "far"))).With(
		folder{"far/a.yaml": pool("a"), "far/c.yaml": pool("c")})
	loose := pools.With(folder{
		"north/apps.yaml": ks("apps", "apps"), "south/apps.yaml": ks("apps", "apps"), "apps/c.yaml": configMap("c", ""),
	})
	runChanges(t, []change{
		{name: "the other cluster's change", base: both, edit: folder{"far/a.yaml": removed}, paths: "north"},
		{name: "one takes over no unit of the other's", base: both.With(folder{"south/units.yaml": ""}), edit: folder{
			"north/units.yaml": "", "south/units.yaml": ks("pools", "pools"),
		}, sends: []string{"delete a", "delete b", "apply a", "apply b"}},
		{name: "nor without a bootstrap", base: loose.With(folder{"north/k.yaml": ks("pools", "pools")}), edit: folder{
			"north/k.yaml": removed, "south/k.yaml": ks("pools", "pools"),
		}, sends: []string{"delete a", "delete b", "apply a", "apply b"}},
		{name: "a loose one may move", base: loose.With(folder{"north/k.yaml": ks("pools", "pools")}), edit: folder{
			"north/k.yaml": removed, "north/sub/k.yaml": ks("pools", "pools"),
		}},
		{name: "one leaves the path", base: loose.With(folder{"north/k.yaml": ks("pools", "pools")}), edit: folder{
			"north/k.yaml": removed, "archive/k.yaml": ks("pools", "pools"),
		}, paths: "north", sends: []string{"delete a", "delete b"}},
		{
			name: "another cluster includes one", edit: withoutA, paths: "north", sends: []string{"delete a"},
			base: pools.With(folder{"north/k.yaml": ks("pools", "pools"), "far/c.yaml": pool("c"),
				"south/kustomization.yaml": lists("../north/k.yaml") +
					`patches: [{target: {name: pools}, patch: "- {op: replace, path: /spec/path, value: far}"}]`}),
		},
		{name: "an unchanged broken unit", base: both.With(
			folder{"far/kustomization.yaml": lists("gone.yaml")}), edit: withoutA, sends: []string{"delete a"}},
		{name: "two broken units", base: both, edit: folder{
			"far/kustomization.yaml": lists("gone.yaml"), "pools/kustomization.yaml": "]",
		}, faults: []string{"far (", "pools ("}},
		{name: "a broken parent deletes nothing", base: both, edit: folder{
			"north/kustomization.yaml": lists("flux-system", "units.yaml", "gone.yaml"),
		}, paths: "pools", faults: []string{"gone.yaml"}},
		{name: "a broken parent may hide a unit", base: both.With(
			folder{"north/notes.yaml": "a: b"}), edit: withoutA, paths: "north", gaps: []string{"the units that a broken one may declare"}},
		{name: "but not from a README", base: both.With(folder{"north/notes.yaml": "a: b"}), edit: folder{"README.md": "text"}, paths: "north"},
	})
}

func TestFluxsSources(t *testing.T) {
	from := func(source string) folder {
		return north(fluxObject("pools", "sourceRef: {kind: GitRepository, name: git}, prune: true, path: pools") + gitRepository("git", source))
	}
	var changes []change
	for _, url := range []string{
		"ssh://git@git.example.com/team/fleet", "ssh://git@git.example.com:2222/Team/Fleet.git/", "git@git.example.com:team/fleet.git",
		"http://user:word@GIT.example.com/team/fleet", "https://git.example.com/scm/team/fleet.git",
	} {
		changes = append(changes,
			change{name: url, base: from(fmt.Sprintf("url: %q", url)), edit: withoutA, paths: "north", sends: []string{"delete a"}})
	}
	const other = `url: "https://git.example.com/team/shop"`
	oci := north(fluxObject("pools", "sourceRef: {kind: OCIRepository, name: fleet}, prune: true, path: pools"))
	generator := func(steps string) folder {
		return north(fluxObject("pools", "sourceRef: {kind: ExternalArtifact, name: made}, prune: true, path: here") +
			object("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "name: g, namespace: flux-system",
				"spec: {sources: [{alias: git, kind: GitRepository, name: flux-system}], artifacts: [{name: made, copy: ["+steps+"]}]}"))
	}
	const all = `{from: "@git/pools/**", to: "@artifact/here/"`
	runChanges(t, append(changes, []change{
		{name: "another repository", base: from(other), edit: withoutA, paths: "north"},
		{name: "another repository's unit changes", base: from(other), edit: from(
			other + ", ref: {tag: v2}"), paths: "north", gaps: []string{"comes from https://git.example.com/team/shop"}},
		{name: "another that includes this one", base: from(
			other + ", include: [{repository: {name: flux-system}}]"), edit: withoutA, paths: "north", gaps: []string{"team/shop"}},
		{name: "perhaps a fork", base: from(
			`url: "https://git.example.com/upstream/fleet"`), edit: withoutA, paths: "north", gaps: []string{"--source"}},
		{name: "another tag of this one", base: from(`url: "` + ours + `", ref: {tag: v1}`), edit: from(
			`url: "` + ours + `", ref: {tag: v2}`), gaps: []string{"now tracks"}},
		{name: "a source that the user names", base: oci, edit: withoutA,
			paths: "north", source: "OCIRepository/flux-system/fleet", sends: []string{
				"delete a",
			}},
		{name: "a generated artifact", base: generator(all + "}"), edit: withoutA, paths: "north", sends: []string{"delete a"}},
		{name: "a copy excludes a file", base: generator(all + "}"), edit: generator(
			all + ", exclude: [a.*]}"), paths: "north", sends: []string{"delete a"}},
		{name: "a copy of one file", base: generator(all + "}"), edit: generator(
			`{from: "@git/pools/b.yaml", to: "@artifact/here/x.yaml"}`), paths: "north", sends: []string{"delete a"}},
		{name: "a copy of a folder", base: generator(all + "}"), edit: generator(`{from: "@git/pools/", to: "@artifact/here/"}`), paths: "north"},
		{name: "a merge", base: generator(all + ", strategy: Merge}"), edit: withoutA, paths: "north", gaps: []string{"does more than copy"}},
		{name: "a ResourceSet", base: north(""), edit: units(
			object("fluxcd.controlplane.io/v1", "ResourceSet", "name: s", "")), gaps: []string{"this kind is not followed"}},
	}...))
}

func helmRelease(strategy string, more ...string) string {
	const spec = "spec: {chart: {spec: {chart: ./chart, " + fromBootstrap + ", %s}}, %s}"
	return object("helm.toolkit.fluxcd.io/v2", "HelmRelease",
		"name: sites, namespace: flux-system", fmt.Sprintf(spec, strategy, strings.Join(more, ", ")))
}

func TestHelmReleases(t *testing.T) {
	helm.OnPath(t)
	release := func(more ...string) folder {
		return bootstrapped("north", helmRelease("reconcileStrategy: Revision", more...)).With(chart("1.0.0"))
	}
	pinned := func(more ...string) folder {
		return bootstrapped("north", helmRelease("", more...)).With(chart("1.0.0"))
	}
	values := func(text string) folder {
		return folder{"north/values.yaml": configMap("values", "values.yaml: '"+text+"', site: c")}
	}
	const fromMap, optional = "valuesFrom: [{kind: ConfigMap, name: values}]", "valuesFrom: [{kind: ConfigMap, name: values, optional: true}]"
	extra := func(text string) folder { return folder{"chart/templates/c.yaml": text} }
	onlyB, renamed := folder{"chart/values.yaml": "sites: [b]"}, folder{"chart/Chart.yaml": "{apiVersion: v2, name: other, version: 1.0.0}"}
	again, keepC := []string{"recreate a", "recreate b"}, marked("c", "helm.sh/resource-policy", "keep")
	runChanges(t, []change{
		{name: "values beat valuesFrom", base: release(), edit: release(fromMap,
			"values: {sites: [a]}").With(values("sites: [b]")), sends: []string{"delete b"}},
		{name: "a targetPath", base: release(), edit: release(`valuesFrom: [{kind: ConfigMap, name: values, valuesKey: ` +
			`site, targetPath: "sites[0]"}]`).With(values("")), sends: []string{"apply c", "delete a", "delete b"}},
		{
			name: "later values beat a targetPath", base: release(), sends: []string{"delete a"},
			edit: release(`valuesFrom: [{kind: ConfigMap, name: values, valuesKey: site, targetPath: ` +
				`"sites[0]"}, {kind: ConfigMap, name: values}]`).With(values("sites: [b]")),
		},
		{
			name: "only a generator's file is named", edit: folder{"env/v.yaml": "sites: [b]"},
			paths: "env", gaps: []string{"makes of the changed file env/v.yaml"},
			base: release(fromMap).With(folder{"env/v.yaml": "sites: [a]", "north/kustomization.yaml": lists("flux-system", "units.yaml") +
				"configMapGenerator: [{name: values, namespace: flux-system, files: " +
				"[values.yaml=../env/v.yaml], options: {disableNameSuffixHash: true}}]"}),
		},
		{name: "values from the state", base: release(), edit: release(fromMap), state: configMap("values",
			"values.yaml: 'sites: [b]'"), sends: []string{"delete a"}},
		{name: "values that are not to be had", base: release(), edit: release(
			"valuesFrom: [{kind: Secret, name: values}]"), gaps: []string{"Secret flux-system/values"}},
		{name: "optional values come", base: release(), edit: release(optional), gaps: []string{"the optional ConfigMap"}},
		{name: "optional values stay away", base: release(optional), edit: onlyB, sends: []string{"delete a"}},
		{name: "valuesFiles replace the chart's", base: release(), edit: folder{
			"north/units.yaml": helmRelease("reconcileStrategy: Revision, valuesFiles: [env.txt]"), "env.txt": "x: y",
		}, sends: []string{"delete a", "delete b"}},
		{name: "an ignored template", base: release(), edit: folder{".sourceignore": "pools.yaml"}, sends: []string{"delete a", "delete b"}},
		{name: "post-renderers in order", base: release(), sends: []string{"apply a Two"}, edit: release(`postRenderers: [` +
			`{kustomize: {patches: [{target: {name: a}, patch: "- {op: add, path: /spec/type, value: One}"}]}}, ` +
			`{kustomize: {patches: [{target: {name: a}, patch: "- {op: replace, path: /spec/type, value: Two}"}]}}]`)},
		{
			name: "a post-renderer of an older API", base: release(), sends: []string{"apply a Cloud"},
			edit: release(
				"postRenderers: [{kustomize: {patchesJson6902: [{target: {name: a}, patch: [{op: add, path: /spec/type, value: Cloud}]}]}}]"),
		},
		{name: "a new release name", base: release(), edit: release("releaseName: other"), sends: again},
		{name: "the name that it had", base: release(), edit: release("releaseName: sites")},
		{name: "a new storage namespace", base: release(), edit: release("storageNamespace: other"), sends: again},
		{name: "a new chart name", base: release(), edit: renamed, sends: again},
		{name: "a new chart name in place", base: release("upgrade: {chartNameChangeStrategy: InPlaceUpdate}"), edit: renamed},
		{name: "a reinstall keeps what is marked", base: release().With(extra(keepC)), edit: units(
			helmRelease("reconcileStrategy: Revision", "releaseName: other")), sends: again},
		{name: "an uninstall", base: release().With(extra(keepC)), edit: units(""), sends: []string{"delete a", "delete b", "keep c"}},
		{name: "a suspended one is not uninstalled", base: release("suspend: true"), edit: units(""), sends: []string{"keep a", "keep b"}},
		{name: "Flux's mark means nothing to Helm", base: release().With(
			extra(marked("c", fluxKey+"prune", "disabled"))), edit: extra(""), sends: []string{"delete c"}},
		{name: "a hook is deleted at each upgrade", base: release().With(
			extra(marked("c", "helm.sh/hook", "post-install,pre-upgrade"))), edit: onlyB, sends: []string{"recreate c", "delete a"}},
		{name: "an install hook is left alone", base: release().With(
			extra(marked("c", "helm.sh/hook", "post-install"))), edit: onlyB, sends: []string{"delete a"}},
		{name: "an object becomes a hook", base: release().With(extra(pool("c"))), edit: extra(
			marked("c", "helm.sh/hook", "post-install")), sends: []string{"delete c"}},
		{name: "a hook leaves", base: release().With(
			extra(marked("c", "helm.sh/hook", "post-install"))), edit: extra(""), sends: []string{"keep c"}},
		{name: "an object moves to the crds", base: release().With(extra(pool("c"))), edit: extra(
			"").With(folder{"chart/crds/c.yaml": pool("c")}), sends: []string{"delete c"}},
		{name: "an object is only for the install", base: release().With(extra(pool("c"))), edit: extra(
			"{{ if .Release.IsInstall }}\n" + pool("c") + "{{ end }}"), sends: []string{"delete c"}},
		{name: "one that was only for upgrades", base: release().With(extra("{{ if .Release.IsUpgrade }}\n" + pool("c") +
			"{{ end }}")), edit: extra(""), sends: []string{"delete c"}, gaps: []string{"c.yaml, which no build uses"}},
		{name: "crds are never deleted", base: release().With(
			folder{"chart/crds/c.yaml": pool("c")}), edit: folder{"chart/crds": removed}, sends: []string{"keep c"}},
		{name: "an edit waits for a version", base: pinned(), edit: onlyB, sends: []string{"delete? a"}},
		{name: "an edit with a version", base: pinned(), edit: chart("1.0.1").With(onlyB), sends: []string{"delete a"}},
		{
			name: "new values meet the old chart", base: pinned("values: {sites: [a]}"), sends: []string{"delete a", "apply? a"},
			edit: folder{"north/units.yaml": helmRelease("",
				"values: {sites: [], places: [a]}"), "chart/templates/pools.yaml": "{{- range .Values.places }}\n" + pool("{{ . }}") + "{{- end }}"},
		},
		{
			name: "a dependency that is not at hand", base: release(), sends: []string{"delete a"}, gaps: []string{"the dependency far"},
			edit: onlyB.With(folder{"chart/Chart.yaml": "{apiVersion: v2, name: sites, version: " +
				"1.0.0, dependencies: [{name: far, version: 1.0.0, repository: 'https://example.com'}]}"}),
		},
	})
}
