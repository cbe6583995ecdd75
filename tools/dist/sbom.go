package main

import (
	"bytes"
	"cmp"
	"debug/buildinfo"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	cyclonedx "github.com/CycloneDX/cyclonedx-go"
)

// writeSBOM lists the modules that Go linked into each program, on any platform. The images hold nothing else.
func (r release) writeSBOM() error {
	components := map[string]cyclonedx.Component{}
	linked := map[string][]string{}
	for binary := range r.binaries {
		info, err := buildinfo.ReadFile(binary)
		if err != nil {
			return err
		}
		program := strings.TrimSuffix(filepath.Base(binary), ".exe")
		components[program] = cyclonedx.Component{BOMRef: program, Type: cyclonedx.ComponentTypeApplication, Name: program, Version: r.version}
		link := func(module, version string) {
			url := "pkg:golang/" + module + "@" + strings.ReplaceAll(version, "+", "%2B")
			components[url] = cyclonedx.Component{BOMRef: url, Type: cyclonedx.ComponentTypeLibrary, Name: module, Version: version, PackageURL: url}
			linked[program] = append(linked[program], url)
		}
		link("stdlib", strings.TrimPrefix(info.GoVersion, "go"))
		for _, module := range info.Deps {
			module = cmp.Or(module.Replace, module)
			link(module.Path, module.Version)
		}
	}

	const whole = "release"
	linked[whole] = slices.Collect(maps.Keys(linked))
	bom := cyclonedx.NewBOM()
	bom.Metadata = &cyclonedx.Metadata{
		Timestamp: r.time.Format(time.RFC3339),
		Component: &cyclonedx.Component{BOMRef: whole, Type: cyclonedx.ComponentTypeApplication, Name: r.repository, Version: r.version},
	}
	bom.Components = new(slices.SortedFunc(maps.Values(components), func(a, b cyclonedx.Component) int {
		return cmp.Compare(a.BOMRef, b.BOMRef)
	}))
	bom.Dependencies = &[]cyclonedx.Dependency{}
	for _, name := range slices.Sorted(maps.Keys(linked)) {
		*bom.Dependencies = append(*bom.Dependencies, cyclonedx.Dependency{
			Ref:          name,
			Dependencies: new(slices.Compact(slices.Sorted(slices.Values(linked[name])))),
		})
	}
	var text bytes.Buffer
	if err := cyclonedx.NewBOMEncoder(&text, cyclonedx.BOMFileFormatJSON).SetPretty(true).Encode(bom); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.out, fmt.Sprintf("yurtgate_%s_sbom.cdx.json", r.version)), text.Bytes(), 0o644)
}
