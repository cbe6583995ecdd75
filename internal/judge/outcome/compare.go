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
	// Exempted holds the findings that only an exemption prevented.
	Exempted []Finding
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
	Exempted = "an exemption covers it"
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
	return f.identity() == old.identity() && f.RuleKey().fits(old.RuleKey()) && isSameRoot && (old.Unit == f.Unit || old.Unit == "" || f.Unit == "")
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

// Compare marks each finding new or known, and lists the baseline's others as fixed or unchecked. It sorts the report.
func (r *Report) Compare(baseline *Report) {
	r.Sort()
	earlier := slices.Clone(baseline.Findings)
	for i, old := range earlier {
		earlier[i].Namespace = r.Source(old.Cluster).namespaceOf(old)
	}
	unmatched := newLedger(earlier)
	var counts Comparison
	for i := range r.Findings {
		finding, id := &r.Findings[i], r.Findings[i].identity()
		if at := slices.IndexFunc(unmatched[id], finding.Is); at >= 0 {
			finding.Status, unmatched[id] = Known, slices.Delete(unmatched[id], at, at+1)
			counts.Known++
		} else {
			finding.Status = New
			counts.New++
		}
	}

	var exempted []Finding
	for _, source := range r.Summary.Sources {
		for _, f := range source.Evidence.Exempted {
			f.Cluster = source.Cluster
			exempted = append(exempted, f)
		}
	}
	covered := newLedger(exempted)
	r.Fixed, r.Unchecked = nil, nil
	for id, gone := range unmatched {
		for _, old := range gone {
			// What was right to run then may do harm now.
			old.Command = ""
			if old.Status, old.Reason = r.fateOf(old, baseline); old.Status == Unchecked {
				r.Unchecked = append(r.Unchecked, old)
				continue
			}
			if slices.ContainsFunc(covered[id], func(f Finding) bool { return f.Is(old) }) {
				old.Reason = Exempted
			}
			r.Fixed = append(r.Fixed, old)
		}
	}
	slices.SortFunc(r.Fixed, compareFindings)
	slices.SortFunc(r.Unchecked, compareFindings)
	counts.Fixed, counts.Unchecked = len(r.Fixed), len(r.Unchecked)
	r.Summary.Baseline = &counts
}

// namespaceOf returns the namespace that a baseline's object has in this run. The first release took a manifest's
// as it was written: none in place of the default one, and any that stood on a kind without namespaces.
func (s Source) namespaceOf(old Finding) string {
	subject := old.Subject()
	if old.File == "" || s.Evidence.Sightings[subject] != nil {
		return old.Namespace
	}
	if subject.Namespace = ""; old.Namespace == "" {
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
	case now.Unread != "" || now.Objects == nil:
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
	// A check that the baseline skipped too cannot be the one that made its finding.
	isNewGap := func(gap Gap) bool { return gap.Rule == key.Name && !slices.Contains(before.NotEvaluated, gap) }
	switch rule, gap := s.Rule(key), slices.IndexFunc(s.NotEvaluated, isNewGap); {
	case rule.Name == "":
		return "its rule is not loaded"
	case rule.Status != Checked && rule.Status != NothingMatched:
		return "its rule is " + string(rule.Status)
	case !slices.ContainsFunc(sightings, func(s Sighting) bool { return slices.ContainsFunc(s.Rules, key.fits) }):
		return "its rule did not look at this object"
	case gap >= 0:
		return "its rule needs " + s.NotEvaluated[gap].Needs
	}
	return ""
}

// mayHaveMissed says why an object that the run did not see may still be there, or "".
func (s Source) mayHaveMissed(old Finding, before Source, command string) string {
	hides := func(skip Skipped) bool { return skip.Kind == "" && holds(skip.File, old.File) }
	// An export under another name may take an earlier one's place, but not a part of the earlier input that of the whole.
	isPartOfBefore := func(now string) bool {
		return slices.ContainsFunc(before.Inputs, func(then string) bool { return holds(then, now) })
	}
	isLeftOut := !slices.ContainsFunc(s.Inputs, func(now string) bool { return holds(now, old.File) }) && slices.ContainsFunc(s.Inputs, isPartOfBefore)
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
