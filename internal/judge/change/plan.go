// Package change turns two revisions of a set of manifests into the requests that deploying them would make.
package change

import (
	"cmp"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolversion"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Edit is one object's manifest in both revisions. One side may be nil.
type Edit struct {
	Before, After *input.Object
}

// Manifest is the newest revision of the manifest.
func (e Edit) Manifest() input.Object {
	return *cmp.Or(e.After, e.Before)
}

// Step is one request: Old is nil for a create, and New for a deletion.
type Step struct {
	Operation admissionv1.Operation
	Old, New  *input.Object
	// Manifest is where a finding points.
	Manifest input.Object
}

// Diff pairs distinct manifests by identity and returns those that differ, in stages: pools
// before their nodes, deletions last and nodes first. No edit depends on another of its stage.
func Diff(before, after []input.Object) [][]Edit {
	unpaired := make(map[input.ID]*input.Object, len(before))
	for i := range before {
		// An object with a generated name is created anew each time.
		if before[i].Name != "" {
			unpaired[before[i].ID()] = &before[i]
		}
	}
	var edits []Edit
	for i := range after {
		edit := Edit{Before: unpaired[after[i].ID()], After: &after[i]}
		delete(unpaired, after[i].ID())
		if edit.Before == nil || !jsonpatch.Equal(edit.Before.JSON, edit.After.JSON) {
			edits = append(edits, edit)
		}
	}
	for i := range before {
		if unpaired[before[i].ID()] != nil {
			edits = append(edits, Edit{Before: &before[i]})
		}
	}
	stages := make([][]Edit, stageCount)
	for _, edit := range edits {
		stages[edit.stage()] = append(stages[edit.stage()], edit)
	}
	return slices.DeleteFunc(stages, func(stage []Edit) bool { return stage == nil })
}

const (
	writeContainers = iota
	writeOthers
	deleteOthers
	deletePools
	stageCount
)

func (e Edit) stage() int {
	kind := e.Manifest().ID().GroupKind
	switch {
	case e.After == nil && kind == names.PoolGroupKind:
		return deletePools
	case e.After == nil:
		return deleteOthers
	case kind == names.PoolGroupKind || kind.String() == "Namespace":
		return writeContainers
	default:
		return writeOthers
	}
}

// Step returns the request that deploys the edit over the stored object, which is nil
// if there is none. ok is false if what is to be deleted is gone already.
func (e Edit) Step(stored *input.Object) (step Step, ok bool, err error) {
	step.Manifest = e.Manifest()
	if stored == nil {
		step.Operation, step.New = admissionv1.Create, e.After
		return step, e.After != nil, nil
	}
	old, err := poolversion.ServedAs(*stored, step.Manifest.APIVersion)
	if err != nil {
		return step, false, err
	}
	step.Operation, step.Old = admissionv1.Delete, &old
	if e.After == nil {
		return step, true, nil
	}
	updated, err := apply(old, e)
	if err != nil {
		return step, false, step.Manifest.Fault(err)
	}
	step.Operation, step.New = admissionv1.Update, &updated
	return step, true, nil
}
