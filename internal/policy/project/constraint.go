package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/apis/constraints"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Constraint is a rule's default constraint, and what a violation of it leads to.
type Constraint struct {
	input.Object `json:"-"`
	Metadata     struct {
		Annotations map[string]string `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Match  match.Match                           `json:"match"`
		Action policy.Action                         `json:"enforcementAction"`
		Scoped []constraints.ScopedEnforcementAction `json:"scopedEnforcementActions"`
	} `json:"spec"`
}

func (p *Project) readConstraint(r *Rule) (*Constraint, error) {
	name := "constraints/" + r.ID + ".yaml"
	text, err := p.Read(name)
	if err != nil {
		return nil, err
	}
	objects, err := input.Reader{}.Parse(p.Path(name), bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	if len(objects) != 1 || objects[0].Kind != r.Kind {
		return nil, faultf(p.Path(name), 0, "it must hold one constraint, of the kind %s", r.Kind)
	}
	c := &Constraint{Object: objects[0]}
	if err := json.Unmarshal(c.JSON, c); err != nil {
		return nil, c.Fault(err)
	}
	if c.Spec.Action == "" {
		return nil, c.Fault(errors.New("spell out its enforcementAction: dryrun, warn or deny"))
	}
	return c, nil
}

// Enforcement puts the actions into words.
func (c *Constraint) Enforcement() string {
	if c.Spec.Action != "scoped" {
		return string(c.Spec.Action)
	}
	var scopes []string
	for _, scope := range c.Spec.Scoped {
		var points []string
		for _, point := range scope.EnforcementPoints {
			points = append(points, strings.Replace(strings.TrimSuffix(point.Name, ".gatekeeper.sh"), "validation", "admission", 1))
		}
		scopes = append(scopes, fmt.Sprintf("%s in %s", scope.Action, strings.Join(points, " and ")))
	}
	return strings.Join(scopes, "; ")
}
