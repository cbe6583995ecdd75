package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func review(operation, old, updated string) string {
	side := func(document string) string {
		if document == "" {
			return "null"
		}
		return strings.Trim(document, "-\n")
	}
	return fmt.Sprintf("{apiVersion: admission.k8s.io/v1, kind: AdmissionReview, request: {operation: %s, oldObject: %s, object: %s}}",
		operation, side(old), side(updated))
}

func TestCheckOfARequest(t *testing.T) {
	const alone, line = "check --request r.yaml", "check --request r.yaml --state s.yaml"
	join, deletion := review("CREATE", "", node("n2", "b")), review("DELETE", pool("a"), "")
	listsNodes := strings.Replace(pool("a"), "spec:", "status: {nodes: [n1]}, spec:", 1)
	runScenarios(t, []scenario{
		{name: "a relabel needs no state", files: folder{
			"r.yaml": review("UPDATE", node("n1", "a"), node("n1", "b")),
		}, line: alone, findings: []string{"deny node-pool-fixed n1"}},
		{name: "a missing pool only warns", files: folder{"r.yaml": join, "s.yaml": pool(
			"a")}, line: line, findings: []string{"warn node-pool-exists n2"}},
		{name: "no state is not an empty one", files: folder{"r.yaml": join}, line: alone},
		{name: "an occupied pool", files: folder{"r.yaml": deletion, "s.yaml": orphaned}, line: line, findings: []string{"deny pool-occupied a"}},
		{name: "records stand in for nodes", files: folder{
			"r.yaml": deletion, "s.yaml": pool("a") + record("a", "count: 2"),
		}, line: line, findings: []string{"deny pool-occupied a"}},
		{name: "records stand in for pools", files: folder{"r.yaml": deletion, "s.yaml": record("a", "count: 0")}, line: line},

		{name: "a deletion with no state", files: folder{"r.yaml": deletion}, line: alone, refusal: "pass --state or --live"},
		{name: "a state that lacks the nodes", files: folder{
			"r.yaml": review("DELETE", listsNodes, ""), "s.yaml": listsNodes,
		}, line: line, refusal: "holds no Node"},
		{name: "manifests for a state", files: folder{"r.yaml": deletion, "s.yaml": pool("a")}, line: line, refusal: "holds no Node"},
		{
			name: "a state that lacks the pools", files: folder{"r.yaml": join, "s.yaml": node("n1", "a")}, line: line, refusal: "holds no NodePool",
		},
		{name: "an empty state", files: folder{"r.yaml": deletion, "s.yaml": ""}, line: line, refusal: "s.yaml: no Kubernetes objects"},
		{name: "a manifest", files: folder{"r.yaml": pool("a")}, line: alone, refusal: "r.yaml:2: this is a NodePool, not an AdmissionReview"},
		{name: "an update of nothing", files: folder{"r.yaml": review("UPDATE", "", node("n1", "b"))}, line: alone, refusal: "request.oldObject"},
		{name: "no operation", files: folder{"r.yaml": review(`""`, "", node("n1", "b"))}, line: alone, refusal: "request.operation"},
		{name: "a label that is not a string", files: folder{"r.yaml": review("CREATE",
			"", node("n1", "7"))}, line: alone, refusal: "apps.openyurt.io/nodepool"},
		{name: "no mode", line: "check", refusal: "[request before base]"},
		{name: "a context without --live", files: folder{"r.yaml": join}, line: alone + " --context prod", refusal: "only with --live"},
	})
}

func TestCheckOfAChange(t *testing.T) {
	const alone, line = "check --before b.yaml --after a.yaml", "check --before b.yaml --after a.yaml --state s.yaml"
	change := func(before, after, state string) folder {
		return folder{"b.yaml": before, "a.yaml": after, "s.yaml": state}
	}
	a, b, n1 := pool("a"), pool("b"), node("n1", "a")
	linked, hosted := poolIn("v1beta2", "a", "interConnectivity: true"), poolIn("v1beta2", "a", "hostNetwork: true")
	lastApplied := strings.Replace(linked, "labels:",
		`annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"interConnectivity":true}}'}, labels:`, 1)
	exempt := func(selector string) folder {
		files := change(n1, node("n1", "b"), a+b+n1)
		files["p.yaml"] = constraint("YurtgateNodePoolFixed", "node-pool-fixed", onNodes+"parameters: {exemptions: [{reason: r, "+selector+"}]}")
		return files
	}
	machine := func(image string) string {
		return "{apiVersion: example.com/v1, kind: Machine, metadata: {name: m, namespace: ns}, spec: {image: " + image + "}}"
	}
	frozen := change(machine("one"), machine("two"), a)
	frozen["p.yaml"] = constraint("YurtgateImmutableFields", "frozen", "parameters: {fields: [{path: spec.image}]}")

	stamp := func(text string) string {
		return strings.ReplaceAll(text, "metadata: {", "metadata: {namespace: prod, ")
	}
	unstamp := func(text string) string { return strings.ReplaceAll(text, ", namespace: ns", "") }
	bare := change(unstamp(machine("one")), unstamp(machine("two")), machine("one"))
	stamped := change(machine("one"), machine("two"), unstamp(machine("one")))
	bare["p.yaml"], stamped["p.yaml"] = frozen["p.yaml"], frozen["p.yaml"]
	stampedPolicy := exempt("node: n1")
	stampedPolicy["p.yaml"] = stamp(stampedPolicy["p.yaml"])

	runScenarios(t, []scenario{
		{
			name:  "Kustomize's namespace on pools",
			files: change(stamp(a+b), stamp(poolIn("v1beta2", "b", "hostNetwork: true")), a+b+n1), line: line,
			findings: []string{"deny pool-occupied a", "deny pool-fields-fixed b"},
		},
		{name: "Kustomize's namespace on a constraint", files: stampedPolicy, line: line + " --policy p.yaml"},
		{name: "Kustomize's namespace on another kind", files: stamped, line: line + " --policy p.yaml", findings: []string{"deny frozen m"}},
		{name: "a namespace left to the deployer", files: bare, line: line +
			" --policy p.yaml", refusal: "a.yaml:1: Machine m: it has no namespace"},
		{name: "a pool comes before its node", files: change(a, node("n2", "b")+a+b, a+n1), line: line},
		{name: "a pool goes after its node", files: change(a+n1+b, b, a+b+n1), line: line},
		{name: "a node joins a pool that goes", files: change(a+b, a+node("n2", "b"),
			a+b+n1), line: line, findings: []string{"deny pool-occupied b"}},
		{
			name: "a refused step leaves the state alone", files: change(a+b+n1, b+node("n1", "b"), a+b+n1), line: line,
			findings: []string{"deny node-pool-fixed n1", "deny pool-occupied a"},
		},
		{
			name:  "a refused pool is not there to join",
			files: change("", poolIn("v1beta2", "b", "labels: {a b: c}")+node("n2", "b"), a), line: line,
			findings: []string{"deny pool-spec b", "warn node-pool-exists n2"},
		},
		{name: "what is gone already", files: change(a+b, a, a+n1), line: line},
		{name: "a new manifest of a stored pool is an update", files: change("",
			hosted, a), line: line, findings: []string{"deny pool-fields-fixed a"}},
		{name: "fields of other writers stay", files: change(a, poolIn("v1beta2", "a", "leaderReplicas: 2"), linked), line: line},
		{name: "a field that was applied goes", files: change(linked, a, linked), line: line, findings: []string{"deny pool-fields-fixed a"}},
		{
			name:  "kubectl's record of what was applied wins",
			files: change(a, poolIn("v1beta2", "a", "leaderReplicas: 2"), lastApplied), line: line,
			findings: []string{"deny pool-fields-fixed a"},
		},
		{name: "a node's other labels stay", files: change(nodeWith("n1", "x: a"), nodeWith("n1", "x: b"), a+n1), line: line},
		{name: "an older version would reset", files: change(a, poolIn("v1beta1", "a", "type: Edge"),
			linked), line: line, findings: []string{"deny pool-api-version a"}},
		{name: "an older version keeps hostNetwork", files: change(poolIn("v1beta1", "a", "hostNetwork: true"),
			poolIn("v1beta1", "a", "hostNetwork: true, type: Edge"), hosted), line: line},
		{name: "a newer version of the same manifest", files: change(poolIn("v1beta1", "a", "hostNetwork: true"), hosted, ""), line: alone},
		{name: "an update needs no state", files: change(a, hosted, ""), line: alone, findings: []string{"deny pool-fields-fixed a"}},
		{name: "a kind that the state lacks", files: frozen, line: line + " --policy p.yaml", findings: []string{"deny frozen m"}},
		{name: "an exempt deployer", files: exempt("user: flux"), line: line + " --policy p.yaml --as flux"},
		{name: "a service account's groups", files: exempt(`group: "system:serviceaccounts:ci"`), line: line +
			" --policy p.yaml --as system:serviceaccount:ci:x"},
		{name: "another deployer", files: exempt("group: ops"), line: line +
			" --policy p.yaml --as flux --as-group dev", findings: []string{"deny node-pool-fixed n1"}},

		{name: "a deletion with no state", files: change(a+b, a,
			""), line: alone, refusal: "b.yaml:4: NodePool b: a pool's deletion cannot be judged"},
		{name: "nothing on either side", files: change("", "", a), line: line, refusal: "no Kubernetes objects"},
		{name: "a side that is missing", files: folder{"b.yaml": a}, line: alone, refusal: "a.yaml"},
	})
}

func git(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "git",
		append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	require.NoError(t, err, string(out))
	return string(out)
}

func TestCheckAgainstAGitRevision(t *testing.T) {
	folder{
		".gitattributes":     "fleet/** export-ignore\n",
		"fleet/pools/a.yaml": pool("a"),
		"fleet/pools/b.yaml": pool("b"),
		"fleet/old/c.yaml":   pool("c"),
		"state.yaml":         pool("a") + pool("b") + pool("c") + node("n1", "c"),
	}.enter(t)
	git(t, "init", "-q")
	git(t, "add", ".")
	git(t, "commit", "-qm", "pools")
	git(t, "mv", "fleet/pools/b.yaml", "fleet/pools/moved.yaml")
	require.NoError(t, os.RemoveAll("fleet/old"))
	folder{
		"fleet/pools/a.yaml": "# edited\n" + poolIn("v1beta2", "a", "hostNetwork: true"),
		"fleet/new/d.yaml":   poolIn("v1beta2", "d", "leaderElectionStrategy: oldest"),
	}.write(t)
	status := git(t, "status", "--porcelain")
	index, err := os.ReadFile(".git/index")
	require.NoError(t, err)

	t.Chdir("fleet")
	var places []string
	for _, f := range reportOf(t, "check --base HEAD pools old new --state ../state.yaml").Findings {
		places = append(places, f.Rule+" "+f.Place())
	}
	assert.ElementsMatch(t, []string{"pool-fields-fixed pools/a.yaml:3", "pool-occupied old/c.yaml:2", "pool-spec new/d.yaml:2"}, places)
	assert.Contains(t, execute(t, "check --base HEAD typo").stderr, "typo is neither in the work tree nor at HEAD")
	assert.Contains(t, execute(t, "check --base nowhere pools").stderr, `no revision "nowhere"`)
	assert.Contains(t, execute(t, "check --base HEAD pools ../..").stderr, "outside the repository")

	t.Chdir("..")
	after, err := os.ReadFile(".git/index")
	require.NoError(t, err)
	assert.Equal(t, index, after)
	assert.Equal(t, status, git(t, "status", "--porcelain"))
}

func TestGitLinksHideNoChange(t *testing.T) {
	folder{
		"north/kustomization.yaml": lists("../vendor/pools"), "v1/a.yaml": pool("a"), "v2/a.yaml": poolIn("v1beta2", "a", "hostNetwork: true"),
	}.enter(t)
	require.NoError(t, os.Symlink("v1", "current"))
	git(t, "init", "-q")
	git(t, "add", ".")
	git(t, "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",vendor/pools")
	git(t, "commit", "-qm", "pools")
	require.NoError(t, os.Remove("current"))
	require.NoError(t, os.Symlink("v2", "current"))

	assert.Equal(t, []string{"deny pool-fields-fixed a"}, findingsOf(reportOf(t, "check --base HEAD current")))
	assert.Contains(t, execute(t, "check --base HEAD north").stderr, "vendor/pools is a submodule")
	assert.Contains(t, execute(t, "check --base HEAD vendor").stderr, "vendor/pools is a submodule")
}
