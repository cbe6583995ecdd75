package rulesource

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate"
	"github.com/yurtgate/yurtgate/internal/policy"
)

// TestBuilders is the one library of ours that is for unit tests alone.
const TestBuilders = "given_test"

var metadataBlock = regexp.MustCompile(`(?m)^# METADATA\n(#.*\n)*`)

// Module is a Rego file and the METADATA of its package.
type Module struct {
	File        string
	Syntax      *ast.Module
	Title       string
	Description string
	Custom      Custom
	// Source is the text without its METADATA, as a template holds it.
	Source string
	// IsBuiltIn is true for a library that came with the command line.
	IsBuiltIn bool
}

// Custom is what yurtgate reads under `custom` in METADATA.
type Custom struct {
	Severity      string                                     `json:"severity"`
	WayOut        string                                     `json:"wayOut"`
	AdmissionOnly bool                                       `json:"admissionOnly"`
	AuditOnly     bool                                       `json:"auditOnly"`
	Needs         policy.Needs                               `json:"needs"`
	Causes        []policy.Cause                             `json:"causes"`
	Required      []string                                   `json:"required"`
	Parameters    map[string]apiextensionsv1.JSONSchemaProps `json:"parameters"`
	// Syncs are the kinds that the module reads from data.inventory.
	Syncs []metav1.GroupVersionKind `json:"syncs"`
}

func parseModule(file string, text []byte) (*Module, error) {
	syntax, err := ast.ParseModuleWithOpts(file, string(text), ast.ParserOptions{ProcessAnnotation: true})
	if err != nil {
		return nil, located(err)
	}
	m := &Module{File: file, Syntax: syntax, Source: metadataBlock.ReplaceAllString(string(text), "")}
	i := slices.IndexFunc(syntax.Annotations, func(a *ast.Annotations) bool { return a.Scope == "package" })
	if i < 0 {
		return m, nil
	}
	metadata := syntax.Annotations[i]
	m.Title = metadata.Title
	m.Description = strings.TrimSpace(metadata.Description)
	encoded, err := json.Marshal(metadata.Custom)
	if err == nil {
		err = yaml.UnmarshalStrict(encoded, &m.Custom)
	}
	if err != nil {
		return nil, faultf(file, metadata.Location.Row, "METADATA: custom: %w", err)
	}
	return m, nil
}

// located spells OPA's errors as all others: one to a line, after its file and line.
func located(err error) error {
	all, ok := errors.AsType[ast.Errors](err)
	if !ok {
		return err
	}
	var faults []error
	for _, e := range all {
		if e.Location == nil {
			return err
		}
		message := e.Message
		if e.Details != nil {
			message += "\n\t" + strings.Join(e.Details.Lines(), "\n\t")
		}
		faults = append(faults, faultf(e.Location.File, e.Location.Row, "%s", message))
	}
	return errors.Join(faults...)
}

// readModules returns a folder's Rego files by name, and adds those that hold unit tests to the project's.
func (p *Project) readModules(folder string) (map[string]*Module, error) {
	names, _ := fs.Glob(os.DirFS(p.Path(folder)), "*.rego") // The pattern is valid.
	modules := map[string]*Module{}
	for _, name := range names {
		text, err := p.Read(path.Join(folder, name))
		if err != nil {
			return nil, err
		}
		module, err := parseModule(p.Path(path.Join(folder, name)), text)
		if err != nil {
			return nil, err
		}
		name = strings.TrimSuffix(name, ".rego")
		if strings.HasSuffix(name, "_test") && name != TestBuilders {
			p.Tests = append(p.Tests, module)
		} else {
			modules[name] = module
		}
	}
	return modules, nil
}

func (p *Project) readLibraries() (err error) {
	if p.Libraries, err = p.readModules("rego/lib"); err != nil {
		return err
	}
	for name, library := range p.Libraries {
		if err := library.requirePackage("lib." + name); err != nil {
			return err
		}
	}
	if p.IsPack() {
		if p.Libraries[TestBuilders] == nil {
			return faultf(p.Path(settingsFile), 0, "the kindPrefix %s is that of yurtgate's own rules: choose another", policy.KindPrefix)
		}
		return nil
	}
	files, _ := fs.Glob(yurtgate.Libraries, "rego/lib/*.rego") // The pattern is valid.
	for _, file := range files {
		text, _ := yurtgate.Libraries.ReadFile(file) // It was just listed.
		library, err := parseModule("yurtgate's "+file, text)
		if err != nil {
			return err
		}
		name := strings.TrimSuffix(path.Base(file), ".rego")
		if own := p.Libraries[name]; own != nil {
			return faultf(own.File, 0, "yurtgate has a library named %s: give yours another name", name)
		}
		library.IsBuiltIn = true
		p.Libraries[name] = library
	}
	return nil
}

func (m *Module) requirePackage(name string) error {
	if m.Syntax.Package.Path.String() != "data."+name {
		return faultf(m.File, m.Syntax.Package.Location.Row, "the package must be named %s, after its place", name)
	}
	return nil
}

// Export is a rule of a library that has a description, which makes it part of what users may call.
type Export struct {
	Name, Signature, Description string
}

// Exports lists them in the order of the file.
func (m *Module) Exports() (exports []Export) {
	for _, rule := range m.Syntax.Rules {
		for _, metadata := range rule.Annotations {
			name := rule.Head.Ref()[0].String()
			if slices.ContainsFunc(exports, func(e Export) bool { return e.Name == name }) {
				continue
			}
			signature := name
			if len(rule.Head.Args) > 0 {
				signature = fmt.Sprint(name, rule.Head.Args)
			}
			exports = append(exports, Export{name, signature, strings.Join(strings.Fields(metadata.Description), " ")})
		}
	}
	return exports
}
