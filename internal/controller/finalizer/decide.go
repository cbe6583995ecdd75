package finalizer

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/controller/pacing"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Step is what the job does next about a pool.
type Step int

// The steps.
const (
	Wait Step = iota
	// Attach adds the finalizer.
	Attach
	// Hold keeps a deleted pool whose record lists nodes.
	Hold
	// ReleaseIfEmpty removes the finalizer if [StaysEmpty] says so.
	ReleaseIfEmpty
)

// Decide returns the next step, and when to ask again, or 0. It does no I/O.
func Decide(
	pool client.Object, record *v1alpha1.MembershipSpec, now time.Time, settleTime time.Duration, settling pacing.Timer,
) (Step, time.Duration) {
	terminating := pool.GetDeletionTimestamp() != nil
	held := controllerutil.ContainsFinalizer(pool, names.Finalizer)
	if !terminating && !held {
		return Attach, 0
	}
	since, closed := closedSince(pool, record, now)
	switch {
	case !terminating || !held || !closed:
		settling.Reset()
		return Wait, 0
	case record.Count > 0:
		settling.Reset()
		return Hold, 0
	}
	if remaining := settling.Remaining(record.Pool.UID+since.UTC().String(), settleTime); remaining > 0 {
		return Wait, remaining
	}
	return ReleaseIfEmpty, 0
}

// closedSince says whether the record makes the rules refuse joins to the pool, and since when without a gap.
func closedSince(pool client.Object, record *v1alpha1.MembershipSpec, now time.Time) (since time.Time, closed bool) {
	if record.Format != v1alpha1.Format || !record.Pool.Terminating || record.Pool.UID != string(pool.GetUID()) {
		return since, false
	}
	if record.Closed == nil {
		return since, true
	}
	return record.Closed.Since.Time, now.Before(record.Closed.Until.Time)
}

// Witness is what the job asks before it lets a pool go.
type Witness interface {
	// Occupied asks the API server.
	Occupied(ctx context.Context, pool string) (bool, error)
	// Members reads the cache that the records are written from.
	Members(ctx context.Context, pool string) ([]membership.Node, error)
	// LatestRecord asks the API server, and is nil if there is none.
	LatestRecord(ctx context.Context, pool string) (*v1alpha1.MembershipSpec, error)
}

// StaysEmpty is true if the pool has no node and none can join. A name that the record lists
// may register, so the latest record must list none, nor the cache that it is written from.
func StaysEmpty(
	ctx context.Context, ask Witness, pool client.Object, now func() time.Time, settleTime time.Duration, settling pacing.Timer,
) (bool, error) {
	occupied, err := ask.Occupied(ctx, pool.GetName())
	if occupied || err != nil {
		return false, err
	}
	members, err := ask.Members(ctx, pool.GetName())
	if len(members) > 0 || err != nil {
		return false, err
	}
	latest, err := ask.LatestRecord(ctx, pool.GetName())
	if latest == nil {
		return false, err
	}
	step, _ := Decide(pool, latest, now(), settleTime, settling)
	return step == ReleaseIfEmpty, nil
}
