package sandbox

import (
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
)

// taskVariable tells a process that it is a worker, and for which task.
const taskVariable = "YURTGATE_WORKER"

// Task is a function that runs in a worker. Its argument and its result travel as gob.
type Task[In, Out any] struct {
	name string
}

// Define must initialize a package variable. In a worker for this task it never returns, so every
// program that links the task can serve it, a test too. The work may fill os.TempDir, which is its own.
func Define[In, Out any](name string, work func(In) Out) Task[In, Out] {
	if os.Getenv(taskVariable) == name {
		serve(work)
	}
	return Task[In, Out]{name}
}

// Run fails if the work passes a limit or crashes, or the context ends.
func (t Task[In, Out]) Run(ctx context.Context, box *Box, in In) (out Out, err error) {
	select {
	case box.slots <- struct{}{}:
		defer func() { <-box.slots }()
	case <-ctx.Done():
		return out, ctx.Err()
	}
	if err := ctx.Err(); err != nil {
		return out, err
	}
	w, err := box.take(t.name)
	if err != nil {
		return out, err
	}
	ctx, cancel := box.WithTimeLimit(ctx)
	defer cancel()
	ctx, stopWatching := withMemoryLimit(ctx, w.cmd.Process.Pid)
	defer stopWatching()
	spare := context.AfterFunc(ctx, w.kill)

	w.complaints.reset()
	err = w.requests.Encode(in)
	if err == nil {
		err = w.answers.Decode(&out)
	}
	if spare() && err == nil {
		box.giveBack(t.name, w)
		return out, nil
	}
	w.end()
	if ctx.Err() != nil {
		return out, context.Cause(ctx)
	}
	return out, fmt.Errorf("it crashed the builder: %s", w.complaints.cause(err))
}

func serve[In, Out any](work func(In) Out) {
	answers := gob.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr
	// Far more than any document needs, and an endless recursion ends sooner.
	debug.SetMaxStack(64 << 20)
	// A build is nearly all garbage, beside a few megabytes that last.
	debug.SetGCPercent(200)
	requests := make(chan In)
	go func() {
		for decoder := gob.NewDecoder(os.Stdin); ; {
			var in In
			if decoder.Decode(&in) != nil {
				abandon()
			}
			requests <- in
		}
	}()
	for in := range requests {
		if answers.Encode(work(in)) != nil {
			abandon()
		}
	}
}

// abandon cleans up after a parent that was killed. A parent that ends normally kills its workers first, so they never get here.
func abandon() {
	if scratch := os.Getenv(scratchVariable); filepath.IsAbs(scratch) {
		_ = os.RemoveAll(scratch) // Nobody is left to tell.
	}
	killFamily(os.Getpid())
	os.Exit(1)
}
