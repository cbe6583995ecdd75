package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"os"
	"path/filepath"
	"text/template"
	"time"
)

// listings are what other tools read to find a release.
//
//go:embed listings
var listings embed.FS

// writeListing fills in a template of the folder listings.
func (r release) writeListing(name, to string, data any) error {
	listing, err := template.New(name).Funcs(template.FuncMap{
		"version":  func() string { return r.version },
		"time":     func() string { return r.time.Format(time.RFC3339) },
		"homepage": r.homepage,
		"page":     r.page,
		"quote": func(text string) (string, error) {
			quoted, err := json.Marshal(text)
			return string(quoted), err
		},
	}).ParseFS(listings, "listings/"+name)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := listing.Execute(&text, data); err != nil {
		return err
	}
	return os.WriteFile(to, text.Bytes(), 0o644)
}

// writeKrewManifest names the file after the plugin, as krew's index wants it.
func (r release) writeKrewManifest() error {
	type download struct{ OS, Arch, Archive, Checksum, Program string }
	var downloads []download
	for _, p := range r.platforms {
		sum, err := r.checksum(r.programArchive(p))
		if err != nil {
			return err
		}
		downloads = append(downloads, download{p.os, p.arch, r.programArchive(p), sum, p.executable(cli)})
	}
	return r.writeListing("krew.yaml.tmpl", filepath.Join(r.out, "yurtgate.yaml"), downloads)
}
