package cluster_test

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"testing"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	runtimemetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/yurtgate/yurtgate/internal/controller/metrics"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/test/monitoring"
)

var (
	grouping = regexp.MustCompile(`\bby \(([^)]*)\)`)
	// Functions, ranges, numbers and operators are consumed, so that every other word is a series.
	selector  = regexp.MustCompile(`\w+ *\(|\[\w+\]|\bor\b|\bunless\b|\b[\d.]+|(\w+)(?:\{([^}]*)\})?`)
	matcher   = regexp.MustCompile(`(\w+)([=!~]+)("[^"]*")`)
	textLabel = regexp.MustCompile(`\{\{ ?(?:\$labels\.)?(\w+)`)
)

// A query of a series or a label that does not exist shows nothing, and never fires.
func TestEveryQueryReadsSeriesThatAreExported(t *testing.T) {
	queries, err := monitoring.Queries()
	require.NoError(t, err)
	require.NotEmpty(t, queries)
	provokeEverySeries(t)

	eventually(t, func(c *assert.CollectT) {
		exported, err := cluster.Gatekeeper.Series()
		require.NoError(c, err)
		exported = slices.Concat(exported, seriesOf(c, slices.Collect(maps.Values(apiServerMetrics(c))), "apiserver"), tooLargeAPool(c))
		for _, replica := range cluster.Controller.Replicas() {
			families, err := scrape(replica.Metrics)
			require.NoError(c, err)
			exported = append(exported, seriesOf(c, slices.Collect(maps.Values(families)), names.Controller)...)
		}
		for _, query := range queries {
			assertAnswerable(c, query, exported)
		}
	})
}

// provokeEverySeries brings about the troubles without which some series are absent.
func provokeEverySeries(t *testing.T) {
	t.Helper()
	pool := create(t, poolOf("alerting", claimAll))
	create(t, ownersNode("alerting", "alerting-waits"))
	create(t, nodeIn("alerting-gone", "alerting-orphan"))
	damaged := create(t, nodeIn("alerting", "alerting-damaged"))
	require.NoError(t, patch(asController, damaged, setAnnotation(names.OwnAttributes, "[")))

	stopGatekeeper(t)
	failsClosed(t, tryDelete(pool), "nodepools.yurtgate.io")
	require.NoError(t, cluster.Gatekeeper.Start(background))
	awaitOccupied(t, pool, "2 nodes")
	eventually(t, func(c *assert.CollectT) { assert.Contains(c, get(c, pool).GetFinalizers(), names.Finalizer) })
	require.NoError(t, asController.Delete(background, pool))
}

// tooLargeAPool sets the controller's gauge in this process, since such a pool takes thousands of nodes.
func tooLargeAPool(t require.TestingT) []model.Metric {
	metrics.Flag(metrics.PoolCountOnly, "large", true)
	defer metrics.Flag(metrics.PoolCountOnly, "large", false)
	families, err := runtimemetrics.Registry.Gather()
	require.NoError(t, err)
	return slices.DeleteFunc(seriesOf(t, families, names.Controller), func(series model.Metric) bool { return series["pool"] != "large" })
}

func seriesOf(t require.TestingT, families []*dto.MetricFamily, job model.LabelValue) (series []model.Metric) {
	samples, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, families...)
	require.NoError(t, err)
	for _, sample := range samples {
		sample.Metric[model.JobLabel] = job
		series = append(series, sample.Metric)
	}
	return series
}

// assertAnswerable wants for each selector a series that it selects, with every label that the query groups by or shows.
func assertAnswerable(t require.TestingT, query monitoring.Query, exported []model.Metric) {
	wanted := map[string]string{}
	for _, found := range slices.Concat(grouping.FindAllStringSubmatch(query.Expr, -1), textLabel.FindAllStringSubmatch(query.Text, -1)) {
		for _, label := range regexp.MustCompile(`\w+`).FindAllString(found[1], -1) {
			wanted[label] = ".+"
		}
	}
	selectors := slices.DeleteFunc(selector.FindAllStringSubmatch(grouping.ReplaceAllString(query.Expr, ""), -1),
		func(found []string) bool { return found[1] == "" })
	assert.NotEmpty(t, selectors, query.Name)
	for _, found := range selectors {
		patterns := maps.Clone(wanted)
		for _, match := range matcher.FindAllStringSubmatch(found[2], -1) {
			require.Contains(t, []string{"=", "=~"}, match[2], "this test knows no other matchers")
			value, err := strconv.Unquote(match[3])
			require.NoError(t, err)
			if patterns[match[1]] = value; match[2] == "=" {
				patterns[match[1]] = regexp.QuoteMeta(value)
			}
		}
		selected := slices.DeleteFunc(slices.Clone(exported),
			func(series model.Metric) bool { return string(series[model.MetricNameLabel]) != found[1] })
		for label, pattern := range patterns {
			whole := regexp.MustCompile("^(?:" + pattern + ")$")
			selected = slices.DeleteFunc(selected, func(series model.Metric) bool {
				return !whole.MatchString(string(series[model.LabelName(label)]))
			})
		}
		assert.NotEmpty(t, selected, "%s: nothing exports %s with the labels %v", query.Name, found[1], patterns)
	}
}

func TestOrphanedNodesAreCounted(t *testing.T) {
	awaitOrphans := func(want float64) {
		eventually(t, func(c *assert.CollectT) {
			assert.InDelta(c, want, controllerMetrics(c).sum("yurtgate_pool_orphaned_nodes", "late"), 0)
		})
	}
	first := create(t, nodeIn("late", "late-1"))
	create(t, nodeIn("late", "late-2"))
	awaitOrphans(2)
	purge(t, first)
	awaitOrphans(1)
	create(t, poolOf("late", ""))
	awaitOrphans(0)
}
