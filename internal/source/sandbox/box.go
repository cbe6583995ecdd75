// Package sandbox runs work on untrusted files in a second process of this program. Kustomize and Go's templates
// cannot be told to stop, and can exhaust the memory or the stack. A process can be killed, with all its children.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

// DefaultTimeout is the time that one piece of work may take.
const DefaultTimeout = time.Minute

// maxWorkers keeps a machine with many cores from paying for as many copies of Kustomize's schemas.
const maxWorkers = 4

// Box owns the workers and the one temporary folder of a run. It makes neither before it is needed.
type Box struct {
	timeout time.Duration
	slots   chan struct{}

	mutex    sync.Mutex
	scratch  string
	isClosed bool
	idle     map[string][]*worker
}

// New returns a box that the caller closes.
func New(timeout time.Duration) *Box {
	return &Box{
		timeout: timeout,
		slots:   make(chan struct{}, min(runtime.GOMAXPROCS(0), maxWorkers)),
		idle:    map[string][]*worker{},
	}
}

// WithTimeLimit ends a context after the time that one piece of work may take.
func (b *Box) WithTimeLimit(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, b.timeout,
		fmt.Errorf("it passed the limit of %s for one build: --build-timeout sets another", b.timeout))
}

// Folder makes a new folder within the temporary one.
func (b *Box) Folder() (string, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.isClosed {
		return "", errors.New("the run has ended")
	}
	if b.scratch == "" {
		scratch, err := os.MkdirTemp("", "yurtgate-")
		if err != nil {
			return "", err
		}
		if b.scratch, err = filepath.Abs(scratch); err != nil {
			return "", err
		}
	}
	folder, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(folder)
}

// Close ends the idle workers and removes the temporary folder. The context of any work that is under way must have ended.
func (b *Box) Close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, workers := range b.idle {
		for _, w := range workers {
			w.end()
		}
	}
	clear(b.idle)
	b.isClosed = true
	if b.scratch != "" {
		_ = os.RemoveAll(b.scratch) // At worst a temporary folder stays.
	}
}

func (b *Box) take(task string) (*worker, error) {
	b.mutex.Lock()
	if idle := b.idle[task]; len(idle) > 0 {
		defer b.mutex.Unlock()
		b.idle[task] = idle[1:]
		return idle[0], nil
	}
	b.mutex.Unlock()
	folder, err := b.Folder()
	if err != nil {
		return nil, err
	}
	return startWorker(task, folder)
}

func (b *Box) giveBack(task string, w *worker) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.idle[task] = append(b.idle[task], w)
}
