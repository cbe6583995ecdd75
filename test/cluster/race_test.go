package cluster_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// contest is one join against the deletion of its pool.
type contest struct {
	pool            *unstructured.Unstructured
	node            *corev1.Node
	justCreated     bool
	joinHeadStart   time.Duration // negative where the deletion has it
	joined, deleted bool
	refusal         error // of the deletion
}

func (c *contest) run() error {
	if c.justCreated {
		if err := admin.Create(background, c.pool); err != nil {
			return err
		}
	}
	var both sync.WaitGroup
	both.Go(func() {
		time.Sleep(-c.joinHeadStart)
		c.joined = admin.Create(background, c.node) == nil
	})
	both.Go(func() {
		time.Sleep(c.joinHeadStart)
		c.refusal = admin.Delete(background, c.pool)
		c.deleted = c.refusal == nil
	})
	both.Wait()
	return nil
}

func TestNoJoinLosesItsPoolToARacingDeletion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	contests := make([]*contest, 200)
	for i := range contests {
		name := fmt.Sprintf("race-%03d", i)
		contests[i] = &contest{
			pool: poolOf(name, ""), node: nodeIn(name, name), justCreated: i%4 == 0,
			joinHeadStart: time.Duration(random.IntN(400)-300) * time.Millisecond,
		}
	}
	t.Cleanup(func() {
		for _, c := range contests {
			purge(t, c.node)
			purge(t, c.pool)
		}
	})
	for _, c := range contests {
		if !c.justCreated {
			require.NoError(t, admin.Create(background, c.pool))
		}
	}
	awaitDeletable(t, contests[len(contests)-1].pool)

	var running errgroup.Group
	running.SetLimit(8)
	for _, c := range contests {
		running.Go(c.run)
	}
	require.NoError(t, running.Wait())

	// When a pool deleted after all of them has gone, every one has had its chance to go.
	last := create(t, poolOf("race-last", ""))
	awaitDeletable(t, last)
	require.NoError(t, admin.Delete(background, last))
	awaitGone(t, last)

	savedByFinalizer := 0
	for _, c := range contests {
		switch {
		case c.joined:
			assert.False(t, isGone(t, c.pool), "node %s has lost its pool", c.node.Name)
		case c.deleted:
			awaitGone(t, c.pool)
		default:
			t.Errorf("both the join and the deletion of %s were refused", client.ObjectKeyFromObject(c.pool))
		}
		if c.joined && c.deleted {
			savedByFinalizer++
		}
	}
	t.Logf("both requests were admitted in %d of %d contests", savedByFinalizer, len(contests))
	assert.Positive(t, savedByFinalizer, "no contest was close enough to need the finalizer")
}

// A DELETE that reads the pool between the replace and the finalizer's return skips the finalizer.
func TestNoJoinLosesItsPoolToADeletionAfterAReplace(t *testing.T) {
	contests := make([]*contest, 60)
	for i := range contests {
		name := fmt.Sprintf("replaced-%02d", i)
		contests[i] = &contest{pool: create(t, poolOf(name, "")), node: nodeIn(name, name)}
		t.Cleanup(func() { purge(t, contests[i].node) })
	}
	for _, c := range contests {
		awaitDeletable(t, c.pool)
	}
	for i, c := range contests {
		if i == len(contests)-1 {
			// Its record then lags for certain, however the others were timed.
			stopController(t)
		}
		require.NoError(t, patch(admin, c.pool, `metadata: {finalizers: null}`))
		require.NoError(t, c.run())
	}
	raced := 0
	for _, c := range contests {
		if c.joined && !c.deleted && strings.Contains(c.refusal.Error(), "it changed a moment ago") {
			raced++
		}
		require.True(t, c.joined || c.deleted, "both the join and the deletion of %s were refused", c.node.Name)
		assert.False(t, c.joined && isGone(t, c.pool), "node %s has lost its pool", c.node.Name)
	}
	t.Logf("the deletion was judged by a record without the new node in %d of %d contests", raced, len(contests))
	assert.Positive(t, raced, "no deletion came before the record knew of the join")
}
