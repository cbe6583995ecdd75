package rulegen

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// manifests returns a rule's files in templates/, once Gatekeeper's own framework has taken its template and constraint.
func manifests(ctx context.Context, p *rulesource.Project, r *rulesource.Rule) (map[string][]byte, error) {
	constraint, err := ObjectAt(r.CasesFile, r.Cases[0].Line, r.Cases[0].Constraint)
	if err != nil {
		return nil, err
	}
	// An optional rule's constraint may lack the parameters that only its user can give.
	if r.Default != nil && !r.IsOptional {
		constraint = r.Default.Object
	}
	if _, err := Load(ctx, p, r, constraint); err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	if set := SyncSet(r, ""); set != nil && !r.IsOptional {
		files[r.ID+".syncset.yaml"] = set
	}
	files[r.ID+".yaml"], err = TemplateOf(p, r).YAML()
	return files, err
}

// SyncSet is nil for a rule that reads no more than the records, which yurtgate's own SyncSet replicates.
// metadata holds lines to add there.
func SyncSet(r *rulesource.Rule, metadata string) []byte {
	kinds := slices.DeleteFunc(r.Syncs(), func(kind metav1.GroupVersionKind) bool { return kind.Group == v1alpha1.GroupVersion.Group })
	if len(kinds) == 0 {
		return nil
	}
	const head = "apiVersion: syncset.gatekeeper.sh/v1alpha1\nkind: SyncSet\nmetadata:\n  name: %s\n%sspec:\n  gvks:\n"
	text := fmt.Appendf(nil, head, strings.ToLower(r.Kind), metadata)
	for _, kind := range kinds {
		text = fmt.Appendf(text, "    - {group: %q, version: %q, kind: %q}\n", kind.Group, kind.Version, kind.Kind)
	}
	return text
}

// Load returns an engine that judges as gator does, by a rule as it is written now and one constraint of it.
func Load(ctx context.Context, p *rulesource.Project, r *rulesource.Rule, constraint input.Object) (*engine.Engine, error) {
	built := TemplateOf(p, r)
	if err := checkParameters(built, constraint); err != nil {
		return nil, constraint.Fault(err)
	}
	text, err := json.Marshal(built)
	if err != nil {
		return nil, err
	}
	template, err := ObjectAt(r.File, 1, text)
	if err != nil {
		return nil, err
	}
	loaded, err := pack.Load(pack.Options{NoDefaults: true, Policy: []input.Object{template, constraint}})
	if err != nil {
		return nil, err
	}
	return engine.New(ctx, loaded, engine.Gator)
}

// checkParameters finds a parameter that the API server would drop or refuse, and the framework lets through.
func checkParameters(t *Template, constraint input.Object) error {
	given, err := parametersOf(constraint.JSON)
	if err != nil {
		return err
	}
	for name := range given {
		if _, declared := t.Spec.CRD.Spec.Validation.OpenAPIV3Schema.Properties[name]; !declared {
			return fmt.Errorf("the rule has no parameter %s: declare it under custom.parameters in its METADATA", name)
		}
	}
	return nil
}

func parametersOf(constraint []byte) (map[string]json.RawMessage, error) {
	var given struct {
		Spec struct{ Parameters map[string]json.RawMessage }
	}
	err := json.Unmarshal(constraint, &given)
	return given.Spec.Parameters, err
}

// ObjectAt reads an object from JSON, and gives it the place that it was derived from.
func ObjectAt(file string, line int, text []byte) (input.Object, error) {
	var u unstructured.Unstructured
	if err := u.UnmarshalJSON(text); err != nil {
		return input.Object{}, &input.Error{File: file, Line: line, Cause: err}
	}
	object, err := input.FromUnstructured(&u)
	object.File, object.Line = file, line
	return object, err
}
