package cluster_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

var (
	yurtManager      = flag.String("openyurt.manager", "", "The path of a real yurt-manager to run in place of the stand-ins")
	yurtManagerChart = flag.String("openyurt.chart", "", "The folder of its Helm chart")

	// pastOpenYurt makes kubectl the same user as admin.
	pastOpenYurt = []string{"--as=tester", "--as-group=system:masters", "--as-group=" + testcluster.PastOpenYurt}
)

func startOpenYurt() error {
	if *yurtManager == "" {
		return cluster.StartStandIn(background)
	}
	return cluster.StartYurtManager(background, *yurtManager, *yurtManagerChart,
		"--controllers=nodepool,yurtnodeconversion", "--node-servant-image=openyurt/node-servant:v1.7.0")
}

// With the real yurt-manager this shows that the expectations are OpenYurt's, and with the stand-in that it meets them.
func TestOpenYurtsWebhooksAnswer(t *testing.T) {
	t.Parallel()
	user := client.NewDryRunClient(cluster.Client)
	pool, hosted := poolOf("upstream", "type: Cloud"), poolOf("upstream-hosted", "hostNetwork: true")
	for _, p := range []*unstructured.Unstructured{pool, hosted} {
		require.NoError(t, cluster.Client.Create(background, p))
		t.Cleanup(func() { purge(t, p) })
	}
	member := nodeIn("upstream", "upstream")
	member.Labels[names.HostNetworkKey] = "true"
	create(t, member)
	orphan, poolless := create(t, nodeIn("upstream-gone", "upstream-orphan")), create(t, nodeIn("", "upstream-poolless"))
	createPool := func(spec string) func() error {
		return func() error { return user.Create(background, poolOf("upstream-new", spec)) }
	}
	patchOf := func(object client.Object, text string) func() error {
		return func() error { return patch(user, object, text) }
	}

	// Our rules refuse most of these too, so each text also shows that OpenYurt answers first.
	for text, requests := range map[string][]func() error{
		`"upstream-gone" not found`: {
			func() error { return user.Create(background, nodeIn("upstream-gone", "upstream-new")) },
			patchOf(poolless, setLabel(names.DesiredPoolLabel, "upstream-gone")),
			patchOf(orphan, `{spec: {unschedulable: true}}`),
		},
		"can only be added or removed":           {patchOf(member, setLabel(names.PoolLabel, "upstream-hosted"))},
		"hostnetwork can not be changed":         {patchOf(member, setLabel(names.HostNetworkKey, nil))},
		"is-edge-worker can only be modified by": {patchOf(member, setLabel(names.EdgeWorkerLabel, "false"))},
		"cannot remove nonempty pool":            {func() error { return user.Delete(background, pool) }},
		"invalid annotations":                    {createPool(`annotations: {"not a key": x}`)},
		"pool type should be Edge or Cloud":      {createPool("type: Fog"), patchOf(hosted, `spec: {type: null}`)},
		"not support hostNetwork":                {createPool("{type: Cloud, hostNetwork: true}")},
		"leaderElectionStrategy should be Random or Mark": {
			createPool("leaderElectionStrategy: vote"), patchOf(pool, `spec: {leaderElectionStrategy: null}`),
		},
		"pool type can't be changed":              {patchOf(pool, `spec: {type: Edge}`)},
		"pool hostNetwork can't be changed":       {patchOf(hosted, `spec: {hostNetwork: false}`)},
		"pool interConnectivity can't be changed": {patchOf(pool, `spec: {interConnectivity: true}`)},
	} {
		for _, send := range requests {
			eventually(t, func(c *assert.CollectT) { assert.ErrorContains(c, send(), text) })
		}
	}

	assert.NoError(t, patch(kubeletOf(t, member.Name), member, setLabel(names.EdgeWorkerLabel, "false"), client.DryRunAll))
	assert.NoError(t, patchStatus(user, member, setLabel(names.EdgeWorkerLabel, "false")), "it sees no status write")
	assert.NoError(t, user.Delete(background, orphan))
	refusedBy(t, patch(user, member, setLabel(names.PoolLabel, nil)), "node-pool-fixed", "cannot leave")

	legacy := nodeIn("", "upstream-legacy")
	legacy.Labels[names.DesiredPoolLabel] = hosted.GetName()
	require.NoError(t, user.Create(background, legacy))
	assert.Subset(t, legacy.Labels, map[string]string{names.PoolLabel: hosted.GetName(), names.HostNetworkKey: "true"})
	assert.Equal(t, "edge", hosted.GetLabels()[names.PoolTypeLabel])
	assert.YAMLEq(t, `{type: Edge, hostNetwork: true, leaderElectionStrategy: random, leaderReplicas: 1, poolScopeMetadata:
  [{group: "", version: v1, resource: services}, {group: discovery.k8s.io, version: v1, resource: endpointslices}]}`,
		kubectl(t, "", "get", "nodepool", hosted.GetName(), "-o", "jsonpath={.spec}"))
}
