package outcome

import (
	"cmp"
	"path/filepath"
	"slices"
)

// Evidence is what a run saw, beyond its findings.
type Evidence struct {
	// Sightings has an entry for every object that the run knew of.
	Sightings map[Subject][]Sighting
}

// HasUnjudged reports whether some object of a kind was known, but no rule looked at it.
func (e Evidence) HasUnjudged(kind string) bool {
	for subject, sightings := range e.Sightings {
		if subject.Kind == kind && !slices.ContainsFunc(sightings, func(s Sighting) bool { return len(s.Rules) > 0 }) {
			return true
		}
	}
	return false
}

// Subject is an object, whatever its API version.
type Subject struct {
	Group, Kind, Namespace, Name string
}

// Sighting is an object in one root, and the rules that looked at it there. One that was only known has neither.
type Sighting struct {
	Root  string
	Rules []RuleKey
}

// The reasons for which a finding is fixed.
const (
	Repaired = "the rule no longer objects"
	Gone     = "the object is gone"
)

// Subject returns the finding's object.
func (f Finding) Subject() Subject {
	id := f.identity()
	return Subject{id.group, id.kind, id.namespace, id.name}
}

// Is reports whether this is a baseline's finding again. A baseline of 0.1.0 has no roots and no rule kinds.
// One of 0.2.0 has no units, and may have taken another folder for the root of the same file.
func (f Finding) Is(old Finding) bool {
	isSameRoot := old.Root == f.Root || old.Root == "" || old.Unit == "" && f.Unit != "" && old.File == f.File && holds(f.Root, old.Root)
	isSameUnit := old.Unit == f.Unit || old.Unit == "" || f.Unit == ""
	return f.identity() == old.identity() && f.RuleKey().fits(old.RuleKey()) && isSameRoot && isSameUnit
}

// ledger is some findings, each of which can be taken once.
type ledger map[identity][]Finding

func newLedger(findings []Finding) ledger {
	l := ledger{}
	for _, f := range findings {
		l[f.identity()] = append(l[f.identity()], f)
	}
	return l
}

// take removes the first finding that fits, among those with the identity of one.
func (l ledger) take(like Finding, fits func(Finding) bool) bool {
	id := like.identity()
	at := slices.IndexFunc(l[id], fits)
	if at >= 0 {
		l[id] = slices.Delete(l[id], at, at+1)
	}
	return at >= 0
}

// Compare marks each finding new or known, and counts the baseline's others as exempted, fixed or unchecked. It sorts the report.
func (r *Report) Compare(baseline *Report) {
	r.Sort()
	earlier := slices.Clone(baseline.Findings)
	for i, old := range earlier {
		earlier[i].Namespace = r.Source(old.Cluster).namespaceOf(old)
	}
	unmatched := newLedger(earlier)
	var counts Comparison
	for i, finding := range r.Findings {
		if unmatched.take(finding, finding.Is) {
			r.Findings[i].Status = Known
			counts.Known++
		} else {
			r.Findings[i].Status = New
			counts.New++
		}
	}
	for _, finding := range r.Exempted {
		if unmatched.take(finding, finding.Is) {
			counts.Exempted++
		}
	}

	r.Fixed, r.Unchecked = nil, nil
	for _, gone := range unmatched {
		for _, old := range gone {
			// What was right to run then may do harm now.
			old.Command = ""
			old.Status, old.Reason = r.fateOf(old, baseline)
			if old.Status == Unchecked {
				r.Unchecked = append(r.Unchecked, old)
			} else {
				r.Fixed = append(r.Fixed, old)
			}
		}
	}
	slices.SortFunc(r.Fixed, compareFindings)
	slices.SortFunc(r.Unchecked, compareFindings)
	counts.Fixed, counts.Unchecked = len(r.Fixed), len(r.Unchecked)
	r.Summary.Baseline = &counts
}

// namespaceOf returns the namespace that a baseline's object has in this run. Release 0.1.0 stored a manifest's namespace as
// it was written, so it may lack the default one, or have one on a kind without namespaces.
func (s Source) namespaceOf(old Finding) string {
	subject := old.Subject()
	if old.File == "" || s.Evidence.Sightings[subject] != nil {
		return old.Namespace
	}
	subject.Namespace = ""
	if old.Namespace == "" {
		subject.Namespace = "default"
	}
	if s.Evidence.Sightings[subject] == nil {
		return old.Namespace
	}
	return subject.Namespace
}

// fateOf says what became of a baseline's finding that this run did not make. It is fixed only
// if its rule looked at that object again, or the object is gone.
func (r *Report) fateOf(old Finding, baseline *Report) (Status, string) {
	now := r.Source(old.Cluster)
	switch {
	case r.Summary.Command != baseline.Summary.Command:
		return Unchecked, "the baseline is from " + baseline.Summary.Command
	case !now.WasRead():
		return Unchecked, cmp.Or(old.Cluster, "its input") + " was not read"
	case old.Root != "" && !slices.Contains(now.Roots, old.Root):
		return Unchecked, "its root was not built"
	}
	sightings := slices.DeleteFunc(slices.Clone(now.Evidence.Sightings[old.Subject()]), func(s Sighting) bool {
		return old.Root != "" && s.Root != "" && s.Root != old.Root
	})
	if len(sightings) == 0 {
		if reason := now.mayHaveMissed(old, baseline.Source(old.Cluster), r.Summary.Command); reason != "" {
			return Unchecked, reason
		}
		return Fixed, Gone
	}

	// A baseline of the first release does not say which of the rules of one name made a finding.
	keys := []RuleKey{old.RuleKey()}
	for _, rule := range baseline.Source(old.Cluster).Rules {
		if old.RuleKey().fits(rule.Key()) {
			keys = append(keys, rule.Key())
		}
	}
	for _, key := range keys {
		if reason := now.whyNotSeen(key, sightings, baseline.Source(old.Cluster)); reason != "" {
			return Unchecked, reason
		}
	}
	return Fixed, Repaired
}

// whyNotSeen says why a rule could not have found in an object what it found before, or "".
func (s Source) whyNotSeen(key RuleKey, sightings []Sighting, before Source) string {
	reason := s.whyNotRun(key, before)
	if reason == "" && !slices.ContainsFunc(sightings, func(s Sighting) bool { return slices.ContainsFunc(s.Rules, key.fits) }) {
		return "its rule did not look at this object"
	}
	return reason
}

// whyNotRun says why a rule could not have found in any object what it found before, or "".
func (s Source) whyNotRun(key RuleKey, before Source) string {
	// A check that the baseline skipped too cannot be the one that made its finding.
	isNewGap := func(gap Gap) bool { return gap.Rule == key.Name && !slices.Contains(before.NotEvaluated, gap) }
	switch rule, gap := s.Rule(key), slices.IndexFunc(s.NotEvaluated, isNewGap); {
	case rule.Name == "":
		return "its rule is not loaded"
	case rule.Status != "" && rule.Status != Checked && rule.Status != NothingMatched:
		return "its rule is " + string(rule.Status)
	case gap >= 0:
		return "its rule needs " + s.NotEvaluated[gap].Needs
	}
	return ""
}

// mayHaveMissed says why an object that the run did not see may still be there, or "".
func (s Source) mayHaveMissed(old Finding, before Source, command string) string {
	hides := func(skip Skipped) bool { return skip.Kind == "" && holds(skip.File, old.File) }
	// A renamed export may replace the earlier one. But if this run read only part of the earlier input, the rest may still exist.
	isPartOfBefore := func(now string) bool {
		return slices.ContainsFunc(before.Inputs, func(then string) bool { return holds(then, now) })
	}
	holdsFile := func(now string) bool { return holds(now, old.File) }
	isLeftOut := !slices.ContainsFunc(s.Inputs, holdsFile) && slices.ContainsFunc(s.Inputs, isPartOfBefore)
	switch {
	case command != "audit":
		return "the change does not touch this object"
	case s.Objects[old.Kind] == 0:
		return "no " + old.Kind + " was judged"
	case slices.ContainsFunc(s.Skipped, hides):
		return "its file was skipped"
	case isLeftOut:
		return "its file is not part of the run"
	}
	return ""
}

// holds reports whether a file is a path, or lies under it.
func holds(path, file string) bool {
	top, errTop := filepath.Abs(path)
	full, errFull := filepath.Abs(file)
	inside, err := filepath.Rel(top, full)
	return file != "" && cmp.Or(errTop, errFull, err) == nil && filepath.IsLocal(inside)
}
