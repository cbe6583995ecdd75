//go:build linux

// Package cluster_test measures the pack on a real API server and Gatekeeper, beside the obvious alternatives.
package cluster_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/test/fleet"
)

const (
	joins        = 1000
	joinInterval = 25 * time.Millisecond
	// Asking Gatekeeper costs as much as a join, so only some joins are timed.
	timeEveryNthJoin = 5
	askEvery         = 50 * time.Millisecond
)

// BenchmarkCluster measures what depends on the size of the fleet.
func BenchmarkCluster(b *testing.B) {
	s := newSite(b, fleet.Fleet{Nodes: 5000, Pools: 500})
	stopIntercepting := s.interceptDeletions(b)
	remove := s.with(b, "testdata/scan.yaml")
	s.restartGatekeeper(b)
	s.measureDeletion(b, "pool-deletion/nodes-synced")
	reportPeakMemory(b, "gatekeeper-memory/nodes-synced", s.Gatekeeper.PID())
	remove()
	stopIntercepting()

	s.Gatekeeper.Stop()
	require.NoError(b, s.Gatekeeper.Start(b.Context()))
	reportPeakMemory(b, "gatekeeper-memory/idle", s.Gatekeeper.PID())
	for _, form := range []string{perRuleForm, compactForm} {
		s.install(b, form)
		s.restartGatekeeper(b)
		s.measureDeletion(b, "pool-deletion/"+form)
		reportPeakMemory(b, "gatekeeper-memory/"+form, s.Gatekeeper.PID())
		reportPeakMemory(b, "controller-memory/"+form, s.Controller.Replicas()[0].PID)
		// The next figure is a new process's.
		require.NoError(b, s.Controller.Stop(b.Context()))
		require.NoError(b, s.Controller.Start(b.Context()))
	}
	s.measureHeartbeats(b)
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

func (s site) measureDeletion(b *testing.B, name string) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		reportLatencies(b, timeEach(requestsPerFigure, func(i int) {
			require.Equal(b, s.fleet.Nodes/s.fleet.Pools, s.knownMembers(b.Context(), i%s.fleet.Pools))
		}))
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
