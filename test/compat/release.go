// Package compat holds what earlier releases offered and wrote, which every later one must keep working.
// Each folder of testdata was made by that release's own build, and is never edited.
package compat

import (
	"embed"
	"io/fs"
	"path"
)

//go:embed testdata
var testdata embed.FS

// Release is the files of one release:
//
//	offered.txt        its commands, flags, JSON keys, rules, parameters, metrics and paths, one to a line
//	manifests.yaml.gz  what its installer applied for --enforcement deny
//	state.yaml         the pools, nodes and records of a cluster that it guarded
//	baseline.json      its audit of that state
//	doctor.json        its doctor's report of that cluster
type Release string

// Releases lists them by version.
func Releases() (releases []Release) {
	folders, _ := fs.ReadDir(testdata, "testdata") // it is embedded
	for _, folder := range folders {
		releases = append(releases, Release(folder.Name()))
	}
	return releases
}

// Read returns one of the files.
func (r Release) Read(name string) ([]byte, error) {
	return testdata.ReadFile(path.Join("testdata", string(r), name))
}
