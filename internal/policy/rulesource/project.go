// Package rulesource reads a folder of rules as people write them: rego/, constraints/ and test/cases/.
// yurtgate's own repository is one such folder, and a policy team's is another.
package rulesource

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

const settingsFile = "rego/settings.yaml"

var kindPrefix = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)

// Project is a folder of rules.
type Project struct {
	Dir string
	settings
	Rules []*Rule
	// Libraries are those that the rules can import, the project's and yurtgate's, by name.
	Libraries map[string]*Module
	// Tests are the Rego files that hold unit tests.
	Tests []*Module
}

type settings struct {
	// KindPrefix starts the kind of each rule's constraints.
	KindPrefix string `json:"kindPrefix"`
}

// Open reads and compiles every rule. An error names the file and the line to edit.
func Open(dir string) (*Project, error) {
	p := &Project{Dir: dir}
	entries, err := os.ReadDir(p.Path("rego"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() || e.Name() == "lib" || e.Name()[0] == '.' })
	if len(entries) == 0 {
		return nil, fmt.Errorf("%s holds no rule: write one with `yurtgate rule new ID`, or name another folder with --dir", p.Path("rego"))
	}
	if err := p.readSettings(); err != nil {
		return nil, err
	}
	if err := p.readLibraries(); err != nil {
		return nil, err
	}
	faults := []error{p.checkEveryRegoFileIsRead()}
	for _, entry := range entries {
		rule, err := p.readRule(entry.Name())
		p.Rules = append(p.Rules, rule)
		faults = append(faults, err)
	}
	return p, errors.Join(faults...)
}

// checkEveryRegoFileIsRead keeps a misplaced test from passing because it never ran.
func (p *Project) checkEveryRegoFileIsRead() error {
	return fs.WalkDir(os.DirFS(p.Dir), "rego", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && path.Ext(name) == ".rego" && strings.Count(name, "/") != 2 {
			return faultf(p.Path(name), 0, "it would not be read here: move it into a rule's folder, or into rego/lib")
		}
		return err
	})
}

// IsPack reports whether this is yurtgate's own repository.
func (p *Project) IsPack() bool {
	return p.KindPrefix == policy.KindPrefix
}

// Path turns a slash-separated name within the project into one that its user can open.
func (p *Project) Path(name string) string {
	return filepath.Join(p.Dir, filepath.FromSlash(name))
}

// Read returns a file's text with the line ends and encoding that generated files have.
func (p *Project) Read(name string) ([]byte, error) {
	raw, err := os.ReadFile(p.Path(name))
	if err != nil {
		return nil, input.InFile(p.Path(name), err)
	}
	if path.Ext(name) != ".rego" && path.Ext(name) != ".md" {
		if err := input.CheckLimits(p.Path(name), raw); err != nil {
			return nil, err
		}
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err
}

func (p *Project) readSettings() error {
	p.KindPrefix = "Custom"
	text, err := p.Read(settingsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = yaml.UnmarshalStrict(text, &p.settings)
	}
	if err == nil && !kindPrefix.MatchString(p.KindPrefix) {
		err = errors.New("kindPrefix must be one capitalised word, such as Acme")
	}
	if err != nil {
		return input.InFile(p.Path(settingsFile), err)
	}
	return nil
}

func faultf(file string, line int, format string, args ...any) error {
	return &input.Error{File: file, Line: line, Cause: fmt.Errorf(format, args...)}
}
