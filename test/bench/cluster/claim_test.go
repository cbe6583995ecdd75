//go:build linux

package cluster_test

import (
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/test/poolcontroller"
)

// claimedLabels are taken over one to a round.
var claimedLabels = []string{"example.com/tier", "example.com/rack", "example.com/owner"}

// compareClaims times how long a pool takes to put its value over one that all its nodes have. The first contender is the baseline.
func compareClaims(b *testing.B, contenders []contender) {
	b.Helper()
	took, calls := make([][]time.Duration, len(contenders)), make([]float64, len(contenders))
	for n, c := range contenders {
		c.labelNodes(b)
		c.runOpenYurt(b)
		// A key that no node has shows that the stand-in runs, and that it has done its first pass.
		c.claim(b, "example.com/site")
		calls[n] = -c.webhookCalls(b, anyWebhook)
	}
	for _, label := range claimedLabels {
		for n, c := range contenders {
			took[n] = append(took[n], c.claim(b, label))
		}
	}
	for n, c := range contenders {
		b.Run(c.name, func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(took[n]).Seconds(), "median-s")
			b.ReportMetric(float64(median(took[n]))/float64(median(took[0])), "times-baseline")
			b.ReportMetric((calls[n]+c.webhookCalls(b, anyWebhook))/float64(len(claimedLabels)*c.fleet.Nodes), "webhook-calls/node")
		})
	}
}

func (s site) labelNodes(b *testing.B) {
	b.Helper()
	own := map[string]string{}
	for _, label := range claimedLabels {
		own[label] = "own"
	}
	for i := range s.fleet.Nodes {
		node := s.fleet.Node(i)
		patch := client.MergeFrom(node.DeepCopy())
		maps.Copy(node.Labels, own)
		require.NoError(b, s.Client.Patch(b.Context(), node, patch))
	}
}

// runOpenYurt runs the stand-in for its pool controller until the benchmark ends.
func (s site) runOpenYurt(b *testing.B) {
	b.Helper()
	config, err := s.ConfigFor(poolcontroller.User, "system:masters")
	require.NoError(b, err)
	ended := make(chan error)
	go func() { ended <- poolcontroller.Run(b.Context(), config, time.Second) }()
	b.Cleanup(func() { assert.NoError(b, <-ended) })
}

// claim adds a label to the only pool, and returns when every node has the pool's value.
func (s site) claim(b *testing.B, label string) time.Duration {
	b.Helper()
	start := time.Now()
	require.NoError(b, s.Client.Patch(b.Context(), s.fleet.Pool(0),
		client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"labels":{%q:"pool"}}}`, label))))
	// The API server may end a watch at any time. Metadata from its cache is cheap to ask for.
	require.EventuallyWithT(b, func(c *assert.CollectT) {
		nodes := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "NodeList"}}
		require.NoError(c, s.Client.List(b.Context(), nodes, client.MatchingLabels{label: "pool"},
			&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}}))
		assert.Len(c, nodes.Items, s.fleet.Nodes)
	}, patience, 2*askEvery)
	return time.Since(start)
}
