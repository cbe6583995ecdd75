package deploy

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// plain deploys what no deployer object names. It could be Flux or Argo CD, so it prunes, and heeds the marks of both.
type plain struct{ noInventory }

// noInventory supplies the methods of conduct for a deployer that never reinstalls, and leaves no known mark on its objects.
type noInventory struct{}

func (noInventory) reinstalls(conduct) string   { return "" }
func (noInventory) owns(metav1.ObjectMeta) bool { return false }
func (noInventory) tracksByMarks() bool         { return false }

func (plain) write(subject) Action { return Action{Verb: Apply} }

func (plain) prune(s subject) Action {
	for _, meta := range []metav1.ObjectMeta{s.stored, s.was} {
		if syncOption(meta, "Prune") == "false" {
			return Action{Verb: Keep, Why: "of " + argoOptions}
		}
		if isMarked(meta, fluxPrune, "disabled") {
			return Action{Verb: Keep, Why: "of " + fluxPrune}
		}
	}
	return Action{Verb: Delete}
}

func (p plain) cascade(s subject) Action { return p.prune(s) }

// candidates returns the folders to build as plain roots: those that no other folder refers to, and any that are still not
// reached from those. A folder under the user's paths stays a root even if one outside them has it as a base.
func (r *Revision) candidates() (roots []*entry) {
	for _, isInside := range []bool{true, false} {
		folders := slices.DeleteFunc(slices.Clone(r.survey.folders), func(f *entry) bool { return f.isInside != isInside })
		referred, reached := map[string]bool{}, map[string]bool{}
		mark := func(set map[string]bool, f *entry) {
			for _, path := range r.files.References(f.real) {
				set[path] = true
			}
		}
		for _, f := range folders {
			mark(referred, f)
		}
		for _, unless := range []map[string]bool{referred, reached} {
			for _, f := range folders {
				if isRoot := f.isNamed || !unless[f.real] && !r.files.IsPart(f.real); isRoot && !slices.Contains(roots, f) {
					roots = append(roots, f)
					mark(reached, f)
				}
			}
		}
	}
	return roots
}

func (r *Revision) plainRoot(f *entry) *Unit {
	u := &Unit{Label: Label{Root: r.files.Name(f.path)}, recipe: recipe{conduct: plain{}, folder: f.path}, revision: r, origin: f.definition}
	if f.isInside {
		u.scope = whole
	}
	if file := r.files.KustomizationIn(f.real); file != "" {
		u.specs = append(u.specs, build.Spec{
			Folder:        f.path,
			Kustomization: &build.Kustomization{File: file},
			Capabilities:  r.reader.Capabilities,
		})
	}
	if f.isChart {
		chart := &build.Chart{Release: r.reader.Release, Namespace: r.reader.Scopes.Namespace}
		for _, file := range r.files.Values {
			chart.Values = append(chart.Values, build.Values{File: file})
		}
		u.specs = append(u.specs, build.Spec{Folder: f.path, Chart: chart, Capabilities: r.reader.Capabilities})
	}
	return u
}

func (r *Revision) looseUnit(files []*entry) *Unit {
	var spec build.Spec
	for _, file := range files {
		spec.Files = append(spec.Files, file.path)
	}
	return &Unit{recipe: recipe{conduct: plain{}, specs: []build.Spec{spec}}, revision: r, scope: whole}
}

// buildPlain takes the first spec that builds. Beside a chart, a kustomization is commonly a step after Helm, and needs its output.
func (u *Unit) buildPlain(ctx context.Context) {
	var tried []string
	for i, spec := range u.specs {
		u.Output = build.Output{Inputs: tried}
		u.Add(u.revision.reader.Builder.Build(ctx, u.revision.files.Tree, spec))
		if i > 0 {
			u.gaps = []gap{{Gap: input.Gap{Subject: "the kustomization beside the chart " + u.Root, Needs: "to build without Helm's output"}}}
		}
		tried = u.Inputs
		if u.Err == nil {
			break
		}
	}
	// No deployer is known that would fetch them.
	if u.LacksCharts {
		u.Err = errors.New(u.Gaps[len(u.Gaps)-1].Subject + " is missing: fetch it with helm dependency build")
		u.Contents = input.Contents{}
		u.Gaps = nil
		u.gaps = nil
	}
	for i, object := range u.Objects {
		u.Objects[i].Unset = variablesIn(object)
	}
	for _, file := range u.specs[0].Files {
		if err := u.revision.brokenDeclaration(file); err != nil {
			broken := input.Gap{Subject: "the units that a broken file may declare: " + firstLine(err), Needs: "a repair"}
			u.gaps = append(u.gaps, gap{Gap: broken, on: []string{file}, isBlind: true})
		}
	}
}

// brokenDeclaration is the fault of a file that may hold a deployer object, and cannot be read as one.
func (r *Revision) brokenDeclaration(file string) error {
	found := r.reader.Builder.File(r.files.Tree, file)
	if r.reader.PlainOnly || len(found.Flaws) == 0 || !deployerAPI.MatchString(r.files.Text(file)) {
		return nil
	}
	return faultOfDeployers(found.Contents)
}

// faultOfDeployers is that of a broken part which may be a deployer object.
func faultOfDeployers(contents input.Contents) error {
	_, _, err := contents.Select(slices.Collect(maps.Keys(deployers)))
	return err
}

// variable does not match $${NAME}, which is how Flux is told to leave one alone.
var variable = regexp.MustCompile(`(\$+)\{([_a-zA-Z]\w*)[^}"]*\}`)

// variablesIn returns those that Flux would substitute in a manifest. A deployer object's are meant for its own unit.
func variablesIn(object input.Object) (names []string) {
	if !bytes.Contains(object.JSON, []byte("${")) || isDeployer(object) ||
		object.IsStored() || isMarked(metadataOf(object), fluxSubstitute, "disabled") {
		return nil
	}
	for _, match := range variable.FindAllSubmatch(object.JSON, -1) {
		if len(match[1]) == 1 {
			names = append(names, string(match[2]))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// looseFiles returns the files under the user's paths that belong to no unit. It leaves out what a deployer object reads or
// skips in its own folder. Unless the user named it, it also leaves out a file that a plain build reads, such as a patch.
func (r *Revision) looseFiles(declared []*Unit) (files []*entry) {
	read, folders := map[string]bool{}, map[string]bool{}
	for _, u := range declared {
		for _, path := range u.Sources {
			read[path] = true
		}
		for _, spec := range u.specs {
			folders[spec.Folder] = true
		}
	}
	// An Application of the top folder says nothing about the rest of the repository.
	isTop := folders[r.files.Top]
	delete(folders, r.files.Top)
	for _, file := range r.survey.files {
		isPassedOver := build.Holds(folders, file.path) || isTop && filepath.Dir(file.path) == r.files.Top
		if file.isInside && file.owner == nil && !read[file.real] && (file.isNamed || !r.used[file.real] && !isPassedOver) {
			files = append(files, file)
		}
	}
	return files
}

func isMarked(meta metav1.ObjectMeta, key, value string) bool {
	return strings.EqualFold(meta.Annotations[key], value) || strings.EqualFold(meta.Labels[key], value)
}

func metadataOf(object input.Object) metav1.ObjectMeta {
	var head struct {
		Metadata struct {
			Labels      map[string]string `json:"labels"`
			Annotations map[string]string `json:"annotations"`
			Finalizers  []string          `json:"finalizers"`
		} `json:"metadata"`
	}
	_ = decode(object, &head) // The reader has checked the labels and annotations.
	return metav1.ObjectMeta{Labels: head.Metadata.Labels, Annotations: head.Metadata.Annotations, Finalizers: head.Metadata.Finalizers}
}
