package engine

import (
	"context"
	"errors"
	"fmt"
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
	refusal error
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
		query := func(ctx context.Context) { response, err = d.Driver.Query(ctx, target, group, review, options...) }
		if template == nil {
			query(ctx)
		} else if t.fault == nil {
			if t.fault = withinDeadline(ctx, template, query); t.refusal != nil {
				t.fault = template.Origin.Fault(t.refusal)
			}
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

func withinDeadline(ctx context.Context, template *pack.Template, query func(context.Context)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	query(ctx)
	switch err := ctx.Err(); {
	case errors.Is(err, context.DeadlineExceeded):
		return template.Origin.Fault(fmt.Errorf("it gave no answer within %s: look for a loop over too much", deadline))
	case err != nil:
		return template.Origin.Fault(fmt.Errorf("it was running when the command was interrupted: %w", err))
	}
	return nil
}
