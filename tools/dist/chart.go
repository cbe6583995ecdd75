package main

import (
	"os"
	"path/filepath"
)

// packageChart has the user's helm package a copy of the chart whose values name the released images.
func (r release) packageChart() error {
	source := filepath.Join(r.root, "charts", "yurtgate")
	chart := filepath.Join(r.scratch, "chart")
	if err := os.CopyFS(chart, os.DirFS(source)); err != nil {
		return err
	}
	if err := r.nameRegistry(filepath.Join(source, "values.yaml"), filepath.Join(chart, "values.yaml")); err != nil {
		return err
	}
	return r.command("helm", "package", chart, "--destination", r.out).Run()
}
