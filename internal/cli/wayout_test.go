package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
		assert.Contains(t, both, "Only a new Node object can be in another pool.", format)
	}
}

func TestACommandIsGivenOnlyWhereItIsSafe(t *testing.T) {
	own := strings.Replace(constraint("YurtgateNodePoolFixed", "node-pool-fixed", onNodes), "metadata: {", "metadata: {annotations: {yurtgate.io/way-out: Ask us.}, ", 1)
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
