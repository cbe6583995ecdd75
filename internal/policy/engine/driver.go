package engine

import (
	"context"
	"encoding/json"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers"
	regodriver "github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// preparedDriver runs the shipped templates from prepared queries, on one conversion of the review.
// The framework's own driver, which compiles a query and converts the review for every template
// on every call, runs all others.
type preparedDriver struct {
	*regodriver.Driver
	pack       *pack.Pack
	referrers  input.Kinds
	store      storage.Store
	queries    map[string]*query
	parameters map[drivers.ConstraintKey]parameters
}

// parameters are a constraint's. Equal ones have the same text.
type parameters struct {
	value ast.Value
	text  string
}

func newPreparedDriver(p *pack.Pack) (*preparedDriver, error) {
	// Judging files must not reach the network.
	stock, err := regodriver.New(regodriver.DisableBuiltins(networkBuiltins...))
	return &preparedDriver{
		Driver:     stock,
		pack:       p,
		referrers:  p.PoolReferrers(),
		store:      inmem.NewWithOpts(inmem.OptRoundTripOnWrite(false), inmem.OptReturnASTValuesOnRead(true)),
		queries:    map[string]*query{},
		parameters: map[drivers.ConstraintKey]parameters{},
	}, err
}

func (d *preparedDriver) AddTemplate(ctx context.Context, template *templates.ConstraintTemplate) error {
	kind := template.Spec.CRD.Spec.Names.Kind
	if !d.pack.Templates[kind].Shipped {
		return d.Driver.AddTemplate(ctx, template)
	}
	d.queries[kind] = newQuery(ctx, template, d.store)
	return nil
}

func (d *preparedDriver) AddConstraint(ctx context.Context, constraint *unstructured.Unstructured) error {
	if d.queries[constraint.GetKind()] == nil {
		return d.Driver.AddConstraint(ctx, constraint)
	}
	fields, _, _ := unstructured.NestedMap(constraint.Object, "spec", "parameters")
	value, err := ast.InterfaceToValue(fields)
	if err != nil {
		return err
	}
	d.parameters[drivers.ConstraintKeyFrom(constraint)] = parameters{value, value.String()}
	return nil
}

func (d *preparedDriver) AddData(ctx context.Context, target string, path storage.Path, data any) error {
	if !d.pack.AllShipped() {
		if err := d.Driver.AddData(ctx, target, path, data); err != nil {
			return err
		}
	}
	if !d.isReadByShipped(path) {
		return nil
	}
	path = append(storage.Path{"inventory"}, path...)
	return storage.Txn(ctx, d.store, storage.WriteParams, func(txn storage.Transaction) error {
		if err := storage.MakeDir(ctx, d.store, txn, path[:len(path)-1]); err != nil {
			return err
		}
		return d.store.Write(ctx, txn, storage.AddOp, path, data)
	})
}

func (d *preparedDriver) RemoveData(ctx context.Context, target string, path storage.Path) error {
	if err := d.Driver.RemoveData(ctx, target, path); err != nil {
		return err
	}
	err := storage.WriteOne(ctx, d.store, storage.RemoveOp, append(storage.Path{"inventory"}, path...), nil)
	if storage.IsNotFound(err) {
		return nil
	}
	return err
}

// isReadByShipped looks at the kind in an object's path, which ends in its API version, kind and name.
func (d *preparedDriver) isReadByShipped(path storage.Path) bool {
	kind := schema.FromAPIVersionAndKind(path[len(path)-3], path[len(path)-2])
	return kind == v1alpha1.GroupVersion.WithKind(v1alpha1.Kind) || d.referrers.Has(kind.GroupKind())
}

func (d *preparedDriver) Query(
	ctx context.Context, target string, constraints []*unstructured.Unstructured, review any, options ...reviews.ReviewOpt,
) (*drivers.QueryResponse, error) {
	var shipped, others []*unstructured.Unstructured
	for _, constraint := range constraints {
		if d.queries[constraint.GetKind()] != nil {
			shipped = append(shipped, constraint)
		} else {
			others = append(others, constraint)
		}
	}
	response, err := d.Driver.Query(ctx, target, others, review, options...)
	if err != nil || len(shipped) == 0 {
		return response, err
	}
	if response == nil {
		response = &drivers.QueryResponse{}
	}
	converted, err := toRego(review)
	if err != nil {
		return nil, err
	}
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()
	evaluations := map[string]evaluation{}
	for _, constraint := range shipped {
		given := d.parameters[drivers.ConstraintKeyFrom(constraint)]
		if evaluations[given.text] == nil {
			evaluations[given.text] = newEvaluation(given.value, converted, cancel)
		}
		results, err := d.queries[constraint.GetKind()].run(ctx, constraint, evaluations[given.text])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", constraint.GetName(), err)
		}
		response.Results = append(response.Results, results...)
	}
	return response, nil
}

// toRego takes the framework's own way through float64, so that large numbers round as they do in a cluster.
// Only the fields that a rule reads become Rego values.
func toRego(review any) (ast.Value, error) {
	text, err := json.Marshal(review)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	if err := jsonv2.Unmarshal(text, &fields, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	return ast.LazyObject(fields), nil
}
