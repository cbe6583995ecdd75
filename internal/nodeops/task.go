package nodeops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/source/kube/poll"
)

// Step is one line of a plan, and of the progress.
type Step struct {
	Text string
	do   func(context.Context) error
}

// Task is the plan for one node, and after Run its result.
type Task struct {
	Node  string
	Steps []Step
	// Commands are for the user to run on the host once the steps are done.
	Commands []string
	// TokenCommands, for a control plane node, make the token that they need.
	TokenCommands []string
	// Wait, if set, follows the commands.
	Wait *Step
	// Outcome is the node's state once all is done.
	Outcome string
	Notes   []string
	// Err is why the node cannot be planned, or why it failed.
	Err error

	// wave orders tasks: a wave starts when the one before has ended.
	wave int
	// undo runs after a failed step, an interrupted one too.
	undo func(context.Context) error
}

func (t *Task) add(text string, do func(context.Context) error) {
	t.Steps = append(t.Steps, Step{text, do})
}

func (t *Task) note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// Plan is the tasks of one operation, in the order in which they start.
type Plan []*Task

// planEach lets a node that cannot be planned fail alone.
func (c *Cluster) planEach(ctx context.Context, nodes []corev1.Node, plan func(*Task, *corev1.Node) error) (Plan, error) {
	tasks := make(Plan, len(nodes))
	for i := range nodes {
		tasks[i] = &Task{Node: nodes[i].Name}
		err := plan(tasks[i], &nodes[i])
		if err == nil && len(tasks[i].Steps) > 0 && isControlPlane(&nodes[i]) && !c.allowControlPlane {
			err = errControlPlane
		}
		if err != nil {
			tasks[i] = &Task{Node: nodes[i].Name, Err: err}
		}
	}
	slices.SortStableFunc(tasks, func(a, b *Task) int { return cmp.Compare(a.wave, b.wave) })
	return tasks, context.Cause(ctx)
}

// Changes is true if running the plan would change something.
func (p Plan) Changes() bool {
	return slices.ContainsFunc(p, func(t *Task) bool { return len(t.Steps) > 0 })
}

// Failed is true if any task has.
func (p Plan) Failed() bool {
	return slices.ContainsFunc(p, func(t *Task) bool { return t.Err != nil })
}

// Runner carries out plans. A node's failure stops no other node.
type Runner struct {
	Parallel int
	// Timeout is the time that each node gets for its steps, and again for its wait.
	Timeout time.Duration
	// Progress hears of each step as it starts, and of each long wait, from several goroutines.
	Progress func(node, step string)
}

// Run does every task's steps.
func (r Runner) Run(ctx context.Context, plan Plan) {
	var running errgroup.Group
	running.SetLimit(r.Parallel)
	for i, task := range plan {
		if i > 0 && task.wave != plan[i-1].wave {
			_ = running.Wait() // errors are kept per task
		}
		if task.Err == nil {
			running.Go(func() error {
				r.perform(ctx, task, task.Steps, task.undo)
				return nil
			})
		}
	}
	_ = running.Wait()
}

// Await does every task's wait, all at once.
func (r Runner) Await(ctx context.Context, plan Plan) {
	var waiting errgroup.Group
	for _, task := range plan {
		if task.Err == nil && task.Wait != nil {
			waiting.Go(func() error { r.perform(ctx, task, []Step{*task.Wait}, nil); return nil })
		}
	}
	_ = waiting.Wait()
}

func (r Runner) perform(ctx context.Context, task *Task, steps []Step, undo func(context.Context) error) {
	if len(steps) > 0 && ctx.Err() != nil {
		task.Err = fmt.Errorf("not started: %w", context.Cause(ctx))
		return
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("gave up after %s (--timeout)", r.Timeout))
	defer cancel()
	ctx = poll.Telling(ctx, func(pending string) { r.Progress(task.Node, "waiting for "+pending) })
	for _, step := range steps {
		r.Progress(task.Node, step.Text)
		task.Err = step.do(ctx)
		if task.Err != nil {
			break
		}
	}
	if task.Err != nil && undo != nil {
		task.Err = errors.Join(task.Err, poll.Regardless(ctx, undo))
	}
}
