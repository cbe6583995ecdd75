package testcluster

import (
	"context"
	"io"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestATetheredProgramDiesWithItsParent(t *testing.T) {
	shell, err := exec.LookPath("sh")
	require.NoError(t, err)
	tethered, err := tether(shell, t.TempDir())
	require.NoError(t, err)

	parent := exec.Command(shell, "-c", `"$0" -c 'echo; exec sleep 300' & wait`, tethered)
	output, err := parent.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, parent.Start())
	_, err = output.Read(make([]byte, 1))
	require.NoError(t, err)
	require.NoError(t, parent.Process.Kill())
	_, err = parent.Process.Wait()
	require.NoError(t, err)

	// The pipe ends when the program, its last writer, does.
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	context.AfterFunc(ctx, func() { output.Close() })
	_, err = io.ReadAll(output)
	require.NoError(t, err)
}
