package cluster_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// exampleRepository is a copy of examples/repository with a history of its own.
type exampleRepository struct {
	folder, path string
	// steps are the workflow's scripts, by name.
	steps map[string]string
}

func newExampleRepository(t *testing.T) exampleRepository {
	bin := t.TempDir()
	out, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, "../../cmd/yurtgate", "github.com/open-policy-agent/gatekeeper/v3/cmd/gator").CombinedOutput()
	require.NoError(t, err, string(out))
	r := exampleRepository{
		folder: filepath.Join(t.TempDir(), "fleet"), steps: map[string]string{},
		path: strings.Join([]string{bin, filepath.Dir(cluster.KubectlPath()), os.Getenv("PATH")}, string(os.PathListSeparator)),
	}
	require.NoError(t, exec.CommandContext(t.Context(), "cp", "-RL", "../../examples/repository", r.folder).Run())
	r.commit(t, "git init -q")

	text, err := os.ReadFile(filepath.Join(r.folder, ".github/workflows/policy.yaml"))
	require.NoError(t, err)
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	require.NoError(t, yaml.Unmarshal(text, &workflow))
	for _, step := range workflow.Jobs["verify"].Steps {
		r.steps[step.Name] = step.Run
	}
	return r
}

// run returns what a script printed and wrote to the step summary.
func (r exampleRepository) run(t *testing.T, script, overlay string) (string, int) {
	t.Helper()
	require.NotEmpty(t, script)
	summary := filepath.Join(t.TempDir(), "summary")
	require.NoError(t, os.WriteFile(summary, nil, 0o600))
	cmd := exec.CommandContext(t.Context(), "bash", "-e", "-c", script)
	cmd.Dir, cmd.Env = r.folder, append(os.Environ(), "PATH="+r.path, "CLUSTER="+overlay, "GITHUB_STEP_SUMMARY="+summary)
	printed, _ := cmd.CombinedOutput()
	written, err := os.ReadFile(summary)
	require.NoError(t, err)
	return string(printed) + string(written), cmd.ProcessState.ExitCode()
}

func (r exampleRepository) commit(t *testing.T, edit string) {
	t.Helper()
	printed, code := r.run(t, edit+"\ngit add -A\ngit -c user.name=test -c user.email=test@example.com commit -qm change", "")
	require.Zero(t, code, printed)
}

// The changes are those that docs/pull-requests.md walks through. This needs no cluster, but this package has the kubectl.
func TestTheExampleWorkflowJudgesPullRequests(t *testing.T) {
	t.Parallel()
	r := newExampleRepository(t)
	printed, code := r.run(t, r.steps["Test the policy"], "north")
	require.Zero(t, code, printed)
	assert.Regexp(t, `ok\s+\S*tests/suite.yaml`, printed)

	type verdict struct {
		exit int
		says string
	}
	for _, change := range []struct {
		edit         string
		north, south verdict
	}{
		{
			edit:  `sed -i.bak '/lab.yaml/d' base/kustomization.yaml`,
			north: verdict{1, "NodePool lab cannot be deleted: it has 1 node (bench-1). Release or delete its nodes first. | base/kustomization.yaml:6 in root clusters/north"},
			south: verdict{0, "0 findings in 1 object"},
		},
		{
			edit:  `echo '  type: Cloud' >> clusters/south/cold-storage.yaml`,
			north: verdict{0, "0 findings in 0 objects"},
			south: verdict{1, "cannot change type from Edge to Cloud. Keep it, or create a new pool and move the nodes there. | clusters/south/cold-storage.yaml:8"},
		},
		{
			edit:  `echo '  taints: [{key: example.com/closed, effect: NoExecute}]' >> clusters/north/store-berlin.yaml`,
			north: verdict{0, "each of 2 Nodes (berlin-till-1, berlin-till-2) gains the taint example.com/closed:NoExecute, so its pods are evicted"},
			south: verdict{0, "0 findings in 0 objects"},
		},
		{
			edit: `echo '  - {target: {name: node-pool-required}, patch: "- {op: replace, path: /spec/enforcementAction, value: deny}"}' >> policy/kustomization.yaml
				echo '- {apiVersion: v1, kind: Node, metadata: {name: spare-1}}' >> snapshots/north.yaml`,
			north: verdict{0, "Node spare-1 violates node-pool-required at deny in place of dryrun"},
			south: verdict{0, "0 findings in 0 objects"},
		},
	} {
		r.commit(t, change.edit)
		for overlay, want := range map[string]verdict{"north": change.north, "south": change.south} {
			printed, code := r.run(t, r.steps["Judge the change"], overlay)
			assert.Equal(t, want.exit, code, "%s: %s\n%s", overlay, change.edit, printed)
			assert.Contains(t, printed, want.says)
		}
		_, code := r.run(t, "git reset -q --hard HEAD^", "")
		require.Zero(t, code)
	}
}
