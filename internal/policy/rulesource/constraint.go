package rulesource

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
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

// readDefault looks for a rule's constraint. That of an optional rule lies in its component, where no overlay takes it unasked.
func (p *Project) readDefault(r *Rule) (err error) {
	r.Default, err = p.readConstraint(r, "constraints/"+r.ID+".yaml")
	if errors.Is(err, fs.ErrNotExist) && p.IsPack() {
		r.Default, err = p.readConstraint(r, path.Join(policy.OptionalRules, r.ID, "constraint.yaml"))
		r.IsOptional = err == nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (p *Project) readConstraint(r *Rule, name string) (*Constraint, error) {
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

// Enforcement puts a rule's default actions into words.
func (r *Rule) Enforcement() string {
	switch {
	case r.Default == nil:
		return "no default constraint"
	case r.IsOptional:
		return "off"
	case r.Default.Spec.Action != "scoped":
		return string(r.Default.Spec.Action)
	}
	var scopes []string
	for _, scope := range r.Default.Spec.Scoped {
		var points []string
		for _, point := range scope.EnforcementPoints {
			points = append(points, strings.Replace(strings.TrimSuffix(point.Name, ".gatekeeper.sh"), "validation", "admission", 1))
		}
		scopes = append(scopes, fmt.Sprintf("%s in %s", scope.Action, strings.Join(points, " and ")))
	}
	return strings.Join(scopes, "; ")
}
