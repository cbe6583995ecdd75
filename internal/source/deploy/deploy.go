// Package deploy models Flux, Argo CD and a plain deployer: which units a revision has, how each
// is built, and which requests the difference of two revisions causes.
package deploy

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Reader holds what is the same for every revision of a command line.
type Reader struct {
	Builder *build.Builder
	// Kinds are those that matter to the caller. Only their objects become requests, or are missed as gaps.
	Kinds input.Kinds
	// Watched are further kinds whose requests the caller wants to know of, and does not judge.
	Watched input.Kinds
	Scopes  input.Scopes
	// Exclude holds patterns as in .gitignore.
	Exclude []string
	// Release is what a plain chart is rendered as, in the namespace of Scopes.
	Release      string
	Capabilities build.Capabilities

	// PlainOnly takes deployer objects for objects like any other.
	PlainOnly bool
	// Destination, if set, holds the name or the server of one cluster. The units that go to others are left out.
	Destination []string
	// Cluster may be nil.
	Cluster Cluster
}

// Files are one revision, and what the user said of it.
type Files struct {
	*build.Tree
	// Sources are this repository's URLs, and sources of Flux as KIND/NAMESPACE/NAME that hold it.
	Sources []string
	// Values are the files that every plain chart is rendered with.
	Values []string
	// State holds the snapshots that the command was given. One that lies under a path is no manifest.
	State []string
	// OnlyVersioned leaves out what Git ignores under the paths too.
	OnlyVersioned bool
}

// Cluster is what is known of the cluster that is deployed to. What it cannot read, it does not have. It must be safe for concurrent use.
type Cluster interface {
	Get(ctx context.Context, id input.ID) (input.Object, bool)
	List(ctx context.Context, kind schema.GroupKind) []input.Object
}

// Label names a unit in a report.
type Label struct {
	// Root is the folder, and empty for the loose files. Owner is the deployer object, and empty for a plain unit.
	Root, Owner string
}

func (l Label) String() string {
	switch {
	case l.Owner == "" && l.Root == "":
		return "the loose files"
	case l.Owner == "":
		return l.Root
	case l.Root == "":
		return l.Owner
	}
	return l.Root + " (" + l.Owner + ")"
}

// Unit is what one deployer object owns, or else a kustomization, a chart or the loose files.
type Unit struct {
	Label
	build.Output
	// Declaration is the deployer object.
	Declaration input.Object
	recipe

	revision *Revision
	parent   *Unit
	children []*Unit
	// origin is the plain file that its first ancestor stands in.
	origin string
	// scope says whether the user asked about it.
	scope                     scope
	isBuilt, deploysItsOwnTop bool
}

// recipe is what a deployer makes of one of its objects.
type recipe struct {
	conduct
	// folder is the place that the report calls its root.
	folder string
	specs  []build.Spec
	// made holds objects that come from no build, and madeFrom the paths that each was made from, by its name.
	made     []input.Object
	madeFrom map[string][]string
	metadata *commonMetadata
	// namespace is that of the objects which state none.
	namespace string
	// destination is empty for the cluster that the deployer object is in.
	destination string

	// basis holds the other objects that went into it, and reads the files.
	basis []input.Object
	reads []string
	// names are the paths that it points at.
	names []string
	// pins are the revisions that it tracks.
	pins []string
	// pause is why nothing is sent for now.
	pause string
	// chartVersion is set where a chart's edits wait for another version.
	chartVersion string
	// ignores reports whether its source leaves a file out.
	ignores func(path string) bool

	gaps []gap
	// isOpaque is true if nothing is known of its objects.
	isOpaque bool
	fault    error
}

// gap is a part of a unit that cannot be followed.
type gap struct {
	input.Gap
	// on lists the files whose change makes the gap matter, besides those that declare the unit. nil means any file.
	on []string
	// isBlind is true if it may hide units, which any file could belong to.
	isBlind bool
	// isStanding is true if only its coming or going bears on it.
	isStanding bool
}

func (r *recipe) cannotFollow(g gap) {
	r.gaps = append(r.gaps, g)
	r.isOpaque = true
}

// deployers says, for each kind of deployer object, which unit it declares and how that is built.
var deployers = map[schema.GroupKind]func(*declarer) error{
	{Group: "kustomize.toolkit.fluxcd.io", Kind: "Kustomization"}: (*declarer).kustomization,
	{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}:        (*declarer).helmRelease,
	{Group: "argoproj.io", Kind: "Application"}:                   (*declarer).application,
	{Group: "argoproj.io", Kind: "ApplicationSet"}:                (*declarer).applicationSet,
	{Group: "fluxcd.controlplane.io", Kind: "FluxInstance"}:       (*declarer).fluxInstance,
	{Group: "fluxcd.controlplane.io", Kind: "ResourceSet"}:        (*declarer).unknown,
}

func isDeployer(object input.Object) bool {
	return deployers[object.ID().GroupKind] != nil
}

// conduct says what a deployer sends for one object of a unit.
type conduct interface {
	// write is for an object that the unit holds.
	write(subject) Action
	// prune is for one that has left the unit.
	prune(subject) Action
	// cascade is for one whose unit is deleted.
	cascade(subject) Action
	// reinstalls says why a unit is deleted before it is deployed again, or is "".
	reinstalls(before conduct) string
	// owns reports whether the cluster's copy of an object is marked as this unit's.
	owns(stored metav1.ObjectMeta) bool
	// tracksByMarks is true if that alone makes it the unit's, however long ago it left Git.
	tracksByMarks() bool
}

// subject is what a deployer knows of an object when it decides what to send.
type subject struct {
	kind schema.GroupKind
	// was and wanted are the metadata of the earlier and the later manifest. stored is the cluster's, or was if that is unknown.
	was, wanted, stored metav1.ObjectMeta
	// owner is the stored metadata of the unit's deployer object, when that is being deleted.
	owner              metav1.ObjectMeta
	wasThere, isStored bool
	// isSame is true if both manifests are equal.
	isSame                  bool
	isChartCRD, wasChartCRD bool
	// isInstall is true if the unit is new, isLast if it has no objects left, and isIdle if none of its objects has changed.
	isInstall, isLast, isIdle bool
}

// Verb is what a deployer does with an object.
type Verb int

// The verbs.
const (
	// Nothing is sent, and there is nothing to say.
	Nothing Verb = iota
	// Apply creates the object, or merges it into the stored one.
	Apply
	// Create leaves a stored object as it is.
	Create
	// Replace drops what others have written into the stored object.
	Replace
	// Recreate deletes the stored object first.
	Recreate
	Delete
	// Keep leaves an object in the cluster though it has left its unit.
	Keep
)

// Action is a verb and its circumstances.
type Action struct {
	Verb Verb
	// Why continues "because", where the verb is not the obvious one.
	Why string
	// When is set for what is not sent yet, or not surely. It continues "is sent".
	When string
}

// Request is an action on one object. Before or After is nil where a revision lacks its manifest.
type Request struct {
	Action
	Before, After *input.Object
	// Cause is the deployer object whose change brought it about, if it was not the manifest's.
	Cause *input.Object
}

// Manifest is the newest revision of the manifest.
func (r Request) Manifest() input.Object {
	if r.After != nil {
		return *r.After
	}
	return *r.Before
}
