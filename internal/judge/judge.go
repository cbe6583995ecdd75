// Package judge puts objects, requests and changes before a pack's rules, and returns
// the findings with the evidence of what was and was not looked at.
package judge

import (
	"cmp"
	"context"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/gitops"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/tree"
)

// Result is the outcome for one source.
type Result struct {
	Source   outcome.Source
	Findings []outcome.Finding
	// Effects is nil unless a change was judged.
	Effects []outcome.Effect
	// Fleet is what an audit of a cluster read.
	Fleet *snapshot.Snapshot

	// matched counts what each rule looked at. It lacks those that were not run.
	matched map[outcome.RuleKey]int
}

const auditPoint, admissionPoint = engine.Audit, engine.Admission

// add takes in the result of one root.
func (r *Result) add(root string, part Result) {
	if r.Source.Objects == nil {
		r.Source.Time, r.Source.Objects, r.matched = part.Source.Time, map[string]int{}, map[outcome.RuleKey]int{}
	}
	for rule, count := range part.matched {
		r.matched[rule] += count
	}
	for subject, sightings := range part.Source.Evidence.Sightings {
		for _, sighting := range sightings {
			r.sight(subject, outcome.Sighting{Root: root, Rules: sighting.Rules})
		}
	}
	for _, finding := range part.Source.Evidence.Exempted {
		finding.Root = root
		r.Source.Evidence.Exempted = append(r.Source.Evidence.Exempted, finding)
	}
	for kind, count := range part.Source.Objects {
		r.Source.Objects[kind] += count
	}
	for _, skipped := range part.Source.Skipped {
		skipped.Root = root
		r.Source.Skipped = append(r.Source.Skipped, skipped)
	}
	r.Source.Pools = append(r.Source.Pools, part.Source.Pools...)
	r.Source.NotEvaluated = append(r.Source.NotEvaluated, part.Source.NotEvaluated...)
	for _, finding := range part.Findings {
		if finding.Root = root; root != "" {
			// The deployer would undo it.
			finding.Command = ""
		}
		r.Findings = append(r.Findings, finding)
	}
	for _, effect := range part.Effects {
		effect.Root = root
		r.Effects = append(r.Effects, effect)
	}
}

func kindsOf(objects []input.Object) (kinds input.Kinds) {
	for _, object := range objects {
		if kind := object.ID().GroupKind; !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// reviewer is a pack, compiled and loaded with a state.
type reviewer struct {
	Result
	pack   *pack.Pack
	engine *engine.Engine
	// unsubstituted holds the manifests that still have a variable.
	unsubstituted map[input.ID]bool
	// lastRules are those that looked at the last object. Most objects share them.
	lastRules []outcome.RuleKey
}

func open(ctx context.Context, p *pack.Pack, point string, state *snapshot.Snapshot, inventory []input.Object) (*reviewer, error) {
	e, err := engine.New(ctx, p, point)
	if err != nil {
		return nil, err
	}
	for _, object := range slices.Concat(inventory, state.Objects()) {
		if err := e.Put(ctx, object); err != nil {
			return nil, err
		}
	}
	r := &reviewer{pack: p, engine: e}
	r.Source = outcome.Source{Time: time.Now().UTC().Truncate(time.Second), Objects: map[string]int{}, Pools: state.Pools()}
	r.matched = map[outcome.RuleKey]int{}
	for _, constraint := range p.Constraints {
		r.matched[keyOf(constraint)] = 0
	}
	return r, e.PutRecords(ctx, state.RecordsToJudgeBy())
}

func withVariables(manifests []input.Object) map[input.ID]bool {
	found := map[input.ID]bool{}
	for _, manifest := range manifests {
		if len(gitops.Variables(manifest)) > 0 {
			found[manifest.ID()] = true
		}
	}
	return found
}

// answer is the engine's verdict on a request, and its violations as findings.
type answer struct {
	engine.Verdict
	findings []outcome.Finding
	gaps     []outcome.Gap
}

// review judges a request, and places the findings where the subject stands. It changes nothing, so it may run on every core.
func (r *reviewer) review(ctx context.Context, request *admissionv1.AdmissionRequest, subject input.Object) (a answer, err error) {
	if a.Verdict, err = r.engine.Judge(ctx, request); err != nil {
		return a, subject.Fault(err)
	}
	for _, violation := range a.Violations {
		// What a rule says of a variable is no verdict on the value that Flux will put there.
		if gitops.MentionsVariable(violation.Message, string(violation.Details)) && r.unsubstituted[subject.ID()] {
			a.gaps = append(a.gaps, outcome.Gap{Rule: violation.Constraint.GetName(), Check: "a variable in " + subject.ID().String(), Needs: "it substituted"})
			continue
		}
		finding := outcome.Finding{
			Rule:       violation.Constraint.GetName(),
			RuleKind:   violation.Constraint.GetKind(),
			Action:     violation.Action,
			Severity:   violation.Constraint.Severity(),
			APIVersion: subject.APIVersion,
			Kind:       subject.Kind,
			Namespace:  subject.Namespace,
			Name:       subject.Name,
			Pool:       r.poolOf(request, subject),
			Message:    violation.Message,
			Details:    violation.Details,
			File:       subject.File,
			Line:       subject.Line,
		}
		finding.WayOut, finding.Command = violation.Constraint.WayOutOf(subject.Name, violation.Details)
		if request.Operation != "" || violation.IsImplied {
			// A request is corrected by sending another, and a command is for the kind that its rule matches.
			finding.Command = ""
		}
		a.findings = append(a.findings, finding)
	}
	return a, nil
}

// poolOf names the pool that a finding counts against: for a node, the one it is in, else the one it joins.
func (r *reviewer) poolOf(request *admissionv1.AdmissionRequest, subject input.Object) string {
	switch subject.ID().GroupKind {
	case names.PoolGroupKind:
		return subject.Name
	case names.NodeGroupKind:
		// An absent side does not decode, and is in no pool.
		old, _ := snapshot.NodeOf(input.Object{JSON: request.OldObject.Raw}, r.pack.PoolLabel)
		updated, _ := snapshot.NodeOf(input.Object{JSON: request.Object.Raw}, r.pack.PoolLabel)
		return cmp.Or(old.Pool, updated.Pool)
	}
	return ""
}

// requestFor is a request about an object, still without an operation or a body.
func requestFor(object input.Object) *admissionv1.AdmissionRequest {
	return &admissionv1.AdmissionRequest{Kind: metav1.GroupVersionKind(object.GVK()), Name: object.Name, Namespace: object.Namespace}
}

// blame moves each finding to the line that a person would edit.
func blame(findings []outcome.Finding, newBlamer func() *tree.Blamer) {
	if len(findings) == 0 {
		return
	}
	blamer := newBlamer()
	for i, f := range findings {
		place := blamer.Blame(f.Name, tree.Place{File: f.File, Line: f.Line}, f.Message)
		findings[i].File, findings[i].Line = place.File, place.Line
	}
}
