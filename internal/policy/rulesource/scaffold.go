package rulesource

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"text/template"

	"github.com/yurtgate/yurtgate"
	"github.com/yurtgate/yurtgate/internal/policy"
)

//go:embed scaffold
var scaffoldFiles embed.FS

var scaffold = template.Must(template.ParseFS(scaffoldFiles, "scaffold/*"))

// NewRule writes a small working rule into a folder, and returns the files. It overwrites nothing.
func NewRule(dir, id string, action policy.Action) (written []string, err error) {
	p := &Project{Dir: dir}
	if err := p.readSettings(); err != nil {
		return nil, err
	}
	if err := p.checkID(id); err != nil {
		return nil, err
	}
	if _, err := fs.Stat(yurtgate.Files, "templates/"+id+".yaml"); err == nil {
		return nil, fmt.Errorf("%s is the id of one of yurtgate's rules: choose another", id)
	}
	files := []struct{ source, path string }{
		{"rule.rego.tmpl", p.Path("rego/" + id + "/rule.rego")},
		{"rule_test.rego.tmpl", p.Path("rego/" + id + "/rule_test.rego")},
		{"constraint.yaml.tmpl", p.Path("constraints/" + id + ".yaml")},
		{"cases.yaml.tmpl", p.Path("test/cases/" + id + ".yaml")},
	}
	for _, file := range files {
		if _, err := os.Lstat(file.path); err == nil {
			return nil, fmt.Errorf("%s exists already", file.path)
		}
	}
	values := struct {
		ID, Package, Kind string
		Action            policy.Action
	}{id, packageOf(id), policy.KindOf(p.KindPrefix, id), action}
	for _, file := range files {
		var text bytes.Buffer
		if err := errors.Join(scaffold.ExecuteTemplate(&text, file.source, values), os.MkdirAll(filepath.Dir(file.path), 0o755)); err != nil {
			return written, err
		}
		if err := os.WriteFile(file.path, text.Bytes(), 0o644); err != nil {
			return written, err
		}
		written = append(written, file.path)
	}
	return written, nil
}
