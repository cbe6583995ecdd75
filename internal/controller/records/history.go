package records

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/controller/fleet"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

// history shares a membership.History between the workers and the node events.
// It reads the records once; from then on it is what repairs them.
type history struct {
	live  client.Reader
	fleet *fleet.View

	mutex  sync.Mutex
	known  *membership.History
	loaded bool
}

func newHistory(live client.Reader, view *fleet.View) *history {
	return &history{live: live, fleet: view, known: membership.NewHistory()}
}

// load must succeed before any record is written. It asks the API server,
// since the cache may lack the last leader's last writes.
func (h *history) load(ctx context.Context) error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.loaded {
		return nil
	}
	var records v1alpha1.NodePoolMembershipList
	if err := h.live.List(ctx, &records); err != nil {
		return fmt.Errorf("read the earlier records: %w", err)
	}
	var failed error
	for i := range records.Items {
		h.known.Learn(&records.Items[i], func(name, uid string) bool {
			node, err := h.fleet.Node(ctx, name)
			failed = errors.Join(failed, err)
			return node != nil && string(node.UID) == uid
		})
	}
	h.loaded = failed == nil
	return failed
}

func (h *history) change(was, is membership.Node) []string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.known.Change(was, is)
}

func (h *history) record(pool string, facts v1alpha1.PoolFacts, members []membership.Node) v1alpha1.NodePoolMembership {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return membership.Record(pool, facts, members, h.known)
}

func (h *history) remains(pool string) (v1alpha1.NodePoolMembership, bool) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return membership.Remains(pool, h.known)
}
