// Package engine evaluates a pack in process, with the constraint framework and target that Gatekeeper runs.
package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/drivers/k8scel"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// Gatekeeper's enforcement points.
const (
	Admission = util.WebhookEnforcementPoint
	Audit     = util.AuditEnforcementPoint
	Gator     = util.GatorEnforcementPoint
)

// Engine judges at one enforcement point. Judge and Review are safe for concurrent use.
type Engine struct {
	client      *client.Client
	pack        *pack.Pack
	point       string
	constraints map[drivers.ConstraintKey]*pack.Constraint
	target      kindTarget
	data
}

// New compiles a pack. A template or constraint that Gatekeeper would refuse is an error.
func New(ctx context.Context, p *pack.Pack, point string) (*Engine, error) {
	rego, err := newPreparedDriver(p)
	if err != nil {
		return nil, err
	}
	cel, err := k8scel.New()
	if err != nil {
		return nil, err
	}
	e := &Engine{pack: p, point: point, constraints: map[drivers.ConstraintKey]*pack.Constraint{}, data: newData(p)}
	e.target = newKindTarget(e.constraints)
	// As in Gatekeeper, the order gives CEL priority over Rego.
	e.client, err = client.NewClient(client.Targets(e.target),
		client.Driver(watchedDriver{cel, p}), client.Driver(watchedDriver{newExemptingDriver(rego, p), p}), client.EnforcementPoints(point))
	if err != nil {
		return nil, err
	}
	for _, kind := range slices.Sorted(maps.Keys(p.Templates)) {
		template := p.Templates[kind]
		inUse := slices.ContainsFunc(p.Constraints, func(c *pack.Constraint) bool { return c.Template == template })
		fromUsersFile := !template.Shipped && template.Origin.File != ""
		if !inUse && !fromUsersFile {
			continue
		}
		if _, err := e.client.AddTemplate(ctx, template.ConstraintTemplate); err != nil {
			return nil, template.Origin.Fault(err)
		}
	}
	for _, constraint := range p.Constraints {
		e.constraints[drivers.ConstraintKeyFrom(constraint.Unstructured)] = constraint
		if _, err := e.client.AddConstraint(ctx, constraint.DeepCopy()); err != nil {
			return nil, constraint.Origin.Fault(err)
		}
		if err := validateParameters(ctx, constraint); err != nil {
			return nil, constraint.Origin.Fault(err)
		}
	}
	return e, nil
}
