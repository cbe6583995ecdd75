package build

import (
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Spec says how a folder is built. With neither a kustomization nor a chart, Files are read as they are.
type Spec struct {
	Folder        string
	Files         []string
	Kustomization *Kustomization
	Chart         *Chart
	// Copies, if set, holds all the files that there are below CopiesTop, each with the file that it stands for.
	Copies    map[string]string
	CopiesTop string
	Variables *Variables
	Capabilities
}

// Kustomization is the file that a build starts from. Text, if set, takes its place, and the file need not exist then.
type Kustomization struct {
	File string
	Text []byte
}

// Chart is how Helm is to render a chart.
type Chart struct {
	// Release is DefaultRelease if it is empty.
	Release, Namespace string
	// Values are merged in their order, and Settings laid over them.
	Values   []Values
	Settings []Setting
	// Without holds files of the chart that count as absent.
	Without                        []string
	SkipCRDs, SkipHooks, KeepTests bool
	// IsUpgrade is what the chart finds in .Release.IsUpgrade.
	IsUpgrade bool
	// PostRenderers are kustomizations, each of which gets the render as its resources.
	PostRenderers [][]byte
}

// DefaultRelease is what Helm calls a release that was given no name.
const DefaultRelease = "release-name"

// Values are a file's, or else a text's.
type Values struct {
	File string
	Text []byte
}

// Setting is one value, as Helm's --set takes it. With a File, it is that file's text.
type Setting struct {
	Key, Value, File    string
	IsString, IsLiteral bool
}

// Capabilities are what charts are told of the cluster.
type Capabilities struct {
	KubeVersion string
	APIVersions []string
}

// Variables replace each ${NAME} in what was built.
type Variables struct {
	Known map[string]string
	// Unknown variables have a value that cannot be read here. With Open, any variable outside Known may have one too.
	Unknown []string
	Open    bool
	// An object is left alone if it has OptOut as a label or an annotation.
	OptOut struct{ Key, Value string }
}

// Output is what a folder was built into. It is shared, and must not be changed.
type Output struct {
	input.Contents
	Err error
	// Gaps are the parts that were left out. They may be the cause of Err.
	Gaps []input.Gap
	// LacksCharts is true if one of them is a chart's dependency.
	LacksCharts bool

	// Inputs are all the paths that the result depends on, as Tree.Same takes them.
	Inputs []string
	// Sources are the real paths of the files that it was made from, and Silent the templates among them that rendered nothing.
	Sources, Silent []string
	// ChartCRDs are the objects of a chart's crds folder, which Helm treats apart.
	ChartCRDs []input.ID
	// Dependencies describes the charts that must have been fetched for it.
	Dependencies string
}
