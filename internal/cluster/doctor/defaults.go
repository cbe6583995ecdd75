package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// Weakness is one way in which a default rule does less than in a deny install.
type Weakness struct {
	Rule   string `json:"rule"`
	How    How    `json:"how"`
	Detail string `json:"detail,omitempty"`
}

// How is the kind of a weakness.
type How string

// The kinds.
const (
	Missing  How = "missing"
	Lifted   How = "lifted"
	Lowered  How = "lowered"
	Narrowed How = "narrowed"
	Exempt   How = "exempt for everyone"
)

func (w Weakness) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s is %s %s", w.Rule, w.How, w.Detail))
}

func describe(weaknesses []Weakness) (texts []string) {
	for _, w := range weaknesses {
		texts = append(texts, w.String())
	}
	return texts
}

func checkDefaults(ctx context.Context, in *installation) Result {
	if len(in.pack.Constraints) == 0 {
		return Result{Status: Inconclusive, Detail: "there is no constraint to compare with them", Fix: fixInstall}
	}
	weak, err := weaknessesOf(ctx, in.pack)
	if err != nil {
		return Result{Status: Inconclusive, Detail: err.Error()}
	}
	if len(weak) == 0 {
		return passed("no default rule is missing, lowered, narrowed or exempt for everyone")
	}
	// All are named, however many: this is the only place that tells of them.
	result := Result{Status: Warning, Detail: strings.Join(describe(weak), "; "), Weakened: weak}
	switch {
	case in.isTrial() && !slices.ContainsFunc(weak, func(w Weakness) bool { return w.How != Lowered }):
		result.Status = Trial
	case in.wanted == nil:
		result.Fix = "Restore each that you did not mean. With --policy and your constraints in Git, doctor fails on any that differs."
	}
	return result
}

// weaknessesOf compares installed constraints with the default ones. A rule is whole if any constraint of its kind is.
func weaknessesOf(ctx context.Context, installed *pack.Pack) (all []Weakness, err error) {
	defaults, err := pack.Load(pack.Options{})
	if err != nil {
		return nil, err
	}
	for _, want := range defaults.Constraints {
		var candidates [][]Weakness
		for _, have := range installed.Constraints {
			if have.GetKind() != want.GetKind() {
				continue
			}
			weak, err := compareWithDefault(ctx, have, want)
			if err != nil {
				return nil, err
			}
			if installed.LacksPoolLabel(have) {
				weak = append(weak, Weakness{want.GetName(), Narrowed, "to another pool label than " + installed.PoolLabel})
			}
			candidates = append(candidates, weak)
		}
		if len(candidates) == 0 {
			all = append(all, Weakness{Rule: want.GetName(), How: Missing})
			continue
		}
		all = append(all, slices.MinFunc(candidates, func(a, b []Weakness) int { return len(a) - len(b) })...)
	}
	return all, nil
}

func compareWithDefault(ctx context.Context, have, want *pack.Constraint) (weak []Weakness, err error) {
	note := func(how How, detail string) { weak = append(weak, Weakness{want.GetName(), how, detail}) }
	if detail := lowering(have, want); detail != "" {
		note(Lowered, detail)
	}
	if have.IsLifted() {
		note(Lifted, "by break-glass")
	} else if match := have.Narrowing(); match != nil {
		note(Narrowed, "to "+string(match))
	}
	var kinds []string
	for _, kind := range want.Matches() {
		kinds = append(kinds, kind.Kind)
		if !have.Covers(kind) {
			note(Narrowed, "to match no "+kind.Kind)
		}
	}
	isExempt, err := engine.ExemptsEveryone(ctx, have.Exemptions(time.Now()), kinds)
	if isExempt {
		note(Exempt, "")
	}
	return weak, err
}

// lowering is empty unless an action is weaker than the default's.
func lowering(have, want *pack.Constraint) string {
	action := have.ActionAt(engine.Admission)
	// At admission, dryrun and no action at all come to the same.
	if isWeaker(cmp.Or(action, policy.Dryrun), want.ActionAt(engine.Admission)) {
		return "to " + actionText(action)
	}
	action = have.ActionAt(engine.Audit)
	if isWeaker(action, want.ActionAt(engine.Audit)) {
		return "to " + actionText(action) + " in the audit"
	}
	return ""
}

func isWeaker(action, than policy.Action) bool {
	scale := append(slices.Clone(policy.Actions), "")
	return slices.Index(scale, action) > slices.Index(scale, than)
}

func actionText(action policy.Action) string {
	return cmp.Or(string(action), "no action")
}
