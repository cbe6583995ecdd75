package pack

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	regoschema "github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

func isCompact(object input.Object) bool {
	return isConstraint(object) && object.Kind == compact.Kind
}

var embeddedCompact = sync.OnceValues(func() (*Template, error) {
	objects, err := readEmbedded(compact.TemplateFile)
	if err != nil {
		return nil, err
	}
	loaded, err := loadTemplates(objects, nil)
	return loaded[compact.Kind], err
})

// unfolder turns compact constraints into one for each rule, so that nothing past Load knows of the compact form.
type unfolder struct {
	pack *Pack
	// template is the compact one, or nil if the input has none and the embedded rules stand in.
	template *Template
	// defaults are the embedded constraints by id, which tell the kinds that each rule judges.
	defaults map[string]input.Object
	// perRule holds the kinds that also have a constraint of their own, whose template must stay.
	perRule map[string]bool
}

func (p *Pack) newUnfolder(objects []input.Object) (*unfolder, error) {
	u := &unfolder{pack: p, template: p.Templates[compact.Kind], defaults: map[string]input.Object{}, perRule: map[string]bool{}}
	constraints, err := shippedConstraints()
	for _, object := range constraints {
		u.defaults[object.Name] = object
	}
	for _, object := range objects {
		u.perRule[object.Kind] = true
	}
	if u.template == nil || err != nil {
		return u, err
	}
	delete(p.Templates, compact.Kind)
	p.folded = append(p.folded, u.template.Origin)
	shipped, err := embeddedCompact()
	if err == nil {
		u.template.Shipped = reflect.DeepEqual(shipped.Spec.Targets, u.template.Spec.Targets)
	}
	return u, err
}

func (u *unfolder) unfold(object input.Object) (unfolded []*Constraint, err error) {
	u.pack.folded = append(u.pack.folded, object)
	whole, err := newConstraint(object, &Template{ConstraintTemplate: &templates.ConstraintTemplate{}})
	if err != nil {
		return nil, err
	}
	if err := compact.CheckLayout(whole.Unstructured); err != nil {
		return nil, err
	}
	rules := compact.Read(whole.Unstructured)
	for _, id := range slices.Sorted(maps.Keys(rules)) {
		if u.defaults[id].Name == "" {
			known := strings.Join(slices.Sorted(maps.Keys(u.defaults)), ", ")
			return nil, fmt.Errorf("there is no rule %s in this release: use one of %s", id, known)
		}
		c, err := u.rule(whole, id, rules[id])
		if err != nil {
			return nil, fmt.Errorf("rule %s: %w", id, err)
		}
		unfolded = append(unfolded, c)
	}
	return unfolded, nil
}

// rule returns the constraint that does what one entry of a compact constraint does.
func (u *unfolder) rule(whole *Constraint, id string, settings compact.Settings) (*Constraint, error) {
	template, err := u.templateOf(id)
	if err != nil {
		return nil, err
	}
	shipped, err := newConstraint(u.defaults[id], template)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(shipped.matches, func(kind schema.GroupKind) bool { return !whole.Covers(kind) }); i >= 0 {
		return nil, fmt.Errorf("it judges the kind %s, which spec.match.kinds leaves out", shipped.matches[i].Kind)
	}

	single := whole.DeepCopy()
	single.SetKind(template.Kind())
	single.SetName(id)
	match, _, _ := unstructured.NestedMap(shipped.Object, "spec", "match")
	own, _, _ := unstructured.NestedMap(whole.Object, "spec", "match")
	delete(own, "kinds")
	maps.Copy(match, own)
	spec := single.Object["spec"].(map[string]any) // It has parameters.
	parameters := map[string]any{}
	spec["match"], spec["parameters"] = match, parameters
	for name, value := range settings {
		if _, err := compact.Write(single, id, name, value); err != nil {
			return nil, err
		}
	}
	for name := range parameters {
		if !template.Takes(name) {
			return nil, fmt.Errorf("it has no parameter %s", name)
		}
	}
	object, err := input.FromUnstructured(single)
	if err != nil {
		return nil, err
	}
	c, err := newConstraint(object, template)
	if err != nil {
		return nil, err
	}
	c.Origin = whole.Origin
	if settings[compact.Lifted] == true {
		c.liftedEntry = id
	}
	if action, ok := settings[compact.AuditAction].(string); ok {
		err = c.setActionAt(policy.Action(action), util.AuditEnforcementPoint, util.GatorEnforcementPoint)
	}
	return c, err
}

// templateOf returns a rule's template with the Rego that the compact template holds for it.
func (u *unfolder) templateOf(id string) (*Template, error) {
	kind := u.defaults[id].Kind
	if u.template == nil || u.perRule[kind] {
		return u.pack.Templates[kind], nil
	}
	embedded, _ := embeddedPolicy() // Load has read it.
	i := slices.IndexFunc(embedded, func(o input.Object) bool { return o.ID() == TemplateOf(u.defaults[id].ID()) })
	loaded, err := loadTemplates(embedded[i:i+1], nil)
	if err != nil {
		return nil, err
	}
	template := loaded[kind]
	template.Origin, template.Shipped = u.template.Origin, u.template.Shipped
	if !template.Shipped {
		if template.Spec.Targets, err = targetsOf(u.template, id); err != nil {
			return nil, err
		}
	}
	u.pack.Templates[kind] = template
	u.perRule[kind] = true
	return template, nil
}

// oneRule runs a compact template for one rule, and gives its violations as that rule's own template would.
const oneRule = `package rule

import data.lib.whole

violation contains {"msg": trim_prefix(found.msg, "[%[1]s] "), "details": object.remove(object.get(found, "details", {}), {"rule"})} if {
	parameters := object.union(input.parameters, {"rules": {"%[1]s": input.parameters}})
	some found in whole.violation with input.parameters as parameters
}
`

var packageLine = regexp.MustCompile(`(?m)^package .*$`)

// targetsOf keeps all the Rego of a compact template that is not this release's, so that the verdict is still the cluster's.
func targetsOf(whole *Template, id string) ([]templates.Target, error) {
	targets := whole.DeepCopy().Spec.Targets
	if len(targets) != 1 || len(targets[0].Code) != 1 {
		return nil, fmt.Errorf("the template %s must have one target, in Rego", whole.Name)
	}
	source, err := regoschema.GetSource(targets[0].Code[0])
	if err != nil {
		return nil, err
	}
	source.Libs = append(source.Libs, packageLine.ReplaceAllString(source.Rego, "package lib.whole"))
	source.Rego = fmt.Sprintf(oneRule, id)
	targets[0].Code[0].Source = &templates.Anything{Value: source.ToUnstructured()}
	return targets, nil
}

// tellApart lets the strongest constraint of a rule keep its id, where one source has the rule twice: in both forms,
// or in two compact constraints. Gatekeeper runs them all, so the others stay, under the id and their own name.
func tellApart(constraints []*Constraint) []*Constraint {
	strength := func(c *Constraint) int {
		return slices.Index(policy.Actions, cmp.Or(c.ActionAt(util.WebhookEnforcementPoint), policy.Dryrun))
	}
	slices.SortStableFunc(constraints, func(a, b *Constraint) int { return strength(a) - strength(b) })
	taken := map[[2]string]bool{}
	for _, c := range constraints {
		if taken[[2]string{c.GetKind(), c.GetName()}] {
			c.SetName(c.GetName() + "." + c.Origin.Name)
		}
		taken[[2]string{c.GetKind(), c.GetName()}] = true
	}
	return constraints
}
