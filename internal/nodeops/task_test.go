package nodeops

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFailureEndsOneNodeAndAnInterruptAll(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var heard []string
	taskThat := func(node string, first func(context.Context) error) *Task {
		task := &Task{Node: node, undo: func(ctx context.Context) error {
			heard = append(heard, node+" undo")
			return ctx.Err()
		}}
		task.add("first", first)
		task.add("second", func(context.Context) error { return nil })
		return task
	}
	plan := Plan{
		taskThat("a", func(context.Context) error { return errors.New("broken") }),
		taskThat("b", func(context.Context) error { return nil }),
		taskThat("c", func(ctx context.Context) error { interrupt(); return ctx.Err() }),
		taskThat("d", func(context.Context) error { return nil }),
		{Node: "e"},
	}

	Runner{Parallel: 1, Timeout: time.Hour, Progress: func(node, step string) { heard = append(heard, node+" "+step) }}.Run(ctx, plan)

	assert.Equal(t, []string{"a first", "a undo", "b first", "b second", "c first", "c undo"}, heard)
	require.EqualError(t, plan[0].Err, "broken")
	require.NoError(t, plan[1].Err)
	require.EqualError(t, plan[2].Err, "context canceled", "the undo runs on a live context")
	require.ErrorContains(t, plan[3].Err, "not started")
	require.NoError(t, plan[4].Err, "it had nothing to do")
}
