//go:build linux

// Package cluster_test measures the pack on a real API server and Gatekeeper, beside the obvious alternatives.
package cluster_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/test/fleet"
)

const (
	requestsPerFigure = 600
	joins             = 1000
	joinInterval      = 25 * time.Millisecond
	// Asking Gatekeeper costs as much as a join, so only some joins are timed.
	timeEveryNthJoin = 5
	askEvery         = 50 * time.Millisecond
)

func BenchmarkCluster(b *testing.B) {
	s := newSite(b, fleet.Fleet{Nodes: 5000, Pools: 500})
	stopIntercepting := s.interceptDeletions(b)

	remove := s.with(b, "testdata/trivial.yaml")
	eventually(b, func(c *assert.CollectT) {
		assert.ErrorContains(c, s.Client.Patch(b.Context(), s.fleet.Node(0), labelPatch("forbidden", "x"), client.DryRunAll), "forbidden label")
	})
	s.measureUpdate(b, "node-update/one-trivial-template")
	s.measure(b, "pool-deletion/one-trivial-template", func(b *testing.B, i int) {
		require.ErrorContains(b, s.Client.Delete(b.Context(), s.fleet.Pool(i%s.fleet.Pools), client.DryRunAll), "no deletions")
	})
	remove()

	remove = s.with(b, "testdata/scan.yaml")
	s.restartGatekeeper(b)
	s.measureDeletion(b, "pool-deletion/nodes-synced")
	reportPeakMemory(b, "gatekeeper-memory/nodes-synced", s.Gatekeeper.PID())
	remove()
	stopIntercepting()

	s.Gatekeeper.Stop()
	require.NoError(b, s.Gatekeeper.Start(b.Context()))
	reportPeakMemory(b, "gatekeeper-memory/idle", s.Gatekeeper.PID())
	require.NoError(b, s.Install(b.Context(), install.Options{Enforcement: install.Deny}))
	eventually(b, func(c *assert.CollectT) {
		records := s.records(c)
		assert.Len(c, slices.DeleteFunc(records, func(r v1alpha1.NodePoolMembership) bool { return !r.Spec.Guarded }), s.fleet.Pools)
	})
	s.restartGatekeeper(b)
	s.measureDeletion(b, "pool-deletion/yurtgate")
	reportPeakMemory(b, "gatekeeper-memory/yurtgate", s.Gatekeeper.PID())
	s.measureHeartbeats(b)
	s.measureUpdate(b, "node-update/yurtgate")
	reportPeakMemory(b, "controller-memory", s.Controller.Replicas()[0].PID)
	s.measureJoins(b, "joins/into-500-pools", s.fleet.Nodes, s.fleet.Pools)
	s.measureJoins(b, "joins/into-one-pool", s.fleet.Nodes+joins, 1)
}

func labelPatch(key, value string) client.Patch {
	return client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"labels":{%q:%q}}}`, key, value))
}

func (s site) records(t require.TestingT) []v1alpha1.NodePoolMembership {
	var records v1alpha1.NodePoolMembershipList
	if err := s.Client.List(context.Background(), &records); err != nil && !meta.IsNoMatchError(err) {
		require.NoError(t, err)
	}
	return records.Items
}

// recordWrites grows by one with every write to a record.
func (s site) recordWrites(b *testing.B) (writes float64) {
	b.Helper()
	for _, record := range s.records(b) {
		writes += float64(record.Generation)
	}
	return writes
}

func reportLatencies(b *testing.B, latencies []time.Duration) {
	b.Helper()
	slices.Sort(latencies)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(latencies[len(latencies)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(latencies[len(latencies)*99/100].Seconds()*1000, "p99-ms")
}

// measure sends a fixed number of requests, one at a time. A median shrugs off the API server's own pauses.
func (s site) measure(b *testing.B, name string, request func(b *testing.B, i int)) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		reportLatencies(b, timeEach(requestsPerFigure, func(i int) { request(b, i) }))
	})
}

func timeEach(count int, request func(i int)) []time.Duration {
	latencies := make([]time.Duration, count)
	for i := range latencies {
		start := time.Now()
		request(i)
		latencies[i] = time.Since(start)
	}
	return latencies
}

func (s site) measureUpdate(b *testing.B, name string) {
	b.Helper()
	node := s.fleet.Node(1)
	s.measure(b, name, func(b *testing.B, i int) {
		require.NoError(b, s.Client.Patch(b.Context(), node, labelPatch("example.com/build", fmt.Sprint(i))))
	})
}

func (s site) measureDeletion(b *testing.B, name string) {
	b.Helper()
	s.measure(b, name, func(b *testing.B, i int) {
		require.Equal(b, s.fleet.Nodes/s.fleet.Pools, s.knownMembers(b.Context(), i%s.fleet.Pools))
	})
}

// measureJoins times how long after its registration a node counts in Gatekeeper's verdicts.
func (s site) measureJoins(b *testing.B, name string, first, pools int) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		members := make([]int, s.fleet.Pools)
		for i, record := range s.records(b) {
			members[i] = record.Spec.Count
		}
		before, latencies := s.recordWrites(b), make([]time.Duration, joins/timeEveryNthJoin)
		var asking sync.WaitGroup
		pace, start := time.NewTicker(joinInterval), time.Now()
		defer pace.Stop()
		for i := range joins {
			<-pace.C
			pool := (first + i) % pools
			require.NoError(b, s.Client.Create(b.Context(), fleet.Fleet{Pools: pools}.Node(first+i)))
			members[pool]++
			if joined, want := time.Now(), members[pool]; i%timeEveryNthJoin == 0 {
				asking.Go(func() {
					assert.Eventually(b, func() bool { return s.knownMembers(b.Context(), pool) >= want }, time.Minute, askEvery)
					latencies[i/timeEveryNthJoin] = time.Since(joined)
				})
			}
		}
		b.ReportMetric(joins/time.Since(start).Seconds(), "joins/s")
		asking.Wait()
		eventually(b, func(c *assert.CollectT) {
			for i, record := range s.records(c) {
				require.Equal(c, members[i], record.Spec.Count)
			}
		})
		reportLatencies(b, latencies)
		b.ReportMetric(s.recordWrites(b)-before, "record-writes")
	})
}
