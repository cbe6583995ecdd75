package cli_test

import (
	"encoding/xml"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
)

const (
	ownRule       = "policy/rego/owned/rule.rego"
	ownConstraint = "policy/constraints/owned.yaml"
	ownCases      = "policy/test/cases/owned.yaml"
)

func succeed(t *testing.T, line string) string {
	t.Helper()
	o := execute(t, line)
	require.Equal(t, cli.ExitOK, o.exit, o.stdout+o.stderr)
	return o.stdout
}

// scaffold enters a folder with one rule as `rule new` writes it, built.
func scaffold(t *testing.T) {
	t.Helper()
	folder{}.enter(t)
	succeed(t, "rule new owned --dir policy --enforcement deny")
	succeed(t, "rule build --dir policy")
}

func edit(t *testing.T, file, old, updated string) {
	t.Helper()
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	require.Contains(t, string(text), old)
	folder{file: strings.Replace(string(text), old, updated, 1)}.write(t)
}

func TestANewRuleWorksAsOursDo(t *testing.T) {
	scaffold(t)
	assert.Contains(t, succeed(t, "rule test --dir policy"), "rule.rego: 100% line coverage\n9 passed, 0 failed\n")

	edit(t, ownConstraint, "exemptions: []", "exemptions: [{pool: b, reason: closing}]")
	folder{"state.yaml": pool("a") + pool("b")}.write(t)
	r := reportOf(t, "audit -f state.yaml --no-defaults --policy policy")
	require.Equal(t, []string{"deny owned a"}, findingsOf(r), "the suites' constraints are no policy")
	assert.Equal(t, "Label the pool with the team that runs it.", r.Findings[0].WayOut)
	rule := r.Summary.Sources[0].Rules[0]
	assert.EqualValues(t, "checked", rule.Status)
	assert.Equal(t, "low", rule.Severity)
	assert.Len(t, rule.Exemptions, 1)
}

func TestBuildNamesTheLineOfAFault(t *testing.T) {
	const lastImport = "import data.lib.request\n"
	const withRecord = lastImport + "import data.lib.record\n\n"
	for _, c := range []struct{ name, file, old, updated, want string }{
		{"syntax", ownRule, "not _is_no_worse", "not not", "rule.rego:25: "},
		{"a misspelt function", ownRule, "finding.new", "finding.make", "rule.rego:19: undefined function data.lib.finding.make"},
		{"a misspelt rule, which compiles", ownRule, "request.is_delete", "request.is_deleted",
			"rule.rego:32: data.lib.request.is_deleted is not defined"},
		{"an internal rule", ownRule, "request.is_delete", "request.by_controller", "rule.rego:32: data.lib.request.by_controller is internal"},
		{"an internal library", ownRule, lastImport, lastImport + "import data.lib.syntax\n", "rule.rego:18: there is no library syntax"},
		{"an import that Gatekeeper refuses", ownRule, lastImport, lastImport +
			"import rego.v1\n", "rule.rego:18: Gatekeeper lets a rule import only"},
		{"a library's full path", ownRule, "request.is_delete", "data.lib.record.exists(`a`)", "rule.rego:32: import the library"},
		{"data that nothing syncs", ownRule, "request.is_delete", "data.inventory.cluster.v1.Node.a", "rule.rego:32: name the kinds"},
		{"a request that is not there", ownRule, "request.is_delete", "input.request.dryRun",
			"rule.rego:32: Gatekeeper gives a rule no input.request,"},
		{"the same with a default", ownRule, "request.is_delete", `object.get(input, ["request", "a"], 0) == 1`, "no input.request,"},
		{"a field that no review has", ownRule, "request.is_delete", "input.review.user.name", "no input.review.user,"},
		{"a parameter that nothing declares", ownRule, "request.is_delete", "input.parameters.lable", "no input.parameters.lable,"},
		{"a fact that no record has", ownRule, lastImport, withRecord +
			`_x if record.fact("a", "region") == 1`, "rule.rego:20: record.fact knows no \"region\""},
		{"a field that no record has", ownRule, lastImport, withRecord +
			`_x := [n | n := record.field("a", "labels").a]`, "record.field knows no \"labels\""},
		{"the network", ownRule, "request.is_delete", "http.send({})", "rule.rego:32: undefined function http.send"},
		{"no violation", ownRule, "violation contains", "deny contains", "rule.rego:13: the package must define `violation"},
		{"another package", ownRule, "rules.owned", "owned", "rule.rego:13: the package must be named rules.owned"},
		{"a misspelt key of METADATA", ownRule, "wayOut", "way_out", `rule.rego:1: METADATA: custom:`},
		{"a false admissionOnly", ownRule, "#   severity", "#   admissionOnly: true\n#   severity",
			"rule.rego:1: METADATA: remove custom.admissionOnly"},
		{"an undeclared parameter", ownConstraint, "exemptions:", "exemption:", "owned.yaml:1: CustomOwned"},
		{"a parameter of the wrong type", ownConstraint, "example.com/owner", "3", "owned.yaml:1: CustomOwned"},
		{"another kind", ownConstraint, "CustomOwned", "Owned", "one constraint, of the kind CustomOwned"},
		{"a misspelt key of a case", ownCases, "violations: *refused", "violation: *refused", "cases/owned.yaml:20: "},
		{"a misspelt operation", ownCases, "operation: DELETE", "operation: delete", "cases/owned.yaml:30: its operation must be"},
	} {
		t.Run(c.name, func(t *testing.T) {
			scaffold(t)
			edit(t, c.file, c.old, c.updated)
			o := execute(t, "rule build --dir policy")
			assert.Equal(t, cli.ExitError, o.exit)
			assert.Contains(t, o.stderr, c.want)
		})
	}
}

func TestFailingTestsShowTheDifference(t *testing.T) {
	scaffold(t)
	edit(t, ownRule, `"no-owner"`, `"unowned"`)
	edit(t, ownRule, "_is_no_worse if request.is_delete", "_is_no_worse if request.is_delete\n\n_unused if {\n\trequest.is_audit\n}")
	o := execute(t, "rule test --dir policy")
	assert.Equal(t, cli.ExitFindings, o.exit)
	for _, want := range []string{
		"cases/owned.yaml:13: creating a pool without one\n        - expected NodePool", `{"cause":"no-owner"}`, `{"cause":"unowned"}`,
		"rule_test.rego:6: test_an_empty_label_is_no_owner", `["unowned"]`, "not reached: 34-35", "5 passed, 4 failed",
	} {
		assert.Contains(t, o.stdout, want)
	}
	assert.Contains(t, o.stderr, "out of date")

	var suites junit.Testsuites
	require.NoError(t, xml.Unmarshal([]byte(execute(t, "rule test --dir policy -o junit").stdout), &suites))
	assert.Equal(t, []int{9, 4}, []int{suites.Tests, suites.Failures})
}

func TestARuleThatCannotFirePassesNoTest(t *testing.T) {
	for name, c := range map[string]struct{ file, old, updated, want string }{
		"a match of another kind":         {ownConstraint, "[NodePool]", "[Nodepool]", "- expected NodePool"},
		"an exemption that is not needed": {ownCases, "given: *no-owner\n    parameters", "parameters", "passes only because of an entry"},
	} {
		t.Run(name, func(t *testing.T) {
			scaffold(t)
			edit(t, c.file, c.old, c.updated)
			o := execute(t, "rule test --dir policy")
			assert.Equal(t, cli.ExitFindings, o.exit)
			assert.Contains(t, o.stdout, c.want)
		})
	}
}

func TestOwnLibrariesAreBuiltInAndTested(t *testing.T) {
	scaffold(t)
	folder{
		"policy/rego/lib/team.rego":      "package lib.team\n\nimport data.lib.request\n\nis_leaving if request.is_delete\n",
		"policy/rego/lib/team_test.rego": "package lib.team_test\n\nimport data.lib.team\n\ntest_staying if not team.is_leaving\n",
	}.write(t)
	edit(t, ownRule, "if request.is_delete", "if team.is_leaving")
	edit(t, ownRule, "import data.lib.request\n", "import data.lib.request\nimport data.lib.team\n")
	assert.Contains(t, succeed(t, "rule test --dir policy"), "ok    lib: 1 passed, 0 failed\n      policy/rego/lib/team.rego: 100%")

	folder{"policy/rego/lib/node.rego": "package lib.node\n"}.write(t)
	assert.Contains(t, execute(t, "rule build --dir policy").stderr, "yurtgate has a library named node")
}

func TestWhatARuleLooksUpGetsASyncSet(t *testing.T) {
	scaffold(t)
	const syncs = "#   syncs: [{group: example.com, version: v1, kind: Site}, {group: example.com, version: v2, kind: Site}]\n"
	edit(t, ownRule, "#   severity", syncs+"#   severity")
	require.Equal(t, cli.ExitOK, execute(t, "rule build --dir policy").exit)
	for file, want := range map[string]string{
		"owned.syncset.yaml": `- {group: "example.com", version: "v2", kind: "Site"}`,
		"owned.yaml":         `[[{"groups":["example.com"],"versions":["v1","v2"],"kinds":["Site"]}]]`,
		"Kustomization":      "owned.syncset.yaml",
	} {
		text, err := os.ReadFile("policy/templates/" + file)
		require.NoError(t, err)
		assert.Contains(t, string(text), want)
	}
}

func TestBuildTouchesOnlyWhatItWrote(t *testing.T) {
	scaffold(t)
	folder{"policy/templates/by-hand.yaml": "mine", "policy/docs/rules/notes.md": "mine"}.write(t)
	edit(t, ownCases, "name: an exempt pool", "name: a closing site")
	edit(t, "policy/templates/owned.yaml", "names no owner", "is fine")
	o := execute(t, "rule build --dir policy --check")
	assert.Equal(t, cli.ExitFindings, o.exit)
	for _, want := range []string{
		"changed policy/templates/owned.yaml", "missing policy/test/suites/owned/constraints/a-closing-site",
		"extra policy/test/suites/owned/constraints/an-exempt-pool",
	} {
		assert.Contains(t, o.stdout, want)
	}
	succeed(t, "rule build --dir policy")
	succeed(t, "rule build --dir policy --check")
	assert.FileExists(t, "policy/templates/by-hand.yaml")
	assert.FileExists(t, "policy/docs/rules/notes.md")

	folder{"policy/templates/Kustomization": "# Generated from rego/ by `make generate`. Do not edit.\n"}.write(t)
	assert.Contains(t, execute(t, "rule build --dir policy").stderr, "policy/templates/Kustomization was not written by this command")
	assert.Contains(t, execute(t, "rule new owned --dir policy").stderr, "exists already")
}

func TestNewRefusesAnIDThatWouldNotWork(t *testing.T) {
	folder{}.enter(t)
	for _, id := range []string{"../up", "Pool_Size", "lib", "pool-spec", strings.Repeat("a", 60)} {
		assert.Equal(t, cli.ExitError, execute(t, "rule new "+id).exit, id)
	}
	assert.NoDirExists(t, "rego")
	assert.Contains(t, execute(t, "rule test").stderr, "holds no rule")
}

func TestACheckoutOnWindowsBuildsTheSame(t *testing.T) {
	scaffold(t)
	require.NoError(t, filepath.WalkDir("policy", func(name string, entry fs.DirEntry, err error) error {
		if text, unread := os.ReadFile(name); unread == nil && !entry.IsDir() {
			folder{name: "\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n")}.write(t)
		}
		return err
	}))
	succeed(t, "rule build --dir policy --check")
	succeed(t, "rule test --dir policy")
}

func TestNothingInAProjectIsPassedOver(t *testing.T) {
	const failing = "\n\ntest_no if false\n"
	for name, c := range map[string]struct{ file, added, want string }{
		"a second document":   {ownCases, "---\ncases: [{name: lost}]\n", "what follows `---` would not be read"},
		"a second constraint": {ownCases, "constraint: {kind: Other}\n", "remove `constraint`"},
		"a library's test":    {"policy/rego/lib/y_test.rego", "package lib.y_test" + failing, "9 passed, 1 failed"},
		"a test at the top":   {"policy/rego/b_test.rego", "package b_test" + failing, "b_test.rego: it would not be read here"},
		"a test further down": {"policy/rego/owned/tests/b_test.rego", "package b_test" + failing, "b_test.rego: it would not be read here"},
	} {
		t.Run(name, func(t *testing.T) {
			scaffold(t)
			text, _ := os.ReadFile(c.file) // Most are new.
			folder{c.file: string(text) + c.added}.write(t)
			ended := execute(t, "rule test --dir policy")
			assert.NotEqual(t, cli.ExitOK, ended.exit)
			assert.Contains(t, ended.stdout+ended.stderr, c.want)
		})
	}
}

func TestEveryConstraintIsDeployed(t *testing.T) {
	scaffold(t)
	folder{"policy/constraints/second.yaml": constraint("CustomOwned", "second", "enforcementAction: warn")}.write(t)
	succeed(t, "rule build --dir policy")
	listed, err := os.ReadFile("policy/constraints/Kustomization")
	require.NoError(t, err)
	assert.Contains(t, string(listed), "  - owned.yaml\n  - second.yaml\n")

	folder{"policy/constraints/kustomization.yaml": "resources: []"}.write(t)
	assert.Contains(t, execute(t, "rule build --dir policy").stderr, "kustomization.yaml would stand beside")
}

func TestPolicyThatHasNoEffectIsNamed(t *testing.T) {
	scaffold(t)
	folder{
		"c.yaml":    pool("a"),
		"site.yaml": constraint("YurtgateNodePoolFixed", "node-pool-fixed", onNodes+"parameters: {poolLabel: site}"),
		"role.yaml": constraint("YurtgateNodeRole", "node-role", onNodes+"parameters: {}"),
	}.write(t)
	assert.Contains(t, execute(t, "audit -f c.yaml --policy policy").stdout, "NodePool a")
	assert.Regexp(t, "ConstraintTemplate customowned.*a constraint", succeed(t, "audit -f c.yaml --policy policy/templates"))
	assert.Regexp(t, "node-role.*poolLabel: site", succeed(t, "audit -f c.yaml --policy site.yaml --policy role.yaml"))

	folder{
		"policy/kustomization.yaml": "resources: [site.yaml]", "policy/site.yaml": constraint("YurtgateNodeRole", "node-role", onNodes),
	}.write(t)
	printed := succeed(t, "audit -f c.yaml --policy policy")
	assert.NotContains(t, printed, "NodePool a", "the overlay does not deploy the rule")
	assert.Contains(t, printed, "the policy in policy/constraints")
}
