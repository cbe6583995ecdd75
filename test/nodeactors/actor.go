// Package nodeactors plays the parts that a test cluster lacks around a node: its host with the kubelet,
// and OpenYurt's controllers.
package nodeactors

import (
	"context"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const pause = 200 * time.Millisecond

// Run repeats an actor's step until the test ends. A step that fails is tried again, and logged for a failing test.
func Run(t testing.TB, step func(context.Context) error) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		var logged string
		wait.UntilWithContext(t.Context(), func(ctx context.Context) {
			if err := step(ctx); err != nil && ctx.Err() == nil && err.Error() != logged {
				logged = err.Error()
				t.Log("actor:", logged)
			}
		}, pause)
	}()
	t.Cleanup(func() { <-ended })
}
