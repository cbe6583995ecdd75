//go:build linux

package sandbox_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

type order struct{ Do, File string }

var task = sandbox.Define("test", func(o order) string {
	switch o.Do {
	case "recurse":
		return fmt.Sprint(depth(0))
	case "give up":
		log.SetFlags(0)
		log.Fatal("a warning\nthe last words")
	case "hoard":
		var kept [][]byte
		for range 40 {
			kept = append(kept, []byte(strings.Repeat("x", 64<<20)))
			time.Sleep(20 * time.Millisecond)
		}
		time.Sleep(time.Hour)
		return fmt.Sprint(len(kept))
	case "wait for a child":
		_ = exec.Command("sh", "-c", `echo $$ >"$0"; exec sleep 3600`, o.File).Run()
	case "flood":
		_, _, err := sandbox.Output(exec.Command("yes"))
		return err.Error()
	}
	fmt.Println("this must not reach the answer")
	return os.TempDir()
})

func depth(n int) int { return depth(n+1) + 1 } //nolint:staticcheck // It is meant to exhaust the stack.

func TestAWorkerEndsWithAReasonAndTheNextWorks(t *testing.T) {
	box := sandbox.New(sandbox.DefaultTimeout)
	for do, reason := range map[string]string{
		"recurse": "fatal error: stack overflow", "give up": "builder: the last words", "hoard": "the limit of 2 GiB",
	} {
		_, err := task.Run(t.Context(), box, order{Do: do})
		require.ErrorContains(t, err, reason)
	}
	answer, err := task.Run(t.Context(), box, order{Do: "flood"})
	require.NoError(t, err)
	assert.Contains(t, answer, "the limit of 128 MiB")

	folder, err := task.Run(t.Context(), box, order{})
	require.NoError(t, err)
	assert.DirExists(t, folder)
	box.Close()
	assert.NoDirExists(t, filepath.Dir(folder))
}

func TestTheTimeLimitIsNamed(t *testing.T) {
	box := sandbox.New(time.Second)
	defer box.Close()
	_, err := task.Run(t.Context(), box, order{"wait for a child", os.DevNull})
	assert.ErrorContains(t, err, "the limit of 1s for one build: --build-timeout")
}

func TestAnInterruptKillsTheChildren(t *testing.T) {
	box, file := sandbox.New(sandbox.DefaultTimeout), filepath.Join(t.TempDir(), "pid")
	defer box.Close()
	require.NoError(t, syscall.Mkfifo(file, 0o600))
	ctx, interrupt := context.WithCancel(t.Context())
	child := make(chan string, 1)
	go func() {
		pid, _ := os.ReadFile(file)
		child <- strings.TrimSpace(string(pid))
		interrupt()
	}()
	_, err := task.Run(ctx, box, order{"wait for a child", file})
	require.ErrorIs(t, err, context.Canceled)
	pid := <-child
	require.NotEmpty(t, pid)
	assert.Eventually(t, func() bool {
		// One that nobody has reaped has no command line.
		command, _ := os.ReadFile("/proc/" + pid + "/cmdline")
		return len(command) == 0
	}, time.Minute, 10*time.Millisecond)
}
