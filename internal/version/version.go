// Package version says which release a binary is.
package version

import "runtime/debug"

// Pack is the version of the templates and constraints, and of the release that ships them.
const Pack = "0.3.0"

// Build is the module version that Go stamped into the binary, or "(devel)".
func Build() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
