package judge

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// unloadedGaps names the policy that lies among the manifests and is not the pack's. gator would apply it.
func unloadedGaps(p *pack.Pack, manifests []input.Object) []input.Gap {
	candidates := PolicyKinds.Only(manifests)
	if len(candidates) == 0 {
		return nil
	}
	loaded := p.Origins()
	unloaded := slices.DeleteFunc(candidates, func(object input.Object) bool {
		return slices.ContainsFunc(loaded, func(other input.Object) bool {
			return other.ID() == object.ID() && reflect.DeepEqual(specOf(other), specOf(object))
		})
	})
	if len(unloaded) == 0 {
		return nil
	}
	return []input.Gap{{Subject: "the policy among the manifests: " + describeSome(unloaded), Needs: "to be passed with --policy"}}
}

func specOf(object input.Object) any {
	var decoded struct{ Spec any }
	_ = json.Unmarshal(object.JSON, &decoded) // It is a JSON object.
	return decoded.Spec
}

// unappliedGaps names what the pack holds and the engine does not act on.
func unappliedGaps(p *pack.Pack) (gaps []outcome.Gap) {
	if len(p.Unapplied) > 0 {
		gaps = append(gaps, outcome.Gap{
			Check: "what is changed by " + describeSome(p.Unapplied),
			Needs: "objects that are mutated already, such as a cluster's",
		})
	}
	if len(p.Idle) > 0 {
		gaps = append(gaps, outcome.Gap{Check: describeSome(p.Idle), Needs: "a constraint"})
	}
	for _, c := range p.Constraints {
		if c.Covers(names.NodeGroupKind) && p.LacksPoolLabel(c) {
			gaps = append(gaps, outcome.Gap{Rule: c.GetName(), Check: "which pool a node is in", Needs: "the parameter poolLabel: " + p.PoolLabel})
		}
	}
	return gaps
}

func describeSome(objects []input.Object) string {
	if len(objects) == 1 {
		return objects[0].Describe()
	}
	return fmt.Sprintf("%s and its like (%d in all)", objects[0].Describe(), len(objects))
}
