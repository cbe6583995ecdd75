// Package transition gives a CRD the CEL transition rules that guard its immutable fields.
package transition

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/immutable"
)

// recreateWords are those on which GitOps tools delete an object and create it again.
var recreateWords = regexp.MustCompile(`is\simmutable|immutable\sfield`)

var messages = map[immutable.Mode]string{
	"":                   "cannot be changed, added or removed",
	immutable.Fixed:      "cannot be changed, added or removed",
	immutable.SetOnce:    "is already set and cannot change",
	immutable.AppendOnly: "can only be added to",
}

// AddRules gives a copy of the target's CRD with a rule for each field, and notes on what CEL cannot express.
func AddRules(ctx context.Context, target immutable.Target) (*apiextensionsv1.CustomResourceDefinition, []immutable.Note, error) {
	crd := target.CRD.DeepCopy()
	for _, version := range immutable.ServedVersions(crd) {
		immutable.Walk(version.Schema.OpenAPIV3Schema, immutable.Place{}, clearEarlierRules)
	}
	if err := validate(ctx, crd); err != nil {
		return nil, nil, fmt.Errorf("the API server would refuse this CRD as it is: %w", err)
	}
	listed, err := immutable.FormatFieldList(target.Fields)
	if err != nil {
		return nil, nil, err
	}
	metav1.SetMetaDataAnnotation(&crd.ObjectMeta, immutable.FieldsAnnotation, listed)
	if target.ClusterAPIDryRun {
		metav1.SetMetaDataAnnotation(&crd.ObjectMeta, immutable.DryRunAnnotation, "true")
	}

	var notes []immutable.Note
	for _, field := range target.Fields {
		for _, version := range immutable.ServedVersions(crd) {
			root := version.Schema.OpenAPIV3Schema
			node, err := immutable.Resolve(root, field.Path)
			if err != nil {
				continue // The target has a note about each version that lacks the field.
			}
			// A rule that looks for empty values inside the field is long, and may be more than the API server takes.
			looksInside := field.EmptyIsAbsent && node.Type == "object"
			err = guard(ctx, crd, root, field, target.ClusterAPIDryRun, looksInside)
			if err != nil && looksInside {
				looksInside = false
				err = guard(ctx, crd, root, field, target.ClusterAPIDryRun, false)
			}
			if err != nil {
				notes = append(notes, immutable.Note{Path: field.Path, Text: err.Error(), Unguarded: true})
				continue
			}
			notes = append(notes, differences(node, field, looksInside)...)
			if !target.IsAsRuled(field) {
				notes = append(notes, dropStricterRules(root, field)...)
			}
		}
	}
	return crd, notes, nil
}

func clearEarlierRules(node *immutable.Schema, _ immutable.Place) {
	node.XValidations = slices.DeleteFunc(node.XValidations, func(rule apiextensionsv1.ValidationRule) bool {
		return strings.HasSuffix(rule.Message, immutable.OwnMessage)
	})
	for i, rule := range node.XValidations {
		if key := immutable.KeptKey(rule); recreateWords.MatchString(rule.Message) && key != "" {
			node.XValidations[i].Message = key + " cannot be removed"
		} else if recreateWords.MatchString(rule.Message) && immutable.IsEqualityRule(rule) {
			node.XValidations[i].Message = "cannot be changed"
		}
	}
}

// dropStricterRules removes the schema's own rules for a field where they would refuse what its options admit.
func dropStricterRules(root *immutable.Schema, field immutable.Field) (notes []immutable.Note) {
	drop := func(node *immutable.Schema, isStricter func(apiextensionsv1.ValidationRule) bool) {
		node.XValidations = slices.DeleteFunc(node.XValidations, func(rule apiextensionsv1.ValidationRule) bool {
			stricter := isStricter(rule) && !strings.HasSuffix(rule.Message, immutable.OwnMessage)
			if stricter {
				notes = append(notes, immutable.Note{
					Path: field.Path,
					Text: fmt.Sprintf("the rule %q is removed, since it refuses what the options admit", rule.Rule),
				})
			}
			return stricter
		})
	}
	immutable.Walk(root, immutable.Place{}, func(node *immutable.Schema, at immutable.Place) {
		if at.Unreachable != "" || !slices.Equal(at.Path, field.Path) {
			return
		}
		ignoresOrder := field.Compare == immutable.Set && !immutable.IsUnordered(node)
		if ignoresOrder || field.Compare == immutable.Quantity || field.Mode == immutable.AppendOnly || field.EmptyIsAbsent {
			drop(node, immutable.IsEqualityRule)
		}
		if at.Parent != nil && (field.HasDefault() || field.EmptyIsAbsent) {
			drop(at.Parent, func(rule apiextensionsv1.ValidationRule) bool {
				return immutable.KeptKey(rule) == at.Path[len(at.Path)-1].Key
			})
		}
	})
	return notes
}

// guard adds a field's rule to one version of the CRD, if the API server would accept it.
func guard(
	ctx context.Context, crd *apiextensionsv1.CustomResourceDefinition, root *immutable.Schema,
	field immutable.Field, admitDryRun, looksInside bool,
) error {
	switch {
	case admitDryRun:
		return errors.New("CEL cannot tell a dry run, so its rule would refuse Cluster API's topology controller")
	case field.Path[0].Key == "metadata":
		return errors.New("CEL in a CRD cannot see an object's metadata")
	}
	anchor, rest, err := anchorOf(root, field.Path)
	if err != nil {
		return err
	}
	rule, err := expression(anchor, rest, field.Options, looksInside)
	if err != nil {
		return err
	}
	earlier := anchor.XValidations
	anchor.XValidations = append(anchor.XValidations, apiextensionsv1.ValidationRule{
		Rule:    rule,
		Message: fmt.Sprintf("%s %s%s", field.Path, messages[field.Mode], immutable.OwnMessage),
		Reason:  new(apiextensionsv1.FieldValueForbidden),
	})
	if err := validate(ctx, crd); err != nil {
		anchor.XValidations = earlier
		return whyRefused(err)
	}
	return nil
}

// anchorOf gives the node that takes a path's rule, and the path from there. A transition rule runs only
// where both objects have its node, so that is the root, or the item of the path's last keyed list.
func anchorOf(root *immutable.Schema, path immutable.Path) (anchor *immutable.Schema, rest immutable.Path, err error) {
	anchor, rest = root, path
	node := root
	for i, step := range path {
		isMapEntry := immutable.ValuesOf(node) != nil
		node = immutable.Property(node, step.Key)
		if !isTyped(node) {
			return nil, nil, errUntyped
		}
		switch {
		case isMapEntry && slices.ContainsFunc(path[i:], func(s immutable.Step) bool { return s.PairBy != "" }):
			return nil, nil, fmt.Errorf("a rule on a list's items would hold for every key of the map %s", path[:i])
		case step.PairBy == "":
		case !slices.Equal(node.XListMapKeys, []string{step.PairBy}):
			return nil, nil, fmt.Errorf("CEL pairs the items of %s only if it has listType=map and the one listMapKey %s",
				path[:i].Child(step.Key), step.PairBy)
		default:
			node = immutable.ItemsOf(node)
			anchor = node
			rest = path[i+1:]
		}
	}
	return anchor, rest, nil
}
