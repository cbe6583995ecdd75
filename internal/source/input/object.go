// Package input reads Kubernetes objects from the text that people really have.
package input

// Object is one Kubernetes object and the place it came from.
type Object struct {
	APIVersion string
	Kind       string
	Namespace  string
	Name       string
	// JSON is the whole object, with apiVersion and kind even where its list left them out.
	JSON []byte
	// File is empty, and Line 0, for an object read from a cluster.
	File string
	Line int
	// Doubt is set by Scopes.Place.
	Doubt Doubt
	// Unset names the variables that still stand in it as ${NAME}, for a deployer to fill in.
	Unset []string
}

// Doubt is what is not known of the namespace of an object that states none.
type Doubt uint8

// The doubts.
const (
	NoDoubt Doubt = iota
	// NamespaceAssumed means that it was put into the default namespace, though its deployer may have another.
	NamespaceAssumed
	// ScopeUnknown means that nothing tells whether its kind has namespaces.
	ScopeUnknown
)
