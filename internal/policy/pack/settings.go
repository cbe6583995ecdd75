package pack

import (
	"encoding/json"
	"fmt"
	"slices"

	configv1alpha1 "github.com/open-policy-agent/gatekeeper/v3/apis/config/v1alpha1"
	"github.com/open-policy-agent/gatekeeper/v3/apis/expansion/unversioned"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/controller/config/process"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/expansion"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

const (
	expansionGroup = "expansion.gatekeeper.sh"
	configGroup    = "config.gatekeeper.sh"
	mutationGroup  = "mutations.gatekeeper.sh"
	// configName is that of the only Config that Gatekeeper reads.
	configName = "config"
)

// SettingKinds are Gatekeeper's other kinds that bear on a verdict.
var SettingKinds = input.Kinds{
	{Group: expansionGroup, Kind: input.Any}, {Group: configGroup, Kind: input.Any}, {Group: mutationGroup, Kind: input.Any},
}

// Settings say what Gatekeeper shows to the constraints.
type Settings struct {
	// Expander turns a workload into the objects that it would generate.
	Expander *expansion.System
	// Excluder knows the namespaces that the Config leaves out.
	Excluder *process.Excluder
	// Unapplied holds the objects that Gatekeeper would act on and the engine does not, such as mutators.
	Unapplied []input.Object

	objects   []input.Object
	generates []generation
}

type generation struct {
	from, to schema.GroupKind
}

// loadSettings picks them from some objects, of which a later one replaces an earlier of its kind and name.
func loadSettings(objects []input.Object) (Settings, error) {
	s := Settings{Expander: expansion.NewSystem(nil), Excluder: process.New()}
	for _, object := range objects {
		if kind := object.ID().GroupKind; SettingKinds.Has(kind) {
			isReplaced := func(old input.Object) bool { return old.ID().GroupKind == kind && old.Name == object.Name }
			s.objects = append(slices.DeleteFunc(s.objects, isReplaced), object)
		}
	}
	for _, object := range s.objects {
		var err error
		switch object.ID().GroupKind {
		case schema.GroupKind{Group: expansionGroup, Kind: "ExpansionTemplate"}:
			err = s.addExpansion(object)
		case schema.GroupKind{Group: configGroup, Kind: "Config"}:
			err = s.addConfig(object)
		default:
			s.Unapplied = append(s.Unapplied, object)
		}
		if err != nil {
			return s, object.Fault(err)
		}
	}
	return s, nil
}

// Under returns the pack with a cluster's settings beneath its own.
func (p *Pack) Under(installed []input.Object) (_ *Pack, err error) {
	whole := *p
	whole.Settings, err = loadSettings(slices.Concat(installed, p.objects))
	return &whole, err
}

func (s *Settings) addExpansion(object input.Object) error {
	var template unversioned.ExpansionTemplate
	if err := json.Unmarshal(object.JSON, &template); err != nil {
		return err
	}
	spec := template.Spec
	if action := policy.Action(spec.EnforcementAction); action != "" && !slices.Contains(policy.Actions, action) {
		return fmt.Errorf("its enforcementAction is %q: write deny, warn or dryrun", action)
	}
	for _, applyTo := range spec.ApplyTo {
		for _, kind := range applyTo.Flatten() {
			s.generates = append(s.generates, generation{
				kind.GroupKind(), schema.GroupKind{Group: spec.GeneratedGVK.Group, Kind: spec.GeneratedGVK.Kind},
			})
		}
	}
	return s.Expander.UpsertTemplate(&template)
}

func (s *Settings) addConfig(object input.Object) error {
	if object.Name != configName {
		return fmt.Errorf("a Config counts in Gatekeeper only under the name %s: rename it, or leave it out", configName)
	}
	var config configv1alpha1.Config
	err := json.Unmarshal(object.JSON, &config)
	s.Excluder.Add(config.Spec.Match)
	return err
}

// Expands reports whether an ExpansionTemplate applies to some version of a kind.
func (s Settings) Expands(kind schema.GroupKind) bool {
	return slices.ContainsFunc(s.generates, func(g generation) bool { return g.from == kind })
}

// WithGenerated adds to some kinds all that they expand into.
func (s Settings) WithGenerated(kinds input.Kinds) input.Kinds {
	kinds = slices.Clone(kinds)
	for i := 0; i < len(kinds); i++ {
		for _, g := range s.generates {
			if g.from == kinds[i] && !kinds.Has(g.to) {
				kinds = append(kinds, g.to)
			}
		}
	}
	return kinds
}
