package records

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/controller/pacing"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Protection decides what a record says of its pool's deletion. It does no I/O.
type Protection struct {
	// Finalizer is true if that job runs.
	Finalizer              bool
	GuardDelay, SettleTime time.Duration
}

// Protect completes a record that is to follow the stored one, and returns when to do so again, or 0.
func (p Protection) Protect(
	record, stored *v1alpha1.MembershipSpec, pool client.Object, now time.Time, unchanged pacing.Timer,
) time.Duration {
	if stored.Pool.UID != record.Pool.UID {
		stored = &v1alpha1.MembershipSpec{}
	}
	record.FinalizerExpected = p.Finalizer
	record.Guarded = true
	switch {
	case record.Pool.Terminating:
		return p.close(record, stored, now)
	case p.Finalizer:
		return p.guard(record, stored, pool, unchanged)
	}
	return 0
}

// guard vouches for one version of an empty pool, once that has had the finalizer for GuardDelay.
// A DELETE that read an earlier version without the finalizer would skip it. No mark on the
// pool could tell that it was gone in between, since a replace can bring back an old mark.
func (p Protection) guard(record, stored *v1alpha1.MembershipSpec, pool client.Object, unchanged pacing.Timer) time.Duration {
	if !controllerutil.ContainsFinalizer(pool, names.Finalizer) {
		unchanged.Reset()
		record.Guarded = false
		return 0
	}
	version := pool.GetResourceVersion()
	remaining := unchanged.Remaining(version, p.GuardDelay)
	switch {
	case record.Count > 0:
		// Its nodes keep the pool, so a change of its status need not cost a write.
	case remaining == 0 || stored.GuardedVersion == version:
		record.GuardedVersion = version
	default:
		record.Guarded = false
		return remaining
	}
	return 0
}

// close refuses joins for SettleTime, and extends that when a third of it has passed.
// The last third is the margin for a slow write and for clocks that differ.
func (p Protection) close(record, stored *v1alpha1.MembershipSpec, now time.Time) time.Duration {
	third := p.SettleTime / 3
	now = now.Truncate(time.Microsecond)
	record.Closed = &v1alpha1.Closure{Since: metav1.NewMicroTime(now), Until: metav1.NewMicroTime(now.Add(p.SettleTime))}
	// While the record lists nodes, their names may register. So the closure of an empty pool is a new one.
	if stored.Closed == nil || (stored.Count == 0) != (record.Count == 0) {
		return third
	}
	switch left := stored.Closed.Until.Sub(now); {
	case left > 2*third:
		record.Closed = stored.Closed
		return left - 2*third
	case left > third:
		record.Closed.Since = stored.Closed.Since
	}
	return third
}
