package cluster_test

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
)

// stuckNode has a pod that cannot be evicted, in a pool of the same name.
func stuckNode(t *testing.T, name string) liveNode {
	create(t, poolOf(name, "type: Cloud"))
	node := startNode(t, "1.7", nodeIn(name, name))
	fullBudget(t, runningPod(t, node, name+"-web"))
	return node
}

func TestNodeDrainOutlivesItsTerminal(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "yurtgate")
	printed, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", program, "../../cmd/yurtgate").CombinedOutput()
	require.NoError(t, err, string(printed))
	// While this process listens for SIGHUP, the command does not inherit a nohup.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	node := stuckNode(t, "hung-up")
	want := outwardOf(t, node.Node)

	// start returns once the command has printed a line with this text, and nobody reads its output any more.
	start := func(lastLine string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, "node", "release", "hung-up", "--yes", "--kubeconfig", cluster.Kubeconfig)
		progress, err := cmd.StderrPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		for lines := bufio.NewScanner(progress); !strings.Contains(lines.Text(), lastLine); {
			require.True(t, lines.Scan(), "it ended early")
		}
		require.NoError(t, progress.Close())
		eventually(t, func(c *assert.CollectT) { assert.True(c, isDraining(c, node.Node)) })
		return cmd
	}

	cmd := start("drain it")
	go func() {
		// Both the shell and the kernel send one.
		for cmd.Process.Signal(syscall.SIGHUP) == nil {
			time.Sleep(time.Millisecond)
		}
	}()
	require.Error(t, cmd.Wait())
	require.Equal(t, want, outwardOf(t, node.Node), "after a hang-up")

	cmd = start("cordon it")
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	require.Error(t, cmd.Wait())
	assert.Equal(t, want, outwardOf(t, node.Node), "after a broken pipe")
}

func TestNodeDrainBelongsToTheLatestRun(t *testing.T) {
	t.Parallel()
	node := stuckNode(t, "shared")
	want := outwardOf(t, node.Node)
	// start returns once the run has closed the node off.
	start := func() (interrupt func(), ended <-chan exited) {
		ctx, cancel := context.WithCancel(t.Context())
		t.Cleanup(cancel)
		draining, result := make(chan struct{}), make(chan exited, 1)
		go func() {
			var stdout strings.Builder
			args := []string{"node", "release", "shared", "--yes", "--timeout=2m", "--kubeconfig", cluster.Kubeconfig}
			code := cli.Run(ctx, args, strings.NewReader(""), &stdout, onProgress(func(line string) {
				if strings.Contains(line, "drain it") {
					close(draining)
				}
			}))
			result <- exited{code: code, stdout: stdout.String()}
		}()
		select {
		case <-draining:
		case early := <-result:
			require.Fail(t, "it ended early", early.stdout)
		}
		return cancel, result
	}

	interruptFirst, first := start()
	_, second := start()
	interruptFirst()
	<-first
	require.True(t, isDraining(t, node.Node))
	require.True(t, get(t, node.Node).Spec.Unschedulable)

	interruptThird, third := start()
	assert.Contains(t, (<-second).stdout, "another run has taken over the drain")
	assert.True(t, isDraining(t, node.Node))
	interruptThird()
	<-third
	assert.Equal(t, want, outwardOf(t, node.Node))

	// What a killed run of an earlier release has left.
	require.NoError(t, patch(admin, node.Node,
		`spec: {unschedulable: true, taints: [{key: yurtgate.io/draining, value: was-schedulable, effect: NoSchedule}]}`))
	interruptLast, last := start()
	interruptLast()
	<-last
	assert.False(t, isDraining(t, node.Node))
	assert.False(t, get(t, node.Node).Spec.Unschedulable)
}
