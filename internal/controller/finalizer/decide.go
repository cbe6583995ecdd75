package finalizer

import (
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/controller/pacing"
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
	// ReleaseIfEmpty removes the finalizer if the API server lists no node in the pool.
	ReleaseIfEmpty
)

// Decide returns the next step, and when to ask again, or 0. It does no I/O.
func Decide(pool client.Object, record *v1alpha1.MembershipSpec, now time.Time, settleTime time.Duration, settling pacing.Timer) (Step, time.Duration) {
	terminating, held := pool.GetDeletionTimestamp() != nil, controllerutil.ContainsFinalizer(pool, names.Finalizer)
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
