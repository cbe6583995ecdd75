package cluster_test

import (
	"bytes"
	"context"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
)

// patience is generous, since the machine may be loaded. A passing test never waits it out.
const patience = 2 * time.Minute

func eventually(t testing.TB, check func(c *assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, patience, 100*time.Millisecond)
}

// refusedBy requires a refusal that names the rule and contains the text.
func refusedBy(t require.TestingT, err error, rule, text string) {
	if h, ok := t.(interface{ Helper() }); ok {
		h.Helper()
	}
	require.ErrorContains(t, err, "["+rule+"] ")
	require.ErrorContains(t, err, text)
}

func tryDelete(object client.Object) error { return admin.Delete(background, object, client.DryRunAll) }

// awaitOccupied waits until Gatekeeper knows of the pool's nodes, given as its message counts them: "1 node".
func awaitOccupied(t testing.TB, pool client.Object, nodes string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) { refusedBy(c, tryDelete(pool), "pool-occupied", "it has "+nodes) })
}

// awaitDeletable waits until Gatekeeper knows that the pool is empty and guarded.
func awaitDeletable(t testing.TB, pool client.Object) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		require.NoError(c, tryDelete(pool))
	})
}

func awaitGone(t testing.TB, object client.Object) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) { assert.True(c, isGone(c, object), "%s still exists", object.GetName()) })
}

// constraintOf returns the handle of an installed rule's constraint.
func constraintOf(rule string) *unstructured.Unstructured {
	var constraint unstructured.Unstructured
	constraint.SetAPIVersion("constraints.gatekeeper.sh/v1beta1")
	constraint.SetKind(policy.KindOf(policy.KindPrefix, rule))
	constraint.SetName(rule)
	return &constraint
}

// awaitAuditFinding waits until Gatekeeper's own audit reports the text under the rule.
func awaitAuditFinding(t testing.TB, rule, text string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		if inCompactForm {
			assert.Regexp(c, `\[`+rule+`\] .*`+regexp.QuoteMeta(text), auditMessages(c, compact.Kind))
		} else {
			assert.Contains(c, auditMessages(c, constraintOf(rule).GetKind()), text)
		}
	})
}

func auditMessages(t require.TestingT, kind string) string {
	var constraints unstructured.UnstructuredList
	constraints.SetAPIVersion("constraints.gatekeeper.sh/v1beta1")
	constraints.SetKind(kind + "List")
	require.NoError(t, admin.List(background, &constraints))
	var messages []string
	for _, constraint := range constraints.Items {
		violations, _, _ := unstructured.NestedSlice(constraint.Object, "status", "violations")
		for _, violation := range violations {
			messages = append(messages, violation.(map[string]any)["message"].(string))
		}
	}
	return strings.Join(messages, "\n")
}

// stopGatekeeper stops it until the test ends, or starts it again.
func stopGatekeeper(t testing.TB) {
	cluster.Gatekeeper.Stop()
	t.Cleanup(func() { require.NoError(t, cluster.Gatekeeper.Start(background)) })
}

// stopController stops it until the test ends, or starts it again.
func stopController(t testing.TB) {
	t.Cleanup(func() { require.NoError(t, cluster.Controller.Start(background)) })
	require.NoError(t, cluster.Controller.Stop(background))
}

// reinstallAfter puts the usual install back when the test ends.
func reinstallAfter(t testing.TB) {
	t.Cleanup(func() { require.NoError(t, cluster.Install(background, usualInstall)) })
}

// exited is how a command ended.
type exited struct {
	code           int
	stdout, stderr string
}

// yurtgate runs the command line against the cluster.
func yurtgate(ctx context.Context, args ...string) exited {
	var stdout, stderr bytes.Buffer
	code := cli.Run(ctx, append(args, "--kubeconfig", cluster.Kubeconfig), strings.NewReader(""), &stdout, &stderr)
	return exited{code, stdout.String(), stderr.String()}
}

// kubectl runs it as the administrator, requires success, and returns what it printed.
func kubectl(t require.TestingT, stdin string, args ...string) string {
	printed, err := cluster.Kubectl(background, stdin, args...)
	require.NoError(t, err)
	return printed
}

// metricsOf parses Prometheus text.
type metricsOf map[string]*dto.MetricFamily

func controllerMetrics(t require.TestingT) metricsOf {
	replicas := cluster.Controller.Replicas()
	require.NotEmpty(t, replicas)
	families, err := scrape(replicas[0].Metrics)
	require.NoError(t, err)
	return families
}

func scrape(url string) (metricsOf, error) {
	response, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	return parser.TextToMetricFamilies(response.Body)
}

func apiServerMetrics(t require.TestingT) metricsOf {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(kubectl(t, "", "get", "--raw", "/metrics")))
	require.NoError(t, err)
	return families
}

// sum adds up the counters or gauges of a name that have a label of this value.
func (m metricsOf) sum(name, labelValue string) (total float64) {
	for _, metric := range m[name].GetMetric() {
		for _, label := range metric.GetLabel() {
			if label.GetValue() == labelValue {
				total += metric.GetCounter().GetValue() + metric.GetGauge().GetValue()
				break
			}
		}
	}
	return total
}
