// Package metrics defines what yurtgate-sync exports beyond controller-runtime's own series.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var factory = promauto.With(metrics.Registry)

// The series. Only the leader sets the gauges.
var (
	Writes = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "yurtgate_writes_total", Help: "Writes that the API server accepted, by job.",
	}, []string{"controller"})
	WatchErrors = factory.NewCounter(prometheus.CounterOpts{
		Name: "yurtgate_watch_errors_total", Help: "Lists and watches that failed. Records may be stale while this rises.",
	})

	PoolNodes       = gauge("yurtgate_pool_nodes", "Nodes in the pool.", "pool")
	PoolMovedNodes  = gauge("yurtgate_pool_moved_nodes", "Members whose Node object has been in another pool.", "pool")
	PoolTerminating = gauge("yurtgate_pool_terminating", "1 while the pool is being deleted.", "pool")
	PoolCountOnly   = gauge("yurtgate_pool_count_only", "1 if the pool is too large for its record to list.", "pool")
	PoolOrphans     = gauge("yurtgate_pool_orphaned_nodes", "Nodes that name a pool which does not exist.", "pool")

	NodeWaiting    = gauge("yurtgate_node_attributes_waiting", "1 while OpenYurt has yet to take or drop a recorded key.", "node")
	NodeUnreadable = gauge("yurtgate_node_attributes_unreadable", "1 while a bookkeeping annotation cannot be read.", "node")
)

// Flag exports 1 while on, and no series otherwise.
func Flag(gauge *prometheus.GaugeVec, name string, on bool) {
	if on {
		gauge.WithLabelValues(name).Set(1)
	} else {
		gauge.DeleteLabelValues(name)
	}
}

var gauges []*prometheus.GaugeVec

// ResetGauges drops their series. Jobs that start afresh never hear of the objects that went meanwhile.
func ResetGauges() {
	for _, gauge := range gauges {
		gauge.Reset()
	}
}

func gauge(name, help, label string) *prometheus.GaugeVec {
	vector := factory.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, []string{label})
	gauges = append(gauges, vector)
	return vector
}
