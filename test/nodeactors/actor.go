// Package nodeactors plays the parts that a test cluster lacks around a node: its host with the kubelet,
// OpenYurt's conversion controller, and each OpenYurt release's own refusals.
package nodeactors

import (
	"context"
	_ "embed"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// ReleaseLabel on a Node, such as "1.6", puts that release's Refusals in force for it alone.
const ReleaseLabel = "test.yurtgate.io/openyurt"

// Refusals are ValidatingAdmissionPolicies that stand in for OpenYurt's Node webhook.
//
//go:embed refusals.yaml
var Refusals string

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
