package cli_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate"
	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/report"
)

var legacyNode = nodeWith("n1", `openyurt.io/is-edge-worker: "true", apps.openyurt.io/nodepool: a, apps.openyurt.io/desired-nodepool: b`)

func TestEveryFormatGivesEachCauseItsWayOut(t *testing.T) {
	moved := strings.Replace(node("n2", "a"), "labels:", "annotations: {yurtgate.io/released-from: b}, labels:", 1)
	folder{"one.yaml": pool("a") + legacyNode, "both.yaml": pool("a") + legacyNode + moved}.enter(t)
	for _, format := range report.Formats() {
		// YAML folds long lines.
		printed := func(file string) string {
			return strings.Join(strings.Fields(execute(t, "audit -o "+format+" -f "+file).stdout), " ")
		}
		one, both := printed("one.yaml"), printed("both.yaml")
		for _, text := range []string{one, both} {
			assert.Contains(t, text, "Remove the legacy label.", format)
			assert.Contains(t, text, "kubectl label node/n1 apps.openyurt.io/desired-nodepool-", format)
		}
		assert.NotContains(t, one, "reset the host", format)
		assert.Contains(t, both, "If the move was approved, exempt the node from this rule", format)
	}
}

func TestACommandIsGivenOnlyWhereItIsSafe(t *testing.T) {
	own := strings.Replace(constraint("YurtgateNodePoolFixed", "node-pool-fixed", onNodes),
		"metadata: {", "metadata: {annotations: {yurtgate.io/way-out: Ask us.}, ", 1)
	folder{
		"a.yaml": pool("a"), "n.yaml": legacyNode, "own.yaml": own, "was.yaml": node("n1", "a"),
		"odd.yaml": strings.Replace(legacyNode, "name: n1", `name: "n1; reboot"`, 1), "root/kustomization.yaml": lists("../n.yaml"),
	}.enter(t)
	for line, wayOut := range map[string]string{
		"audit -f odd.yaml -f a.yaml":                 "Remove the legacy label.",
		"audit -f root -f a.yaml":                     "Remove the legacy label.",
		"check --before was.yaml --after n.yaml":      "Remove the legacy label.",
		"audit -f n.yaml -f a.yaml --policy own.yaml": "Ask us.",
	} {
		findings := reportOf(t, line).Findings
		require.Len(t, findings, 1, line)
		assert.Contains(t, findings[0].WayOut, wayOut, line)
		assert.Empty(t, findings[0].Command, line)
	}
}

func TestEveryCommandThatAWayOutNamesCanBeRun(t *testing.T) {
	p, err := pack.Load(pack.Options{})
	require.NoError(t, err)
	// What a way out must also say when it names a command.
	companions := map[string]string{"check": "--before OLD --after NEW", "node move": "--to POOL", "node convert": "`kubectl drain` first"}
	named := 0
	for kind, template := range p.Templates {
		var causes []policy.Cause
		require.NoError(t, json.Unmarshal([]byte(template.Annotations[policy.CausesAnnotation]), &causes))
		for _, cause := range append(causes, policy.Cause{WayOut: template.Annotations[policy.WayOutAnnotation]}) {
			for _, found := range regexp.MustCompile("`yurtgate ([^`]+)`").FindAllStringSubmatch(cause.WayOut, -1) {
				named++
				assert.Equal(t, cli.ExitOK, execute(t, found[1]+" --help").exit, "%s: %s", kind, found[0])
				for command, companion := range companions {
					if strings.HasPrefix(found[1], command) {
						assert.Contains(t, cause.WayOut, companion, kind)
					}
				}
			}
		}
	}
	assert.Positive(t, named)
}

func TestAnEdgeLabelNeedsTemplatesThatTakeIt(t *testing.T) {
	current, err := yurtgate.Files.ReadFile("templates/node-role.yaml")
	require.NoError(t, err)
	folder{"a.yaml": pool("a"), "earlier.yaml": strings.ReplaceAll(string(current), "edgeLabel", "other")}.enter(t)
	ended := execute(t, "audit -f a.yaml --policy earlier.yaml --edge-label example.com/edge")
	assert.Equal(t, cli.ExitError, ended.exit)
	assert.Contains(t, ended.stderr, "has no parameter edgeLabel: upgrade the templates")
}

func TestTheInterlockDeniesWhereItsPageSaysSo(t *testing.T) {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	const was = `{"apiVersion":"v1","kind":"Node","metadata":{"name":"n","labels":{"tier":"own"}}}`
	now := strings.Replace(was, `"labels"`,
		`"annotations":{"nodepool.openyurt.io/previous-attributes":"{\"labels\":{\"tier\":\"pool\"}}"},"labels"`, 1)
	folder{"a.yaml": pool("a"), "r.json": `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"1","name":"n",
		"kind":{"version":"v1","kind":"Node"},"operation":"UPDATE","oldObject":` + was + `,"object":` + now + `}}`}.enter(t)
	for flags, want := range map[string]int{
		"": cli.ExitFindings, " --policy " + root + "/deploy/overlays/deny": cli.ExitFindings, " --policy " + root + "/constraints": cli.ExitOK,
	} {
		ended := execute(t, "check --request r.json --state a.yaml"+flags)
		assert.Equal(t, want, ended.exit, "%s: %s", flags, ended.stderr)
		assert.Contains(t, ended.stdout, "is not on record yet", flags)
	}
}
