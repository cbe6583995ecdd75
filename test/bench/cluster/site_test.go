//go:build linux

package cluster_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/test/fleet"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

const (
	perRuleForm, compactForm = "per-rule", "compact"
	patience                 = 10 * time.Minute
)

var nodeCount = regexp.MustCompile(`it has (\d+) node`)

// site is a cluster with a fleet in it.
type site struct {
	*testcluster.Cluster
	fleet fleet.Fleet
}

func newSite(b *testing.B, f fleet.Fleet) site {
	b.Helper()
	cluster, err := testcluster.Start(context.Background(), testcluster.Options{NoAudit: true, NoMutation: true})
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, cluster.Stop()) })
	var creating errgroup.Group
	creating.SetLimit(8)
	for i := range f.Pools {
		creating.Go(func() error { return cluster.Client.Create(b.Context(), f.Pool(i)) })
	}
	for i := range f.Nodes {
		creating.Go(func() error { return cluster.Client.Create(b.Context(), f.Node(i)) })
	}
	require.NoError(b, creating.Wait())
	return site{cluster, f}
}

func eventually(b *testing.B, check func(*assert.CollectT)) {
	b.Helper()
	require.EventuallyWithT(b, check, patience, 250*time.Millisecond)
}

// with applies a manifest until the returned function is called. Its constraint has to wait for its CRD.
func (s site) with(b *testing.B, file string) (remove func()) {
	b.Helper()
	eventually(b, func(c *assert.CollectT) {
		_, err := s.Kubectl(b.Context(), "", "apply", "-f", file)
		require.NoError(c, err)
	})
	return func() {
		_, err := s.Kubectl(b.Context(), "", "delete", "--ignore-not-found", "-f", file)
		require.NoError(b, err)
	}
}

// install enforces the pack in one of its forms, and waits until the controller has been through every pool.
func (s site) install(b *testing.B, form string) {
	b.Helper()
	require.NoError(b, s.Install(b.Context(), install.Options{Enforcement: install.Deny, Compact: form == compactForm}))
	eventually(b, func(c *assert.CollectT) {
		assert.Len(c, slices.DeleteFunc(s.records(c), func(r v1alpha1.NodePoolMembership) bool { return !r.Spec.Guarded }), s.fleet.Pools)
	})
}

// interceptDeletions does for the baseline what our own webhook does for the pack.
func (s site) interceptDeletions(b *testing.B) (remove func()) {
	b.Helper()
	var stock admissionv1.ValidatingWebhookConfiguration
	require.NoError(b, s.Client.Get(b.Context(), client.ObjectKey{Name: names.GatekeeperWebhooks}, &stock))
	extra := &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "deletions"}, Webhooks: stock.Webhooks[:1]}
	extra.Webhooks[0].Rules = []admissionv1.RuleWithOperations{{
		Operations: []admissionv1.OperationType{admissionv1.Delete},
		Rule:       admissionv1.Rule{APIGroups: []string{names.PoolGroup}, APIVersions: []string{"*"}, Resources: []string{names.PoolResource}},
	}}
	require.NoError(b, s.Client.Create(b.Context(), extra))
	return func() { require.NoError(b, s.Client.Delete(b.Context(), extra)) }
}

// knownMembers asks Gatekeeper how many nodes a pool has, by trying to delete it. It is 0 without a count.
func (s site) knownMembers(ctx context.Context, pool int) int {
	match := nodeCount.FindStringSubmatch(fmt.Sprint(s.Client.Delete(ctx, s.fleet.Pool(pool), client.DryRunAll)))
	if match == nil {
		return 0
	}
	count, _ := strconv.Atoi(match[1])
	return count
}

// restartGatekeeper gives each set-up a fresh heap, and waits until every pool's nodes are known.
func (s site) restartGatekeeper(b *testing.B) {
	b.Helper()
	s.Gatekeeper.Stop()
	require.NoError(b, s.Gatekeeper.Start(b.Context()))
	s.awaitMembersKnown(b)
}

func (s site) awaitMembersKnown(b *testing.B) {
	b.Helper()
	pool := 0
	eventually(b, func(c *assert.CollectT) {
		for ; pool < s.fleet.Pools; pool++ {
			require.Equal(c, s.fleet.Nodes/s.fleet.Pools, s.knownMembers(b.Context(), pool))
		}
	})
}
