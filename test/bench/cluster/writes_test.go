//go:build linux

package cluster_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/test/fleet"
)

// contender is a site with one kind of policy.
type contender struct {
	site
	name string
}

// BenchmarkWrites keeps one cluster for each policy, so that they can take turns and the machine's drift hits all alike.
func BenchmarkWrites(b *testing.B) {
	start := func(name string) contender { return contender{newSite(b, fleet.Fleet{Nodes: 300, Pools: 1}), name} }
	bare, trivial, perRule, compact := start("no-constraint"), start("one-trivial-template"), start(perRuleForm), start(compactForm)
	trivial.interceptDeletions(b)
	trivial.with(b, "testdata/trivial.yaml")
	eventually(b, func(c *assert.CollectT) {
		assert.ErrorContains(c,
			trivial.Client.Patch(b.Context(), trivial.fleet.Node(0), labelPatch("forbidden", "x"), client.DryRunAll), "forbidden label")
	})
	for _, c := range []contender{perRule, compact} {
		c.install(b, c.name)
		c.awaitMembersKnown(b)
	}

	compare(b, "pod-create", []contender{bare, trivial, perRule, compact}, func(b *testing.B, s site, i int) {
		require.NoError(b, s.Client.Create(b.Context(), pod(i)))
	})
	node := bare.fleet.Node(1)
	compare(b, "node-update", []contender{trivial, perRule, compact}, func(b *testing.B, s site, i int) {
		require.NoError(b, s.Client.Patch(b.Context(), node, labelPatch("example.com/build", fmt.Sprint(i))))
	})
	compare(b, "pool-deletion", []contender{trivial, perRule, compact}, func(b *testing.B, s site, _ int) {
		require.ErrorContains(b, s.Client.Delete(b.Context(), s.fleet.Pool(0), client.DryRunAll), "denied the request")
	})
	b.Run("claim", func(b *testing.B) { compareClaims(b, []contender{bare, perRule, compact}) })
}

// compare sends the same requests to each contender, in short turns. The first contender is the baseline.
func compare(b *testing.B, name string, contenders []contender, request func(b *testing.B, s site, i int)) {
	b.Helper()
	const perTurn = 20
	b.Run(name, func(b *testing.B) {
		latencies, cpu := make([][]time.Duration, len(contenders)), make([]time.Duration, len(contenders))
		for sent := 0; sent < requestsPerFigure; sent += perTurn {
			for n, c := range contenders {
				before := cpuTime(b, c.Gatekeeper.PID())
				latencies[n] = append(latencies[n], timeEach(perTurn, func(i int) { request(b, c.site, sent+i) })...)
				cpu[n] += cpuTime(b, c.Gatekeeper.PID()) - before
			}
		}
		for n, c := range contenders {
			b.Run(c.name, func(b *testing.B) {
				reportLatencies(b, latencies[n])
				b.ReportMetric(float64(median(latencies[n]))/float64(median(latencies[0])), "times-baseline")
				b.ReportMetric(cpu[n].Seconds()*1000/requestsPerFigure, "gatekeeper-cpu-ms")
			})
		}
	})
}

func pod(i int) *corev1.Pod {
	room := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("128Mi")}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: fmt.Sprint("till-", i), Labels: map[string]string{"app": "till"}},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Name: "till", Image: "images.example.com/retail/till:2.4.1",
			Env:       []corev1.EnvVar{{Name: "CURRENCY", Value: "EUR"}, {Name: "LOG_LEVEL", Value: "info"}},
			Ports:     []corev1.ContainerPort{{Name: "http", ContainerPort: 8080}},
			Resources: corev1.ResourceRequirements{Requests: room, Limits: room},
		}}},
	}
}
