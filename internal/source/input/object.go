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
}
