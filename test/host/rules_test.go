//go:build host

package host_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

// turnOnNodeIdentity does as the manual says.
func (r *rig) turnOnNodeIdentity(t *testing.T) {
	t.Helper()
	shipped, err := os.ReadFile(filepath.Join("../..", policy.OptionalRules, "node-identity/constraint.yaml"))
	require.NoError(t, err)
	r.apply(t, string(shipped)+`    names: [{pattern: "(store-[0-9]+)-till-[0-9]+", pool: "$1"}]`)
	require.NoError(t, r.Install(t.Context(), install.Options{Enforcement: install.Deny}))
}

// awaitKubeletSays looks at the kubelet that runs now.
func (r *rig) awaitKubeletSays(t *testing.T, words string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, r.guest.run(c, "journalctl --no-pager _SYSTEMD_INVOCATION_ID=$(systemctl show kubelet -P InvocationID)"), words)
	})
}

func (r *rig) testRules(t *testing.T) {
	r.turnOnNodeIdentity(t)
	r.createPool(t, "store-1", "Cloud")
	r.createPool(t, "store-2", "Cloud")

	for name, attempt := range map[string]struct{ node, label, refused, refusal string }{
		"a token gets no name of another pool": {
			"store-2-till-1", "store-2", "Certificate", "may not ask for a certificate of node store-2-till-1",
		},
		"a name joins no other pool": {"store-1-till-1", "store-2", "Node/", "its name belongs to pool store-1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Cleanup(func() { r.reset(t, attempt.node) })
			// kubeadm would wait for minutes.
			r.guest.run(t, "systemd-run --unit join --collect sh -c '"+r.joinScript(t, attempt.node, "store-1", attempt.label)+"'")
			defer r.guest.run(t, "systemctl stop join || true")
			// A kubelet does not log why its Node was refused.
			eventually(t, func(c *assert.CollectT) {
				assert.Contains(c, r.kubectl(c, "get", "events", "-A", "-o", "jsonpath={.items[*].message}"), attempt.refusal)
			})
			assert.Regexp(t, `deny +node-identity .*`+attempt.refused, r.succeed(t, "status"))
			assert.Empty(t, r.kubectl(t, "get", "nodes", "-o", "name"))
		})
	}

	const node = "store-1-till-1"
	r.join(t, node, "store-1")
	r.kubectl(t, "wait", "nodepoolmembership", "store-1", "--for=jsonpath={.spec.count}=1", "--timeout", patience.String())

	t.Run("it beats while Gatekeeper is down", func(t *testing.T) {
		r.Gatekeeper.Stop()
		defer func() { require.NoError(t, r.Gatekeeper.Start(background)) }()
		r.awaitHeartbeat(t, node)
		// A kubelet writes its Node's status when it starts, and otherwise only every five minutes.
		beat := func(t require.TestingT) string {
			return r.kubectl(t, "get", "node", node, "-o", `jsonpath={.status.conditions[?(@.type=="Ready")].lastHeartbeatTime}`)
		}
		last := beat(t)
		r.guest.run(t, "systemctl restart kubelet")
		eventually(t, func(c *assert.CollectT) { assert.NotEqual(c, last, beat(c)) })
		r.awaitReady(t, node)
	})

	t.Run("it restarts in a Terminating pool", func(t *testing.T) {
		const exemption = `{"spec": {"parameters": {"exemptions": [{"pool": "store-1", "reason": "It closes."}]}}}`
		r.kubectl(t, "patch", "yurtgatepooloccupied", "pool-occupied", "--type=merge", "-p", exemption)
		eventually(t, func(c *assert.CollectT) {
			r.kubectl(c, "delete", "nodepool", "store-1", "--wait=false", "--as=admin",
				"--as-group=system:masters", "--as-group="+testcluster.PastOpenYurt)
		})
		r.kubectl(t, "wait", "nodepoolmembership", "store-1", "--for=jsonpath={.spec.pool.terminating}=true", "--timeout", patience.String())
		r.guest.run(t, "systemctl restart kubelet")
		r.awaitKubeletSays(t, "Node was previously registered")
		r.awaitHeartbeat(t, node)
		r.awaitReady(t, node)
	})
}
