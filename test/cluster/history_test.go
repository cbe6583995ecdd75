package cluster_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/version"
)

type historyJob struct {
	Env   map[string]string
	Steps []struct {
		Name, Run string
		With      struct{ Ref string }
	}
}

func readHistoryJob(t *testing.T) historyJob {
	text, err := os.ReadFile("../../examples/repository/.github/workflows/history.yaml")
	require.NoError(t, err)
	var workflow struct{ Jobs struct{ Audit historyJob } }
	require.NoError(t, yaml.Unmarshal(text, &workflow))
	return workflow.Jobs.Audit
}

func bashIn(t *testing.T, folder, script string, env ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), "bash", "-ec", script)
	cmd.Dir = folder
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder}, env...)
	printed, err := cmd.CombinedOutput()
	return string(printed), err
}

// run does what a runner would in a fresh clone, with this binary as the release. It returns the page and the steps that failed.
func (job historyJob) run(t *testing.T, origin string, contexts ...string) (page string, failed []string) {
	config, err := clientcmd.LoadFromFile(cluster.Kubeconfig)
	require.NoError(t, err)
	for _, name := range contexts {
		config.Contexts[name] = config.Contexts[config.CurrentContext]
	}
	secret, err := clientcmd.Write(*config)
	require.NoError(t, err)
	self, err := os.Executable()
	require.NoError(t, err)
	clone := t.TempDir()
	env := []string{
		"ORIGIN=" + origin, "SELF=" + self, "RUNNER_TEMP=" + t.TempDir(), "CONFIG=" + string(secret), "CONTEXTS=" + job.Env["CONTEXTS"],
	}

	printed, err := bashIn(t, clone, `git clone --depth 1 "file://$ORIGIN" . && mkdir -p .release/tools && cd .release/tools
		printf '#!/bin/bash\nexec -a yurtgate "$SELF" "$@"\n' > released.sh && chmod +x released.sh`, env...)
	require.NoError(t, err, printed)
	for _, step := range job.Steps {
		printed, err := bashIn(t, clone, step.Run, env...)
		if err != nil {
			t.Log(printed)
			failed = append(failed, step.Name)
		}
	}
	text, err := os.ReadFile(filepath.Join(clone, "period.html"))
	require.NoError(t, err)
	return string(text), failed
}

func TestTheExampleWorkflowKeepsTheHistory(t *testing.T) {
	job := readHistoryJob(t)
	assert.Equal(t, "v"+version.Pack, job.Steps[1].With.Ref)
	occupiedPool(t, "history")
	origin := t.TempDir()
	printed, err := bashIn(t, origin, `git init -b main && touch pools.yaml && git add . && git -c user.name=a -c user.email=a@b commit -m a`)
	require.NoError(t, err, printed)

	t.Run("under break-glass, with an orphan and a cluster that is not read", func(t *testing.T) {
		create(t, nodeIn("history-gone", "history-orphan"))
		restoreAfter(t, "validatingwebhookconfiguration", "yurtgate")
		kubectl(t, "", documentedPatch(t, "Break-glass")...)
		_, failed := job.run(t, origin, "north")
		assert.Equal(t, []string{"Audit the clusters"}, failed)
	})
	page, failed := job.run(t, origin, "north", "south")
	assert.Empty(t, failed)
	assert.Contains(t, page, "2 audits in 32 days. Enforcement was off on 1 day")
	assert.Contains(t, page, "1 audit in 32 days. Enforcement was whole on 1 day")
	assert.Regexp(t, `Node/history-orphan in north</td>.*<td>fixed: the object is gone`, page)

	printed, err = bashIn(t, origin, `git ls-tree -r --name-only audits`)
	require.NoError(t, err, printed)
	assert.Regexp(t, `^(audits/.*\.json\n){2}$`, printed)
}
