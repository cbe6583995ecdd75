package cli_test

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/report"
)

func ruleNamed(r outcome.Report, name string) outcome.Rule {
	return r.Summary.Sources[0].Rule(outcome.RuleKey{Name: name})
}

func TestEachRuleSaysHowFarItGot(t *testing.T) {
	scoped := func(point string) string {
		return onNodes + "enforcementAction: scoped, scopedEnforcementActions: [{action: warn, enforcementPoints: [{name: " +
			point + ".gatekeeper.sh}]}]"
	}
	rego := func(body, spec string) string { return userTemplate("", body) + constraint("Mine", "mine", spec) }
	cel := func(source string) string {
		return fmt.Sprintf(
			`{apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate, metadata: {name: mine}, spec: {crd: {spec: {names: {kind: Mine}}},
  targets: [{target: admission.k8s.gatekeeper.sh, code: [{engine: K8sNativeValidation, source: {%s}}]}]}}
`, source) + constraint("Mine", "mine", onNodes)
	}
	const cordoned = "input.review.object.spec.unschedulable"
	for name, tc := range map[string]struct {
		policy  string
		status  outcome.RuleStatus
		matched int
	}{
		"a plain rule":        {rego(cordoned, onNodes), outcome.Checked, 2},
		"a narrowed one":      {rego(cordoned, "match: {name: n1}"), outcome.Checked, 1},
		"a misspelt kind":     {rego(cordoned, "match: {kinds: [{kinds: [nodes]}]}"), outcome.NothingMatched, 0},
		"lifted":              {rego(cordoned, "match: {name: break-glass}"), outcome.Lifted, 0},
		"scoped to gator":     {rego(cordoned, scoped("gator")), outcome.NotEvaluated, 0},
		"scoped to admission": {rego(cordoned, scoped("validation")), outcome.AdmissionOnly, 0},
		"needs an operation":  {rego(`input.review.operation == "CREATE"; `+cordoned, onNodes), outcome.AdmissionOnly, 2},
		"needs it in a function": {
			rego(`is_update(input.review); `+cordoned+` } is_update(r) { r.operation == "UPDATE"`, onNodes), outcome.AdmissionOnly, 2,
		},
		"needs the old object":  {rego(`input.review.oldObject.spec != input.review.object.spec`, onNodes), outcome.AdmissionOnly, 2},
		"gets the operation":    {rego(`object.get(input.review, "operation", "") == "DELETE"`, onNodes), outcome.AdmissionOnly, 2},
		"gets it by a path":     {rego(`object.get(input, ["review", "operation"], "") == "DELETE"`, onNodes), outcome.AdmissionOnly, 2},
		"needs a subresource":   {rego(`input.review.subResource == "status"`, onNodes), outcome.AdmissionOnly, 2},
		"CEL against deletions": {cel(`validations: [{expression: 'request.operation != "DELETE"'}]`), outcome.AdmissionOnly, 2},
		"only spares updates":   {rego(`not input.review.operation == "UPDATE"; `+cordoned, onNodes), outcome.Checked, 2},
		"CEL for creations": {
			cel(`validations: [{expression: 'request.operation != "CREATE" || has(object.spec)'}]`), outcome.AdmissionOnly, 2,
		},
		"CEL that spares them": {
			cel(`validations: [{expression: 'has(object.metadata) || request.operation == "UPDATE"'}]`), outcome.Checked, 2,
		},
		"without its look-ups": {
			userTemplate(needsConfigMaps, "data.inventory.namespace.a") + constraint("Mine", "mine", onNodes), outcome.NotEvaluated, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			const line = "audit -f c.yaml --policy p.yaml --no-defaults"
			folder{
				"c.yaml": orphaned, "p.yaml": tc.policy + constraint("YurtgatePoolSpec", "other", "match: {kinds: [{kinds: [NodePool]}]}"),
			}.enter(t)
			rule := ruleNamed(reportOf(t, line), "mine")
			assert.Equal(t, tc.status, rule.Status, rule.Reason)
			assert.Equal(t, tc.matched, rule.Matched)
			assert.Equal(t, strings.Contains(tc.policy, "match: {name"), rule.Match != nil)

			var suites junit.Testsuites
			require.NoError(t, xml.Unmarshal([]byte(execute(t, line+" -o junit").stdout), &suites))
			assert.Equal(t, tc.status == outcome.Checked, suites.Skipped == 0)
		})
	}
}

func TestAnAuditDoesNotClaimTheRulesForRequests(t *testing.T) {
	folder{"c.yaml": pool("a") + node("n1", "a")}.enter(t)
	var unchecked []string
	for _, rule := range reportOf(t, "audit -f c.yaml").Summary.Sources[0].UncheckedRules() {
		unchecked = append(unchecked, rule.Name+" "+string(rule.Status))
	}
	assert.Equal(t,
		[]string{"node-pool-terminating admission-only", "pool-api-version admission-only", "pool-fields-fixed admission-only"}, unchecked)
}

func TestWhyAFindingOfTheBaselineIsGone(t *testing.T) {
	exists := func(spec string) folder {
		return folder{"p.yaml": constraint("YurtgateNodePoolExists", "node-pool-exists", spec)}
	}
	for name, tc := range map[string]struct {
		files      folder
		args, want string
	}{
		"repaired": {folder{"f/c.yaml": orphaned + pool("gone")}, "", "fixed: the rule no longer objects"},
		"deleted":  {folder{"f/c.yaml": pool("a") + node("n1", "a")}, "", "fixed: the object is gone"},
		"lifted":   {exists("match: {name: break-glass}"), "--policy p.yaml", "unchecked: its rule is lifted"},
		"narrowed": {
			exists("match: {labelSelector: {matchLabels: {apps.openyurt.io/nodepool: a}}}"),
			"--policy p.yaml", "unchecked: its rule did not look at this object",
		},
		"only known": {folder{
			"f/c.yaml": pool("a") + node("n1", "a"), "s.yaml": node("n2", "gone"),
		}, "--state s.yaml", "unchecked: its rule did not look at this object"},
		"excluded a file": {folder{"f/d.yaml": pool("a") + node("n1", "a")}, "--exclude c.yaml", "unchecked: its file was skipped"},
	} {
		t.Run(name, func(t *testing.T) {
			folder{"f/c.yaml": orphaned}.enter(t)
			folder{"base.json": execute(t, "audit -f f -o json").stdout}.write(t)
			tc.files.write(t)
			r := reportOf(t, "audit -f f --baseline base.json "+tc.args)
			fates := slices.Concat(r.Fixed, r.Unchecked)
			require.Len(t, fates, 1)
			assert.Equal(t, tc.want, string(fates[0].Status)+": "+fates[0].Reason)
		})
	}
}

func TestEveryFormatShowsALiftedRule(t *testing.T) {
	folder{"c.yaml": orphaned, "p.yaml": constraint("YurtgateNodePoolExists", "node-pool-exists", "match: {name: break-glass}")}.enter(t)
	for _, format := range report.Formats() {
		printed := strings.Join(strings.Fields(execute(t, "audit -f c.yaml --policy p.yaml -o "+format).stdout), " ")
		assert.Contains(t, printed, "break-glass has switched it off", format)
		assert.Contains(t, printed, "admission-only", format)
	}
}

func TestConstraintsOfOneNameStayTwoRules(t *testing.T) {
	const line = "audit -f c.yaml --no-defaults --policy a.yaml "
	folder{
		"c.yaml": orphaned, "a.yaml": constraint("YurtgateNodePoolExists", "same", onNodes),
		"b.yaml": userTemplate("", `input.review.name == "n2"`) + constraint("Mine", "same", onNodes),
	}.enter(t)
	for _, format := range []string{"table", "sarif", "junit", "markdown", "html", "openreports"} {
		printed := execute(t, line+"--policy b.yaml -o "+format).stdout
		assert.Contains(t, printed, "Mine/same", format)
		assert.Contains(t, printed, "YurtgateNodePoolExists/same", format)
	}
	folder{"base.json": execute(t, line+"--policy b.yaml -o json").stdout}.write(t)
	assert.Equal(t, &outcome.Comparison{Known: 1, Unchecked: 1}, reportOf(t, line+"--baseline base.json").Summary.Baseline)
}

func TestWhatWasNotReadOrNotKnownIsNotFixed(t *testing.T) {
	tainted := func(effect string) string { return poolIn("v1beta2", "a", "taints: [{key: k, effect: "+effect+"}]") }
	peek := userTemplate("", "data.inventory.cluster.v1.Namespace[_]") + constraint("Mine", "mine", "match: {kinds: [{kinds: [NodePool]}]}")
	folder{
		"f/a.yaml": pool("a") + node("n1", "a"), "f/b.yaml": node("n2", "gone"), "bad.yaml": tainted("Bogus"), "open.yaml": tainted(`"${E}"`),
		"peek.yaml": peek, "ns.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: x}}",
	}.enter(t)
	for before, now := range map[string]string{
		"-f f":        "-f f/a.yaml",
		"-f bad.yaml": "-f open.yaml",
		"-f f/a.yaml --policy peek.yaml --state ns.yaml": "-f f/a.yaml --policy peek.yaml",
	} {
		folder{"base.json": execute(t, "audit -o json "+before).stdout}.write(t)
		assert.Equal(t, &outcome.Comparison{Unchecked: 1}, reportOf(t, "audit --baseline base.json "+now).Summary.Baseline, before)
	}
	for _, format := range report.Formats() {
		assert.Contains(t, execute(t, "audit -f f --exclude b.yaml -o "+format).stdout, "skipped", format)
	}
}
