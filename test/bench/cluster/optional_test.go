//go:build linux

package cluster_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/test/fleet"
)

// The last of three patterns names the fleet's nodes.
const optionalRules = `{"spec": {"parameters": {"rules": {
  "node-identity": {"names": [
    {"pattern": "(store-[0-9]+)-till-[0-9]+", "pool": "$1"},
    {"pattern": "dc-[0-9]+", "pool": "datacentre"},
    {"pattern": "host-[0-9]+", "pool": "pool-0000"}]},
  "pool-in-use": {},
  "pool-standards": {"namePattern": "pool-[0-9]+", "maxNodes": 1000}}}}}`

// BenchmarkOptionalRules has the compact form without them for its baseline.
func BenchmarkOptionalRules(b *testing.B) {
	f := fleet.Fleet{Nodes: 300, Pools: 1}
	without := contender{newSite(b, f), "default-rules"}
	with := contender{newSite(b, f), "all-rules"}
	without.install(b, compactForm)
	with.install(b, compactForm)
	_, err := with.Kubectl(b.Context(), "", "patch", "yurtgaterules", "yurtgate-deny", "--type=merge", "-p", optionalRules)
	require.NoError(b, err)
	with.install(b, compactForm)
	stranger := f.Node(f.Nodes)
	stranger.Name = "stranger"
	eventually(b, func(c *assert.CollectT) {
		assert.ErrorContains(c, with.Client.Create(b.Context(), stranger.DeepCopy(), client.DryRunAll), "its name belongs to no pool")
	})

	contenders := []contender{without, with}
	compare(b, "node-update", contenders, func(b *testing.B, s site, i int) {
		require.NoError(b, s.Client.Patch(b.Context(), f.Node(1), labelPatch("example.com/build", fmt.Sprint(i))))
	})
	// A dry run leaves out etcd and the controller, so that the rules' share is at its largest.
	compare(b, "join", contenders, func(b *testing.B, s site, i int) {
		require.NoError(b, s.Client.Create(b.Context(), f.Node(f.Nodes+i), client.DryRunAll))
	})
}
