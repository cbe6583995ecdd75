//go:build linux

package cluster_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// measureHeartbeats takes turns with and without our webhooks, since the difference is smaller than the machine's drift.
func (s site) measureHeartbeats(b *testing.B) {
	b.Helper()
	const turns = 10
	node := s.fleet.Node(0)
	kubelet, err := s.Kubelet(node.Name)
	require.NoError(b, err)
	clock := time.Now().UTC()
	turn := func() []time.Duration {
		// The API server takes a moment to load a webhook configuration.
		time.Sleep(500 * time.Millisecond)
		return timeEach(requestsPerFigure/turns*2, func(int) {
			clock = clock.Add(time.Second)
			patch := fmt.Appendf(nil, `{"status":{"conditions":[{"type":"Ready","lastHeartbeatTime":%q}]}}`, clock.Format(time.RFC3339))
			require.NoError(b, kubelet.Status().Patch(b.Context(), node, client.RawPatch(types.StrategicMergePatchType, patch)))
		})
	}
	var ours admissionv1.ValidatingWebhookConfiguration
	require.NoError(b, s.Client.Get(b.Context(), client.ObjectKey{Name: names.Webhooks}, &ours))

	var with, without []time.Duration
	calls, writes := s.webhookCalls(b, ourWebhooks), s.recordWrites(b)
	for range turns {
		require.NoError(b, s.Client.Delete(b.Context(), &ours))
		without = append(without, turn()...)
		ours.ResourceVersion = ""
		require.NoError(b, s.Client.Create(b.Context(), &ours))
		with = append(with, turn()...)
	}
	calls, writes = s.webhookCalls(b, ourWebhooks)-calls, s.recordWrites(b)-writes

	b.Run("heartbeat/no-webhook", func(b *testing.B) { reportLatencies(b, without) })
	b.Run("heartbeat/yurtgate", func(b *testing.B) {
		reportLatencies(b, with)
		b.ReportMetric(calls, "webhook-calls")
		b.ReportMetric(writes, "record-writes")
	})
}
