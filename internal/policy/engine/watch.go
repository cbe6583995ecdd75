package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// deadline bounds one template's work on one object. Gatekeeper's webhook has 3 seconds for all of them.
var deadline = 10 * time.Second

// trace is what the framework does not tell of a review. It travels in the context.
type trace struct {
	matched []*unstructured.Unstructured
	// fault names a template that was stopped. The framework would pass that off as a violation.
	fault error
	// refusal is what a built-in would not do for it.
	refusal atomic.Pointer[error]
}

type traceKey struct{}

// watchedDriver fills in the trace, and holds the templates that are not ours to the deadline.
type watchedDriver struct {
	drivers.Driver
	pack *pack.Pack
}

func (d watchedDriver) Query(
	ctx context.Context, target string, constraints []*unstructured.Unstructured, review any, options ...reviews.ReviewOpt,
) (*drivers.QueryResponse, error) {
	t := ctx.Value(traceKey{}).(*trace)
	t.matched = append(t.matched, constraints...)

	// The shipped templates run together, under the key nil.
	groups := map[*pack.Template][]*unstructured.Unstructured{}
	for _, constraint := range constraints {
		template := d.pack.Templates[constraint.GetKind()]
		if template.Shipped {
			template = nil
		}
		groups[template] = append(groups[template], constraint)
	}
	all := &drivers.QueryResponse{}
	for template, group := range groups {
		var response *drivers.QueryResponse
		var err error
		query := func(ctx context.Context) (*drivers.QueryResponse, error) {
			return d.Driver.Query(ctx, target, group, review, options...)
		}
		if template == nil {
			response, err = query(ctx)
		} else if t.fault == nil {
			response, err = t.withinDeadline(ctx, template, query)
		}
		if err != nil {
			return nil, err
		}
		if response != nil {
			all.Results = append(all.Results, response.Results...)
		}
	}
	return all, nil
}

// withinDeadline gives up on a query that is stuck in a built-in, which cannot be told to stop. Its fault ends the command.
func (t *trace) withinDeadline(
	ctx context.Context, template *pack.Template, query func(context.Context) (*drivers.QueryResponse, error),
) (*drivers.QueryResponse, error) {
	t.fault = ctx.Err()
	if t.fault != nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	var response *drivers.QueryResponse
	done := make(chan error, 1)
	go func() {
		var err error
		response, err = query(ctx)
		done <- err
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
	}
	switch refusal := t.refusal.Load(); {
	case refusal != nil:
		t.fault = template.Origin.Fault(*refusal)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		t.fault = template.Origin.Fault(fmt.Errorf("it gave no answer within %s: look for a loop over too much", deadline))
	case ctx.Err() != nil:
		t.fault = template.Origin.Fault(fmt.Errorf("it was running when the command was interrupted: %w", ctx.Err()))
	default:
		return response, err
	}
	return nil, nil
}
