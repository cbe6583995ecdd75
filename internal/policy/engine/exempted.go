package engine

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/frameworks/constraint/pkg/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// exemptedBy is the key under which a result that is no violation lists the entries that cover it.
const exemptedBy = "yurtgate.io/exempted-by"

// exemptingDriver also returns what exemptions hide. It runs a rule again without them, and then with
// half of them at a time, so that the rule itself says which entries cover what.
type exemptingDriver struct {
	drivers.Driver
	pack     *pack.Pack
	variants map[drivers.ConstraintKey]variants
}

// variants are the copies of one constraint. Only the driver knows them, so they match nothing by themselves.
type variants struct {
	bare, whole variant
}

// variant is a constraint with a run of its entries, which starts at first.
type variant struct {
	constraint *unstructured.Unstructured
	first      int
	halves     []variant
}

func newExemptingDriver(rego drivers.Driver, p *pack.Pack) exemptingDriver {
	return exemptingDriver{rego, p, map[drivers.ConstraintKey]variants{}}
}

func (d exemptingDriver) AddConstraint(ctx context.Context, constraint *unstructured.Unstructured) error {
	if err := d.Driver.AddConstraint(ctx, constraint); err != nil {
		return err
	}
	parameters, _, _ := unstructured.NestedMap(constraint.Object, "spec", "parameters")
	entries, _ := parameters["exemptions"].([]any)
	if len(entries) == 0 || !d.pack.Templates[constraint.GetKind()].IsOurs() {
		return nil
	}
	bare, err := d.addVariant(ctx, constraint, parameters, entries[:0], 0)
	if err != nil {
		return err
	}
	whole, err := d.addVariant(ctx, constraint, parameters, entries, 0)
	d.variants[drivers.ConstraintKeyFrom(constraint)] = variants{bare, whole}
	return err
}

func (d exemptingDriver) addVariant(
	ctx context.Context, of *unstructured.Unstructured, parameters map[string]any, entries []any, first int,
) (v variant, err error) {
	parameters = maps.Clone(parameters)
	parameters["exemptions"] = entries
	v = variant{first: first, constraint: &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"parameters": parameters}}}}
	v.constraint.SetKind(of.GetKind())
	v.constraint.SetName(fmt.Sprintf("%s[%d:%d]", of.GetName(), first, first+len(entries)))
	if middle := len(entries) / 2; middle > 0 {
		v.halves = make([]variant, 2)
		if v.halves[0], err = d.addVariant(ctx, of, parameters, entries[:middle], first); err != nil {
			return v, err
		}
		if v.halves[1], err = d.addVariant(ctx, of, parameters, entries[middle:], first+middle); err != nil {
			return v, err
		}
	}
	return v, d.Driver.AddConstraint(ctx, v.constraint)
}

// asker gives the results of one constraint for the object under review.
type asker func(*unstructured.Unstructured) ([]*types.Result, error)

func (d exemptingDriver) Query(
	ctx context.Context, target string, constraints []*unstructured.Unstructured, review any, options ...reviews.ReviewOpt,
) (*drivers.QueryResponse, error) {
	response, err := d.Driver.Query(ctx, target, constraints, review, options...)
	if err != nil || len(d.variants) == 0 {
		return response, err
	}
	ask := func(constraint *unstructured.Unstructured) ([]*types.Result, error) {
		answer, err := d.Driver.Query(ctx, target, []*unstructured.Unstructured{constraint}, review, options...)
		if err != nil {
			return nil, err
		}
		return answer.Results, nil
	}
	for _, constraint := range constraints {
		hidden, err := d.hiddenBy(constraint, response.Results, ask)
		if err != nil {
			return nil, err
		}
		response.Results = append(response.Results, hidden...)
	}
	return response, nil
}

// hiddenBy returns what a constraint would add to the results without its exemptions.
func (d exemptingDriver) hiddenBy(constraint *unstructured.Unstructured, results []*types.Result, ask asker) ([]*types.Result, error) {
	key := drivers.ConstraintKeyFrom(constraint)
	copies, hasExemptions := d.variants[key]
	if !hasExemptions {
		return nil, nil
	}
	all, err := ask(copies.bare.constraint)
	if err != nil {
		return nil, err
	}
	own := slices.DeleteFunc(slices.Clone(results), func(r *types.Result) bool { return drivers.ConstraintKeyFrom(r.Constraint) != key })
	hidden := missingFrom(own, all)
	for _, result := range hidden {
		result.Constraint = constraint
		result.Metadata[exemptedBy] = []int{}
	}
	return hidden, copies.whole.attribute(hidden, ask)
}

// attribute finds by bisection which entries hide each result, and adds their indexes to it. The variant must hide them all.
func (v variant) attribute(hidden []*types.Result, ask asker) error {
	if len(hidden) == 0 {
		return nil
	}
	if v.halves == nil {
		for _, result := range hidden {
			result.Metadata[exemptedBy] = append(result.Metadata[exemptedBy].([]int), v.first)
		}
	}
	for _, half := range v.halves {
		left, err := ask(half.constraint)
		if err != nil {
			return err
		}
		if err := half.attribute(missingFrom(left, hidden), ask); err != nil {
			return err
		}
	}
	return nil
}

func missingFrom(results, wanted []*types.Result) []*types.Result {
	return slices.DeleteFunc(slices.Clone(wanted), func(want *types.Result) bool {
		return slices.ContainsFunc(results, func(have *types.Result) bool {
			return have.Msg == want.Msg && reflect.DeepEqual(have.Metadata["details"], want.Metadata["details"])
		})
	})
}
