package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/test/helm"
)

// What each deployer sends is tested in source/deploy. These tests are about the command line around it.

const (
	fleetURL = "https://git.example.com/fleet.git"
	checkAll = "check --state state.yaml --base HEAD ."
)

var (
	occupiedA = folder{"state.yaml": pool("a") + pool("b") + node("n1", "a")}
	fluxFleet = loose.with(occupiedA).with(folder{"north/pools.yaml": fluxKustomization("pools")})
)

func argoApplication(source string) string {
	return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: sites}, spec: {source: {repoURL: '" +
		fleetURL + "', " + source + "}}}"
}

func TestAFindingNamesItsUnitAndItsCause(t *testing.T) {
	fluxFleet.enter(t)
	commitAll(t)
	folder{"north/pools.yaml": removed}.write(t)
	o := execute(t, checkAll)
	assert.Equal(t, cli.ExitFindings, o.exit)
	assert.Contains(t, o.stdout, "north/pools.yaml:1 in root pools (Kustomization flux-system/pools)")
	assert.Contains(t, o.stdout, "It would be deleted because Kustomization flux-system/pools is deleted")
}

func TestClustersThatShareAUnitShareItsFinding(t *testing.T) {
	fluxFleet.with(folder{"south/pools.yaml": fluxKustomization("pools")}).enter(t)
	commitAll(t)
	folder{"pools/a.yaml": removed}.write(t)
	assert.Equal(t, []string{"deny pool-occupied a"}, findingsOf(reportOf(t, checkAll)))
}

func TestACleanCheckIsShort(t *testing.T) {
	fluxFleet.with(folder{"pools/kustomization.yaml": "{bases: [a.yaml, b.yaml], commonLabels: {k: v}}"}).enter(t)
	commitAll(t)
	folder{"pools/b.yaml": poolIn("v1beta2", "b", "type: Edge, leaderReplicas: 2")}.write(t)
	for _, line := range []string{checkAll, "check --state state.yaml --base HEAD north"} {
		o := execute(t, line+" --fail-on-gaps")
		assert.Equal(t, cli.ExitOK, o.exit)
		assert.Regexp(t, `^0 findings in 1 object, judged by \d rules\.[^\n]*\n$`, o.stdout+o.stderr)
		assert.NotContains(t, execute(t, line+" -o markdown").stdout, "node-")
	}
	assert.Equal(t, outcome.NothingMatched, ruleNamed(reportOf(t, checkAll), "node-pool-fixed").Status)
}

func TestFailOnGaps(t *testing.T) {
	fluxFleet.enter(t)
	commitAll(t)
	folder{"pools/kustomization.yaml": lists("a.yaml", "b.yaml", "https://git.example.com/x/y")}.write(t)
	assert.Equal(t, cli.ExitOK, execute(t, checkAll+" --offline").exit)
	o := execute(t, checkAll+" --offline --fail-on-gaps")
	assert.Equal(t, cli.ExitError, o.exit)
	assert.Contains(t, o.stdout, "the remote base https://git.example.com/x/y")

	commitAll(t)
	folder{"README.md": "text"}.write(t)
	assert.Equal(t, cli.ExitOK, execute(t, checkAll+" --offline --fail-on-gaps").exit)
	assert.Equal(t, cli.ExitError, execute(t, "audit -f north --offline --fail-on-gaps").exit)
}

func TestTheRemotesSayWhatThisRepositoryIs(t *testing.T) {
	loose.with(occupiedA).with(folder{"apps/sites.yaml": argoApplication("path: pools")}).enter(t)
	commitAll(t)
	folder{"pools/a.yaml": removed}.write(t)
	const line = "check --state state.yaml --base HEAD apps"
	assert.Contains(t, inputGaps(reportOf(t, line))[0], "--source")
	assert.Len(t, reportOf(t, line+" --source "+fleetURL).Findings, 1)
	git(t, "remote", "add", "upstream", "git@git.example.com:fleet")
	assert.Len(t, reportOf(t, line).Findings, 1)
	assert.Contains(t, execute(t, line+" --destination north").stderr, "no unit goes there")
}

func TestTheBaseIsWhereTheBranchForked(t *testing.T) {
	loose.with(folder{"state.yaml": pool("a") + pool("b") + pool("c") + node("n1", "c")}).enter(t)
	commitAll(t)
	git(t, "branch", "-M", "main")
	git(t, "branch", "topic")
	folder{"pools/c.yaml": pool("c")}.write(t)
	commitAll(t)
	git(t, "checkout", "-q", "topic")
	folder{"pools/d.yaml": pool("d")}.write(t)
	commitAll(t)
	r := reportOf(t, "check --state state.yaml --base main pools")
	assert.Empty(t, r.Findings)
	assert.Empty(t, inputGaps(r))

	origin, err := os.Getwd()
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	git(t, "clone", "-q", "--depth=1", "--no-single-branch", "file://"+origin, ".")
	r = reportOf(t, "check --state state.yaml --base origin/main pools")
	assert.Equal(t, []string{"deny pool-occupied c"}, findingsOf(r))
	assert.Contains(t, inputGaps(r)[0], "git fetch --unshallow")
}

func TestThePreCommitHook(t *testing.T) {
	loose.with(occupiedA).enter(t)
	git(t, "init", "-q")
	folder{"pools/b.yaml": badLabel}.write(t)
	assert.Equal(t, []string{"deny pool-spec b"}, findingsOf(reportOf(t, "check --base HEAD pools")), "before the first commit")

	loose.write(t)
	commitAll(t)
	linked := filepath.Join(t.TempDir(), "linked")
	git(t, "worktree", "add", "-q", linked)
	t.Chdir(linked)
	gitDir := strings.TrimSpace(git(t, "rev-parse", "--absolute-git-dir"))
	t.Setenv("GIT_DIR", gitDir)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(gitDir, "index"))
	const line = "check --state state.yaml --base HEAD pools"
	assert.Empty(t, reportOf(t, line).Findings)
	folder{"pools/a.yaml": removed}.write(t)
	assert.Equal(t, []string{"deny pool-occupied a"}, findingsOf(reportOf(t, line)))
}

func TestChartsAreToldOfTheCluster(t *testing.T) {
	helm.OnPath(t)
	const named = `v{{ .Capabilities.KubeVersion.Minor }}-{{ .Capabilities.APIVersions.Has "example.com/v1" }}`
	versioned := func(name, version string) string {
		return strings.Replace(node(name, "a"), "metadata:", "status: {nodeInfo: {kubeletVersion: "+version+"}}, metadata:", 1)
	}
	folder{
		"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0, kubeVersion: '>=1.20.0'}", "c/templates/p.yaml": pool(named),
		"state.yaml": versioned("n1", "v1.29.9") + versioned("n2", "v1.30.6-eks-1"),
	}.enter(t)
	assert.Contains(t, execute(t, "render c --root c --state state.yaml").stdout, "name: v30-false")
	assert.Contains(t,
		execute(t, "render c --root c --state state.yaml --kube-version 1.31 --api-versions example.com/v1").stdout, "name: v31-true")
	assert.Contains(t, execute(t, "render c --kube-version latest").stderr, "is not a version")
}

func TestRender(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {token: hush}, data: {key: aHVzaA==}}"
	fluxFleet.with(folder{
		"pools/s.yaml": secret, "south/pools.yaml": fluxKustomization("far"), "far/kustomization.yaml": lists("gone.yaml"),
	}).enter(t)
	commitAll(t)
	listed := execute(t, "render north south").stdout
	assert.Regexp(t, `Kustomization/flux-system/pools +pools +3 +- +north/pools.yaml:1`, listed)
	assert.Regexp(t, `(?s)far +0\* .*Not built in full.*gone.yaml`, listed)

	o := execute(t, "render north --unit pools")
	assert.Equal(t, cli.ExitOK, o.exit, o.stderr)
	assert.Contains(t, o.stdout, "---\n# pools/a.yaml:2\napiVersion: apps.openyurt.io/v1beta2\n")
	assert.Contains(t, o.stdout, "token: (not shown)")
	assert.NotRegexp(t, "hush|aHVzaA", o.stdout)
	folder{"stdin": o.stdout}.write(t)
	assert.Equal(t, map[string]int{"NodePool": 2}, reportOf(t, "audit -f -").Summary.Sources[0].Objects)

	assert.Contains(t, execute(t, "render north south --unit pools").stderr, "that fits 2 units")
	assert.Contains(t, execute(t, "render north south --unit pools --root far").stderr, "does not build")
	assert.Contains(t, execute(t, "render north --unit other").stderr, "no such unit")
}

func TestAnAuditFollowsTheDeployers(t *testing.T) {
	substituting := strings.Replace(fluxKustomization("pools"), "prune:", "postBuild: {substitute: {SITE: two words}}, prune:", 1)
	folder{
		"north/pools.yaml": substituting, "pools/x/kustomization.yaml": lists("b.yaml"),
		"pools/x/b.yaml": poolIn("v1beta2", "b", `type: Edge, labels: {site: "${SITE}"}`),
	}.enter(t)
	commitAll(t)
	for _, path := range []string{"north", "pools", "north/pools.yaml"} {
		assert.Equal(t, []string{"pool-spec b north/pools.yaml:1 in root pools (Kustomization flux-system/pools)"},
			placesOf(reportOf(t, "audit -f "+path)))
	}

	// 0.2.0 took the kustomization for the root, and knew no unit.
	baseline := regexp.MustCompile(`"root": "pools",\s*"unit": "[^"]*"`).ReplaceAllString(execute(t, "audit -f . -o json").stdout,
		`"root": "pools/x"`)
	require.NotContains(t, baseline, `"unit"`)
	folder{"baseline.txt": baseline}.write(t)
	assert.Equal(t, &outcome.Comparison{Known: 1}, reportOf(t, "audit -f . --baseline baseline.txt").Summary.Baseline)
}

func TestAListWithoutItems(t *testing.T) {
	with := func(apiVersion, kind string) folder {
		return folder{
			"a.yaml": pool("a"), "l.json": `{"apiVersion":"` + apiVersion + `","kind":"` + kind + `","metadata":{"resourceVersion":"1"}}`,
		}
	}
	runScenarios(t, []scenario{
		{name: "of a kind that no rule reads", files: with("v1", "ServiceList"), line: "audit -f a.yaml -f l.json"},
		{name: "of pods", files: with("v1", "PodList"), line: "audit -f ."},
		{name: "of a neighbour of the pools", files: with("apps.openyurt.io/v1beta1", "YurtAppSetList"), line: "audit -f a.yaml --state l.json"},
		{name: "of nodes", files: with("v1", "NodeList"), line: "audit -f .", refusal: "no items key"},
	})
}
