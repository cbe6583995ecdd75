package cluster_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An alert on a series that does not exist never fires.
func TestTheAlertsReadSeriesThatExist(t *testing.T) {
	t.Parallel()
	alerts, err := os.ReadFile("../../deploy/monitoring/alerts.yaml")
	require.NoError(t, err)
	// A gauge with no pool or node to speak of is not exported, so those are looked up where they are declared.
	declared, err := os.ReadFile("../../internal/controller/metrics/metrics.go")
	require.NoError(t, err)
	pool := create(t, poolOf("alerting", ""))
	create(t, nodeIn("alerting", "alerting"))
	awaitOccupied(t, pool, "1 node")
	exported, apiServer := controllerMetrics(t), apiServerMetrics(t)

	series := regexp.MustCompile(`\b(yurtgate|leader_election|controller_runtime|apiserver)_\w+`).FindAllString(string(alerts), -1)
	require.NotEmpty(t, series)
	for _, name := range series {
		if exported[name] == nil && apiServer[name] == nil {
			assert.Contains(t, string(declared), `"`+name+`"`)
		}
	}
	assert.Positive(t, exported.sum("leader_election_master_status", "yurtgate-sync"))
}
