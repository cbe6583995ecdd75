package records_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/controller/pacing"
	"github.com/yurtgate/yurtgate/internal/controller/records"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

var protection = records.Protection{Finalizer: true, GuardDelay: time.Hour, SettleTime: 30 * time.Second}

func TestOnlyTheVersionThatHasStoodIsGuarded(t *testing.T) {
	pool := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{ResourceVersion: "7", Finalizers: []string{names.Finalizer}}}
	for name, tc := range map[string]struct {
		stored  v1alpha1.MembershipSpec
		count   int
		guarded bool
		version string
	}{
		"a restart keeps the guard":        {v1alpha1.MembershipSpec{Guarded: true, GuardedVersion: "7"}, 0, true, "7"},
		"a change begins the delay again":  {v1alpha1.MembershipSpec{Guarded: true, GuardedVersion: "5"}, 0, false, ""},
		"so does a record with no version": {v1alpha1.MembershipSpec{Guarded: true}, 0, false, ""},
		"and that of another pool":         {v1alpha1.MembershipSpec{GuardedVersion: "7", Pool: v1alpha1.PoolFacts{UID: "other"}}, 0, false, ""},
		"a pool with nodes has no version": {v1alpha1.MembershipSpec{Guarded: true, GuardedVersion: "7"}, 1, true, ""},
	} {
		record := v1alpha1.MembershipSpec{Count: tc.count}
		recheck := protection.Protect(&record, &tc.stored, pool, time.Time{}, new(pacing.Timers).Of("a"))
		assert.Equal(t, tc.guarded, record.Guarded, name)
		assert.Equal(t, tc.version, record.GuardedVersion, name)
		assert.Equal(t, !tc.guarded, recheck > 0, name)
	}
}

func TestAClosureIsExtendedWhileItHasNoGap(t *testing.T) {
	at := func(second int64) metav1.MicroTime { return metav1.NewMicroTime(time.Unix(second, 0)) }
	for name, tc := range map[string]struct {
		now          int64
		count        int
		since, until int64
		recheck      time.Duration
	}{
		"too early to write":  {now: 4, since: 0, until: 30, recheck: 6},
		"due":                 {now: 10, since: 0, until: 40, recheck: 10},
		"within the margin":   {now: 20, since: 20, until: 50, recheck: 10},
		"lapsed":              {now: 90, since: 90, until: 120, recheck: 10},
		"the first node came": {now: 4, count: 1, since: 4, until: 34, recheck: 10},
	} {
		record := v1alpha1.MembershipSpec{Pool: v1alpha1.PoolFacts{Terminating: true}, Count: tc.count}
		stored := v1alpha1.MembershipSpec{Pool: record.Pool, Closed: &v1alpha1.Closure{Since: at(0), Until: at(30)}}
		recheck := protection.Protect(&record, &stored, &metav1.PartialObjectMetadata{}, at(tc.now).Time, nil)
		assert.Equal(t, &v1alpha1.Closure{Since: at(tc.since), Until: at(tc.until)}, record.Closed, name)
		assert.Equal(t, tc.recheck*time.Second, recheck, name)
	}
}
