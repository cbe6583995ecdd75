// Package generate is `yurtgate immutable generate`: from Go types or CRDs to constraints or CEL rules.
package generate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/immutable"
	"github.com/yurtgate/yurtgate/internal/immutable/transition"
	"github.com/yurtgate/yurtgate/internal/report"
)

// Options are the command's choices.
type Options struct {
	// Kinds narrows the sources. Empty means all.
	Kinds []string
	// Fields are guarded in every chosen kind, besides those that it names itself.
	Fields           []immutable.Field
	ClusterAPIDryRun bool
	// AsCRD asks for CRDs with CEL rules in place of constraints.
	AsCRD             bool
	EnforcementAction string
}

// Result is the command's output.
type Result struct {
	// YAML has a document for each kind with a guarded field. Its notes stand above it as comments.
	YAML  []byte
	Notes []string
	// Incomplete is true if the output leaves some field unguarded.
	Incomplete bool
}

// Run generates the output for some sources.
func Run(ctx context.Context, sources []immutable.Source, options Options) (Result, error) {
	sources, err := choose(sources, options.Kinds)
	if err != nil {
		return Result{}, err
	}
	var result Result
	for _, source := range sources {
		if err := result.add(ctx, source, options); err != nil {
			return Result{}, fmt.Errorf("%s: %w", source.CRD.Spec.Names.Kind, err)
		}
	}
	if len(result.YAML) == 0 {
		return Result{}, errors.New(strings.Join(append(result.Notes, fmt.Sprintf(
			"no field to guard: mark one with +immutable, list it in the CRD's annotation %s, or pass --field", immutable.FieldsAnnotation)), "\n"))
	}
	return result, nil
}

func choose(sources []immutable.Source, kinds []string) ([]immutable.Source, error) {
	if len(sources) == 0 {
		return nil, errors.New("the input holds no CustomResourceDefinition")
	}
	var chosen []immutable.Source
	var known []string
	for _, source := range sources {
		kind := source.CRD.Spec.Names.Kind
		known = append(known, kind)
		if len(kinds) > 0 && !slices.Contains(kinds, kind) {
			continue
		}
		if slices.ContainsFunc(chosen, func(other immutable.Source) bool { return other.CRD.Name == source.CRD.Name }) {
			return nil, fmt.Errorf("the input defines %s twice", source.CRD.Name)
		}
		chosen = append(chosen, source)
	}
	for _, kind := range kinds {
		if !slices.Contains(known, kind) {
			return nil, fmt.Errorf("the input has no kind %q, only %s", kind, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

func (r *Result) add(ctx context.Context, source immutable.Source, options Options) error {
	target, err := immutable.NewTarget(source, options.Fields)
	if err != nil {
		return err
	}
	if len(target.Fields) == 0 {
		r.note(target, nil)
		return nil
	}
	target.ClusterAPIDryRun = target.ClusterAPIDryRun || options.ClusterAPIDryRun
	document, notes, err := render(ctx, target, options)
	if err != nil {
		return err
	}
	r.YAML = append(r.YAML, "---\n"...)
	for _, line := range r.note(target, notes) {
		r.YAML = fmt.Appendf(r.YAML, "# %s\n", line)
	}
	r.YAML = append(r.YAML, document...)
	return nil
}

// note records the target's notes and more, each once though several API versions gave it.
func (r *Result) note(target immutable.Target, more []immutable.Note) []string {
	var lines []string
	for _, note := range slices.Concat(target.Notes, more) {
		r.Incomplete = r.Incomplete || note.Unguarded
		if line := report.Printable(target.CRD.Spec.Names.Kind + ": " + note.String()); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	r.Notes = append(r.Notes, lines...)
	return lines
}

func render(ctx context.Context, target immutable.Target, options Options) ([]byte, []immutable.Note, error) {
	if !options.AsCRD {
		constraint, notes := target.Constraint(options.EnforcementAction)
		document, err := yaml.Marshal(constraint)
		return document, notes, err
	}
	crd, notes, err := transition.AddRules(ctx, target)
	if err != nil {
		return nil, nil, err
	}
	document, err := yaml.Marshal(struct {
		*apiextensionsv1.CustomResourceDefinition
		// Status hides the CRD's own, which does not belong in a manifest.
		Status *struct{} `json:"status,omitempty"`
	}{CustomResourceDefinition: crd})
	return document, notes, err
}
