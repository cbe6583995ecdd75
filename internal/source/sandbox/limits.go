package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// The limits on one piece of work, besides its time. docs/reference/security.md states them.
const (
	MaxOutputBytes = 128 << 20
	maxMemoryBytes = 2 << 30
)

var (
	// ErrTooMuchOutput is the fault of work past MaxOutputBytes.
	ErrTooMuchOutput = LimitError(fmt.Sprintf("it passed the limit of %d MiB for the output of one build", MaxOutputBytes>>20))
	errTooMuchMemory = LimitError(fmt.Sprintf("it passed the limit of %d GiB for the memory of one build", maxMemoryBytes>>30))
)

// LimitError says which limit was passed.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// withMemoryLimit ends the context when a process has grown too large. Only Linux tells its size this way.
func withMemoryLimit(ctx context.Context, pid int) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		ticker := time.NewTicker(50 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				if residentBytes(pid) > maxMemoryBytes {
					cancel(errTooMuchMemory)
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

func residentBytes(pid int) int64 {
	var mapped, resident int64
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(text), &mapped, &resident) // What is unknown counts as nothing.
	return resident * int64(os.Getpagesize())
}

// Output runs a worker's child within the limits of memory and output. complaint is the end of its standard error.
func Output(cmd *exec.Cmd) (output []byte, complaint string, err error) {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	stdout := &cappedBuffer{overflow: stop}
	stderr := &tail{}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if err := cmd.Start(); err != nil {
		return nil, "", err
	}
	ctx, stopWatching := withMemoryLimit(ctx, cmd.Process.Pid)
	defer stopWatching()
	spare := context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })
	defer spare()
	err = cmd.Wait()
	if ctx.Err() != nil {
		return nil, "", context.Cause(ctx)
	}
	return stdout.text.Bytes(), string(stderr.text), err
}

type cappedBuffer struct {
	text     bytes.Buffer
	overflow context.CancelCauseFunc
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > MaxOutputBytes {
		b.overflow(ErrTooMuchOutput)
		return 0, ErrTooMuchOutput
	}
	return b.text.Write(p)
}
