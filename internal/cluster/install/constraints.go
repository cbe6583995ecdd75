package install

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
)

// ourConstraints returns those that an install of either form has put in the cluster.
func (c *cluster) ourConstraints(ctx context.Context) (all []object, err error) {
	templates, err := c.ourTemplates(ctx)
	for _, template := range templates {
		found, err := c.list(ctx, constraintKind(template), client.MatchingLabels{names.StageLabel: stageConstraints})
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, err
}

// withRulesThatAreOn adds the optional rules that the cluster runs in either form, so that no install turns one off.
func (c *cluster) withRulesThatAreOn(ctx context.Context, ids []string) ([]string, error) {
	live, err := c.ourConstraints(ctx)
	for id := range settingsOf(live) {
		if _, err := fs.Stat(yurtgate.Files, policy.OptionalRules+"/"+id); err == nil {
			ids = append(ids, id)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids))), err
}

func counterpart(wanted object, live []object) object {
	if i := slices.IndexFunc(live, func(o object) bool { return describe(o) == describe(wanted) }); i >= 0 {
		return live[i]
	}
	return nil
}

// putConstraints applies constraints with the settings that users have given their rules, wherever those rules are now.
// A rule leaves a compact constraint only after confirm has seen it in its new one, so that no interruption loses either.
func (c *cluster) putConstraints(ctx context.Context, wanted []object, confirm func(context.Context, []object) error) error {
	live, err := c.ourConstraints(ctx)
	if err != nil {
		return err
	}
	settings := settingsOf(live)
	applied, leaving := make([]object, len(wanted)), make([][]string, len(wanted))
	for i := range wanted {
		applied[i] = wanted[i].DeepCopy()
		if err := c.carry(settings, applied[i]); err != nil {
			return err
		}
		if leaving[i], err = holdOn(applied[i], counterpart(wanted[i], live)); err != nil {
			return err
		}
	}
	if err := c.apply(ctx, applied); err != nil {
		return err
	}
	if err := confirm(ctx, applied); err != nil || len(slices.Concat(leaving...)) == 0 {
		return err
	}
	for i, ids := range leaving {
		if err := c.dropRules(ctx, applied[i], ids); err != nil {
			return fmt.Errorf("%s: %w", describe(applied[i]), err)
		}
		slices.Sort(ids)
		if len(ids) > 0 {
			c.announce(fmt.Sprintf("Moving %s out of %s, to the action of this level", strings.Join(ids, ", "), describe(applied[i])))
		}
	}
	return confirm(ctx, applied)
}

// settingsOf merges where an interrupted run has left a rule in two constraints: no exemption of either is lost.
func settingsOf(live []object) map[string]compact.Settings {
	all := map[string]compact.Settings{}
	for _, constraint := range live {
		for id, settings := range compact.Read(constraint) {
			merged := compact.Settings{}
			maps.Copy(merged, settings.Own())
			maps.Copy(merged, all[id])
			exemptions, _ := merged["exemptions"].([]any)
			more, _ := settings["exemptions"].([]any)
			for _, exemption := range more {
				if !slices.ContainsFunc(exemptions, func(known any) bool { return reflect.DeepEqual(known, exemption) }) {
					exemptions = append(exemptions, exemption)
					merged["exemptions"] = exemptions
				}
			}
			all[id] = merged
		}
	}
	return all
}

func (c *cluster) carry(settings map[string]compact.Settings, constraint object) error {
	shipped := compact.Read(constraint)
	for _, id := range slices.Sorted(maps.Keys(shipped)) {
		for _, name := range slices.Sorted(maps.Keys(settings[id])) {
			if reflect.DeepEqual(settings[id][name], shipped[id][name]) {
				continue
			}
			field, err := compact.Write(constraint, id, name, settings[id][name])
			if err != nil {
				return fmt.Errorf("%s: %w", describe(constraint), err)
			}
			if field != "" {
				c.announce(fmt.Sprintf("Keeping your %s of %s", field, describe(constraint)))
			}
		}
	}
	return nil
}

// holdOn keeps in a constraint, for now, the rules that it is about to give up, and returns their ids.
func holdOn(wanted, live object) (ids []string, err error) {
	if live == nil {
		return nil, nil
	}
	staying := compact.Read(wanted)
	rules, _, _ := unstructured.NestedMap(live.Object, "spec", "parameters", "rules")
	for id, entry := range rules {
		if _, stays := staying[id]; !stays {
			ids = append(ids, id)
			if err := unstructured.SetNestedField(wanted.Object, entry, "spec", "parameters", "rules", id); err != nil {
				return nil, err
			}
		}
	}
	return ids, nil
}

// dropRules patches, since an apply would leave a key that a user has written under.
func (c *cluster) dropRules(ctx context.Context, constraint object, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	nulls := map[string]*struct{}{}
	for _, id := range ids {
		nulls[id] = nil
	}
	rules, _ := json.Marshal(nulls) // It holds only nulls.
	return c.client.Patch(ctx, constraint.DeepCopy(),
		client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"parameters":{"rules":%s}}}`, rules)))
}

// lower applies those of the constraints that exist already, so that none denies once the controller's jobs are off.
// It adds no parameter, since their templates may still be an earlier release's.
func (c *cluster) lower(ctx context.Context, constraints []object) error {
	live, err := c.ourConstraints(ctx)
	if err != nil {
		return err
	}
	var existing []object
	for _, wanted := range constraints {
		stored := counterpart(wanted, live)
		lowered := wanted.DeepCopy()
		// A compact constraint must not give up a rule's settings before another has them.
		if stored == nil && (wanted.GetKind() != compact.Kind || len(ofKind(live, wanted.GroupVersionKind())) == 0) {
			continue
		}
		for _, name := range compact.SharedParameters {
			if stored != nil && !hasParameter(stored, name) {
				unstructured.RemoveNestedField(lowered.Object, "spec", "parameters", name)
			}
		}
		existing = append(existing, lowered)
	}
	return c.putConstraints(ctx, existing, func(context.Context, []object) error { return nil })
}

// checkForm refuses a change of form that would drop what the other form has no place for.
func (c *cluster) checkForm(ctx context.Context, wanted []object) error {
	live, err := c.ourConstraints(ctx)
	for _, constraint := range live {
		if (constraint.GetKind() == compact.Kind) == (wanted[0].GetKind() == compact.Kind) {
			continue
		}
		match, _, _ := unstructured.NestedMap(constraint.Object, "spec", "match")
		delete(match, "kinds")
		if match["name"] == policy.LiftedName && constraint.GetKind() != compact.Kind {
			delete(match, "name")
		}
		var own []string
		for key := range match {
			own = append(own, "spec.match."+key)
		}
		for _, key := range []string{policy.WayOutAnnotation, policy.SeverityAnnotation} {
			if constraint.GetAnnotations()[key] != "" {
				own = append(own, "annotation "+key)
			}
		}
		if len(own) > 0 {
			return fmt.Errorf("your %s of %s would be lost in the other form: remove it first, or keep the form (--compact chooses it)",
				slices.Min(own), describe(constraint))
		}
	}
	return err
}
