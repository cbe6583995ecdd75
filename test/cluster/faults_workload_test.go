package cluster_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

const (
	workloadPools = 4
	workloadNodes = 10
	// requestLimit keeps the workload moving while the API server hangs.
	requestLimit = 4 * time.Second
)

// workload is a steady, seeded mix of what people and kubelets do. Most errors are the faults' doing, and are not its concern.
type workload struct {
	t      *testing.T
	random *rand.Rand
	// blind is set while Gatekeeper cannot be expected to know that a pool is going.
	blind atomic.Bool
	// warm is set once every kind of operation has succeeded.
	warm atomic.Bool

	pools, nodes []string
	// home is the pool that each node registered in. No name is used twice.
	home        map[string]string
	everyPool   []string
	joinedBlind map[string]bool
	// succeeded counts by operation, to show that the run did what it claims.
	succeeded map[string]int
}

// operation reports whether it did what its name says.
type operation struct {
	name string
	do   func(context.Context) bool
}

func newWorkload(t *testing.T, seed uint64) *workload {
	return &workload{
		t: t, random: rand.New(rand.NewPCG(seed, 1)), home: map[string]string{}, joinedBlind: map[string]bool{}, succeeded: map[string]int{},
	}
}

func (w *workload) run(stop context.Context) {
	operations := []operation{
		{"join", w.join}, {"join", w.join}, {"join", w.join}, {"leave", w.leave}, {"release", w.release}, {"rejoin", w.rejoin},
		{"refused relabel", w.relabel}, {"refused relabel", w.relabel}, {"pool edit", w.editPool}, {"pool edit", w.editPool},
		{"pool deletion", w.deletePool},
	}
	for stop.Err() == nil {
		ctx, cancel := context.WithTimeout(background, requestLimit)
		w.topUpPools(ctx)
		if o := operations[w.random.IntN(len(operations))]; len(w.pools) > 0 && o.do(ctx) {
			w.succeeded[o.name]++
		}
		cancel()
		w.warm.Store(!slices.ContainsFunc(operations, func(o operation) bool { return w.succeeded[o.name] == 0 }))
		time.Sleep(40 * time.Millisecond)
	}
}

func (w *workload) pick(of []string) string {
	if len(of) == 0 {
		return "storm-nobody"
	}
	return of[w.random.IntN(len(of))]
}

func (w *workload) patch(ctx context.Context, object client.Object, text string) error {
	return admin.Patch(ctx, object, mergePatch(text))
}

func (w *workload) topUpPools(ctx context.Context) {
	if len(w.pools) >= workloadPools {
		return
	}
	name := fmt.Sprint("storm-pool-", len(w.everyPool))
	w.everyPool = append(w.everyPool, name)
	if admin.Create(ctx, poolOf(name, "")) == nil {
		w.pools = append(w.pools, name)
	}
}

// enter runs a join as OpenYurt's webhook would let it: only into a pool that exists, be it terminating.
func (w *workload) enter(ctx context.Context, node, pool string, join func() error) bool {
	if admin.Get(ctx, client.ObjectKey{Name: pool}, poolOf(pool, "")) != nil {
		return false
	}
	blind := w.blind.Load()
	err := join()
	w.joinedBlind[node] = w.joinedBlind[node] || blind || w.blind.Load()
	return err == nil
}

func (w *workload) join(ctx context.Context) bool {
	if len(w.nodes) >= workloadNodes {
		return false
	}
	// The newest pools include those that are on their way out.
	pool := w.pick(slices.Concat(w.pools, w.everyPool[max(0, len(w.everyPool)-2*workloadPools):]))
	name := fmt.Sprint("storm-node-", len(w.home))
	w.home[name] = pool
	joined := w.enter(ctx, name, pool, func() error { return admin.Create(ctx, ownersNode(pool, name)) })
	if joined {
		w.nodes = append(w.nodes, name)
	}
	return joined
}

func (w *workload) remove(ctx context.Context, name string) bool {
	if client.IgnoreNotFound(admin.Delete(ctx, nodeIn("", name))) != nil {
		return false
	}
	w.nodes = slices.DeleteFunc(w.nodes, func(other string) bool { return other == name })
	return true
}

func (w *workload) leave(ctx context.Context) bool {
	return len(w.nodes) >= workloadNodes && w.remove(ctx, w.pick(w.nodes))
}

func (w *workload) release(ctx context.Context) bool {
	node := nodeIn("", w.pick(w.nodes))
	return w.patch(ctx, node, `{spec: {unschedulable: true}}`) == nil && node.Labels[names.PoolLabel] != "" && w.patch(ctx, node, fmt.Sprintf(
		`{metadata: {labels: {%s: null}, annotations: {%s: %s}}}`, names.PoolLabel, names.ReleasedFrom, w.home[node.Name])) == nil
}

func (w *workload) rejoin(ctx context.Context) bool {
	name := w.pick(w.nodes)
	return w.enter(ctx, name, w.home[name], func() error { return w.patch(ctx, nodeIn("", name), setLabel(names.PoolLabel, w.home[name])) })
}

func (w *workload) relabel(ctx context.Context) bool {
	node, target := nodeIn("", w.pick(w.nodes)), w.pick(w.pools)
	if target == w.home[node.Name] {
		return false
	}
	move := mergePatch([]string{
		setLabel(names.PoolLabel, target),
		fmt.Sprintf(`{metadata: {labels: {%s: null, %s: %s}}}`, names.PoolLabel, names.DesiredPoolLabel, target),
	}[w.random.IntN(2)])
	var err error
	if w.random.IntN(2) == 0 {
		err = admin.Patch(ctx, node, move)
	} else {
		err = admin.Status().Patch(ctx, node, move)
	}
	return assert.Error(w.t, err, "%s was moved to %s", node.Name, target) && isByWebhook(err)
}

func (w *workload) editPool(ctx context.Context) bool {
	return w.patch(ctx, poolOf(w.pick(w.pools), ""), []string{`{spec: ` + claimAll + `}`, claimNone}[w.random.IntN(2)]) == nil
}

// deletePool tries it on any pool, and now and then empties that first.
func (w *workload) deletePool(ctx context.Context) bool {
	pool := w.pick(w.pools)
	if w.random.IntN(2) == 0 {
		for _, name := range slices.Clone(w.nodes) {
			if w.home[name] == pool {
				w.remove(ctx, name)
			}
		}
		time.Sleep(time.Duration(w.random.IntN(400)) * time.Millisecond)
	}
	err := admin.Delete(ctx, poolOf(pool, ""))
	if err == nil || apierrors.IsNotFound(err) {
		w.pools = slices.DeleteFunc(w.pools, func(other string) bool { return other == pool })
	}
	return err == nil
}

func isByWebhook(err error) bool {
	return err != nil && strings.Contains(err.Error(), "webhook")
}
