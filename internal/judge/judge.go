// Package judge puts objects, requests and changes before a pack's rules, and returns
// the findings with the evidence of what was and was not looked at.
package judge

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Result is the outcome for one source.
type Result struct {
	Source   outcome.Source
	Findings []outcome.Finding
	// Exempted holds what only an exemption keeps from being a finding.
	Exempted []outcome.Finding
	// Effects is nil unless a change was judged.
	Effects []outcome.Effect
	// Fleet is what an audit of a cluster read.
	Fleet *snapshot.Snapshot

	// matched counts what each rule looked at. It lacks those that were not run.
	matched map[outcome.RuleKey]int
	// lacking says what each rule needs that could not be run at all, and undecided what each needs that missed some objects.
	lacking, undecided map[outcome.RuleKey]string
	// existing has the names of the states' pools and nodes by kind, if a rule has exemptions. It lacks a kind that was not read.
	existing map[string]map[string]bool
}

func newResult() (r Result) {
	r.startAt(time.Now().UTC().Truncate(time.Second))
	return r
}

// startAt readies a result for its first verdict, and keeps the gaps and skips that it has.
func (r *Result) startAt(moment time.Time) {
	r.Source.Time = moment
	r.Source.Objects = map[string]int{}
	r.matched = map[outcome.RuleKey]int{}
	r.lacking = map[outcome.RuleKey]string{}
	r.undecided = map[outcome.RuleKey]string{}
}

const auditPoint, admissionPoint = engine.Audit, engine.Admission

// add merges the result of one unit into that of the whole run, and marks each part with the unit's root.
func (r *Result) add(unit deploy.Label, part Result) {
	root := unit.Root
	if r.Source.Objects == nil {
		r.startAt(part.Source.Time)
	}
	maps.Copy(r.lacking, part.lacking)
	maps.Copy(r.undecided, part.undecided)
	for rule, count := range part.matched {
		r.matched[rule] += count
	}
	for subject, sightings := range part.Source.Evidence.Sightings {
		for _, sighting := range sightings {
			r.sight(subject, outcome.Sighting{Root: root, Rules: sighting.Rules})
		}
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
	r.Source.PassedByExemption += part.Source.PassedByExemption
	for kind, names := range part.existing {
		r.noteExisting(kind, slices.Collect(maps.Keys(names))...)
	}
	r.Findings = withUnit(r.Findings, unit, part.Findings)
	r.Exempted = withUnit(r.Exempted, unit, part.Exempted)
	for _, effect := range part.Effects {
		effect.Root = root
		r.Effects = append(r.Effects, effect)
	}
}

// withUnit adds a unit's findings to those of the others.
func withUnit(all []outcome.Finding, unit deploy.Label, own []outcome.Finding) []outcome.Finding {
	// Several clusters may deploy one folder under one name, and nothing in a finding would tell them apart.
	namesakes := slices.DeleteFunc(slices.Clone(all), func(f outcome.Finding) bool { return f.Root != unit.Root || f.Unit != unit.Owner })
	for _, finding := range own {
		finding.Root, finding.Unit = unit.Root, unit.Owner
		if unit != (deploy.Label{}) {
			// The deployer would undo it.
			finding.Command = ""
		}
		if !slices.ContainsFunc(namesakes, func(f outcome.Finding) bool { return reflect.DeepEqual(f, finding) }) {
			all = append(all, finding)
		}
	}
	return all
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
	// lastRules are those that looked at the last object. Most objects share them.
	lastRules []outcome.RuleKey
}

// open compiles a pack and loads a state into it. It leaves out the rules that lack their data, and names them in the result.
func open(
	ctx context.Context, p *pack.Pack, point string, state *snapshot.Snapshot, inventory []input.Object, lacks []shortfall,
) (*reviewer, error) {
	result := newResult()
	result.Source.Pools = state.Pools()
	result.noteNames(p, state)
	result.noteShortfalls(lacks)
	p = p.Without(func(c *pack.Constraint) bool { return result.lacking[keyOf(c)] != "" })
	e, err := engine.New(ctx, p, point)
	if err != nil {
		return nil, err
	}
	for _, object := range slices.Concat(inventory, state.Objects()) {
		if err := e.Put(ctx, object); err != nil {
			return nil, err
		}
	}
	r := &reviewer{Result: result, pack: p, engine: e}
	for _, constraint := range p.Constraints {
		r.matched[keyOf(constraint)] = 0
	}
	return r, e.PutRecords(ctx, state.RecordsToJudgeBy())
}

// answer is the engine's verdict on a request, and its violations as findings.
type answer struct {
	engine.Verdict
	isRequest bool
	// findings holds the exempted ones too.
	findings []outcome.Finding
	gaps     []outcome.Gap
}

// review judges a request, and places the findings where the subject stands. It changes nothing, so it may run on every core.
func (r *reviewer) review(ctx context.Context, request *admissionv1.AdmissionRequest, subject input.Object) (a answer, err error) {
	if a.Verdict, err = r.engine.Judge(ctx, request); err != nil {
		return a, subject.Fault(err)
	}
	a.isRequest = request.Operation != ""
	for _, violation := range slices.Concat(a.Violations, a.Exempted) {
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
		if a.isRequest || violation.IsImplied {
			// A command repairs a stored object of the kind that its rule matches. It fits neither a request nor a generated object.
			finding.Command = ""
		}
		if violation.ExemptedBy != nil {
			finding = r.exempted(finding, violation)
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

// blame moves some findings to the lines that a person would edit: that of the cause, if there is one.
func blame(findings []outcome.Finding, cause *input.Object, blamer func() *deploy.Blamer) {
	for i := range findings {
		f := &findings[i]
		if cause != nil {
			f.File, f.Line = cause.File, cause.Line
			continue
		}
		place := blamer().Blame(input.Object{Name: f.Name, File: f.File, Line: f.Line}, f.Message)
		f.File, f.Line = place.File, place.Line
	}
}
