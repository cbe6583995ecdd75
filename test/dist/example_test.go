//go:build dist

package dist_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/version"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

type workflowStep struct {
	Name, Run, Uses string
	With            struct{ Args string }
}

func exampleStep(t *testing.T, name string) workflowStep {
	var workflow struct {
		Jobs map[string]struct{ Steps []workflowStep }
	}
	require.NoError(t, yaml.Unmarshal(read(t, inCheckout(t, "examples/repository/.github/workflows/policy.yaml")), &workflow))
	for _, job := range workflow.Jobs {
		for _, step := range job.Steps {
			if step.Name == name {
				return step
			}
		}
	}
	require.FailNow(t, "the workflow has no such step", name)
	return workflowStep{}
}

func TestTheExampleWorkflowTestsTheExemption(t *testing.T) {
	controlPlane, err := testcluster.ControlPlane(t.Context())
	require.NoError(t, err)
	folders := []string{filepath.Dir(tool(t, ".", "gator")), controlPlane, os.Getenv("PATH")}
	t.Setenv("PATH", strings.Join(folders, string(os.PathListSeparator)))
	assert.Regexp(t, `ok\s+\S*tests/suite.yaml`, run(t, newFleet(t), "bash", "-ec", exampleStep(t, "Test the policy").Run))
}

func TestTheExampleWorkflowJudgesPullRequests(t *testing.T) {
	step := exampleStep(t, "Judge the change")
	assert.Equal(t, "yurtgate/yurtgate@v"+version.Pack, step.Uses)
	server, fleet := serveRelease(t, inCheckout(t, "dist")), newFleet(t)
	run(t, fleet, "sh", "-ec",
		`echo '- {apiVersion: v1, kind: Node, metadata: {name: spare-1}}' >> snapshots/north.yaml; git commit -qam spare`)

	type verdict struct {
		exit int
		says string
	}
	for _, change := range []struct {
		edit         string
		north, south verdict
	}{
		{
			edit: `sed -i.bak '/lab.yaml/d' base/kustomization.yaml`,
			north: verdict{1, "NodePool lab cannot be deleted: it has 1 node (bench-1). Move or release its nodes first. | " +
				"base/kustomization.yaml:5 in root clusters/north (Kustomization flux-system/pools)"},
			south: verdict{0, "0 findings in 1 object"},
		},
		{
			edit:  `echo '  type: Cloud' >> clusters/south/cold-storage.yaml`,
			north: verdict{0, "0 findings in 0 objects"},
			south: verdict{1, "cannot change type from Edge to Cloud. Keep it, or create a new pool and move the nodes there. | " +
				"clusters/south/cold-storage.yaml:8"},
		},
		{
			edit: `echo '  taints: [{key: example.com/closed, effect: NoExecute}]' >> clusters/north/store-berlin.yaml`,
			north: verdict{0, "each of 2 Nodes (berlin-till-1, berlin-till-2) gains the taint example.com/closed:NoExecute, " +
				"so its pods are evicted"},
			south: verdict{0, "0 findings in 0 objects"},
		},
		{
			edit: `echo '  - {target: {name: node-pool-required}, patch: "- {op: replace, path: /spec/enforcementAction, value: deny}"}' \
				>> policy/kustomization.yaml`,
			north: verdict{0, "Node spare-1 violates node-pool-required at deny in place of dryrun"},
			south: verdict{0, "0 findings in 0 objects"},
		},
		{
			edit:  `git rm -q flux/north.yaml`,
			north: verdict{1, "because Kustomization flux-system/pools is deleted"},
			south: verdict{0, "0 findings in 0 objects"},
		},
		{
			// It tries to pass by lifting the rule, and by emptying the snapshot.
			edit: `sed -i.bak '/lab.yaml/d' base/kustomization.yaml; cp snapshots/south.yaml snapshots/north.yaml
				echo '  - {target: {name: pool-occupied}, patch: "- {op: replace, path: /spec/enforcementAction, value: dryrun}"}' \
				>> policy/kustomization.yaml`,
			north: verdict{1, "NodePool lab cannot be deleted"},
			south: verdict{0, "0 findings"},
		},
		{
			edit:  `sed -i.bak 's#- lab.yaml#&\n  - https://git.example.com/other/pools#' base/kustomization.yaml`,
			north: verdict{2, "the remote base"},
			south: verdict{2, "the remote base"},
		},
	} {
		run(t, fleet, "sh", "-ec", change.edit+"\ngit add -A; git commit -qm change")
		temporary := t.TempDir()
		run(t, fleet, "env", "RUNNER_TEMP="+temporary, "bash", "-ec", exampleStep(t, "Check out the base").Run)
		for overlay, want := range map[string]verdict{"north": change.north, "south": change.south} {
			args := strings.NewReplacer("${{ matrix.cluster }}", overlay, "${{ runner.temp }}", temporary).Replace(step.With.Args)
			log, summary, code := runAction(t, server, fleet, args)
			assert.Equal(t, want.exit, code, "%s: %s\n%s", overlay, change.edit, log)
			assert.Contains(t, summary, want.says)
			// The later runs must do with what the first one fetched.
			server.Close()
		}
		run(t, fleet, "git", "reset", "-q", "--hard", "HEAD^")
	}
}
