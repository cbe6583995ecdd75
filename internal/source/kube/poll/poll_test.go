package poll

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALongWaitSaysOnceWhatItIsFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var heard []string
		ctx := Telling(t.Context(), func(pending string) { heard = append(heard, pending) })
		start := time.Now()
		require.NoError(t, Until(ctx, func() (string, error) {
			switch elapsed := time.Since(start); {
			case elapsed < time.Second:
				return "something brief", nil
			case elapsed < time.Minute:
				return "the Job", nil
			case elapsed < 2*time.Minute:
				return "the kubelet", nil
			}
			return "", nil
		}))
		assert.Equal(t, []string{"the Job", "the kubelet"}, heard)
	})
}
