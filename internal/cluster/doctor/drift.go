package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// checkPolicy compares the cluster with Options.Policy. A constraint of another project counts only if that has one of its kind.
func checkPolicy(_ context.Context, in *installation) Result {
	if in.packFault != nil {
		return failed("the installed constraints cannot be compared: "+in.packFault.Error(), "Correct that constraint.")
	}
	var differences []string
	for _, want := range in.wanted.Constraints {
		have := namesake(in.all, want)
		if have == nil {
			differences = append(differences, want.GetName()+" is not in the cluster")
			continue
		}
		for _, difference := range differencesOf(have, want) {
			differences = append(differences, want.GetName()+" "+difference)
		}
		if in.wanted.Gave(want.Template) && !reflect.DeepEqual(have.Template.Spec.Targets, want.Template.Spec.Targets) {
			differences = append(differences, "the template "+have.Template.Origin.Name+" has other code")
		}
	}
	for _, have := range in.all.Constraints {
		isWantedKind := slices.ContainsFunc(in.wanted.Constraints, func(want *pack.Constraint) bool { return want.GetKind() == have.GetKind() })
		if (have.Template.IsOurs() || isWantedKind) && namesake(in.wanted, have) == nil {
			differences = append(differences, have.GetName()+" is only in the cluster")
		}
	}
	if len(differences) > 0 {
		return failed(strings.Join(slices.Compact(differences), "; "), "Sync the cluster from Git, or commit the changes that you mean to keep.")
	}
	return passed("the cluster has all %d constraints as --policy gives them", len(in.wanted.Constraints))
}

func namesake(p *pack.Pack, of *pack.Constraint) *pack.Constraint {
	for _, c := range p.Constraints {
		if c.GetKind() == of.GetKind() && c.GetName() == of.GetName() {
			return c
		}
	}
	return nil
}

func differencesOf(have, want *pack.Constraint) (differences []string) {
	for _, point := range []struct{ name, place string }{
		{engine.Admission, "at admission"}, {engine.Audit, "in the audit"}, {engine.Gator, "in gator"},
	} {
		is, should := have.ActionAt(point.name), want.ActionAt(point.name)
		if is != should {
			differences = append(differences, fmt.Sprintf("is at %s %s, not %s", actionText(is), point.place, actionText(should)))
			break
		}
	}
	for _, key := range []string{policy.SeverityAnnotation, policy.WayOutAnnotation} {
		if have.GetAnnotations()[key] != want.GetAnnotations()[key] {
			differences = append(differences, "differs in the annotation "+key)
		}
	}
	for _, section := range []string{"match", "parameters"} {
		is, _, _ := unstructured.NestedMap(have.Object, "spec", section)
		should, _, _ := unstructured.NestedMap(want.Object, "spec", section)
		keys := slices.AppendSeq(slices.Collect(maps.Keys(is)), maps.Keys(should))
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
			differences = append(differences, fieldDifferences(section+"."+key, is[key], should[key])...)
		}
	}
	return differences
}

// fieldDifferences names the items of a list that one side lacks, so an empty list is the same as none.
func fieldDifferences(field string, have, want any) (differences []string) {
	is, should := itemsOf(have), itemsOf(want)
	for _, item := range is {
		if !slices.Contains(should, item) {
			differences = append(differences, fmt.Sprintf("has %s in %s", item, field))
		}
	}
	for _, item := range should {
		if !slices.Contains(is, item) {
			differences = append(differences, fmt.Sprintf("lacks %s in %s", item, field))
		}
	}
	// A team's own rule may depend on the order. That of exemptions means nothing.
	if differences == nil && !slices.Equal(is, should) && field != "parameters.exemptions" {
		differences = append(differences, "has another order in "+field)
	}
	return differences
}

func itemsOf(value any) (texts []string) {
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	for _, item := range items {
		text, _ := json.Marshal(item) // It was decoded from JSON.
		texts = append(texts, string(text))
	}
	return texts
}
