package manual_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/test/manual"
)

const (
	root  = "../.."
	goRun = "go run ./cmd/yurtgate"
)

var (
	link     = regexp.MustCompile(`\]\(([^):]+)\)`) // A URL has a colon.
	heading  = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInID  = regexp.MustCompile(`[^\w -]`)
	codeSpan = regexp.MustCompile("`([^`]+)`")
	// call finds a program where a command can begin, and its arguments up to the next shell operator.
	call        = regexp.MustCompile(`(?m)(?:^|\| |&& ) *(?:kubectl )?(yurtgate|make) (.*?)(?: [#|>&].*)?$`)
	placeholder = regexp.MustCompile(`\b[A-Z]{1,9}\b|\.\.\.`)
	onlyMake    = regexp.MustCompile(`^(make .*\n)+$`)
	mark        = regexp.MustCompile(`^(?:needs a (?:cluster|host|registry|repository)(?::.*)?|run by (Test\w+)(?:, exits 1)?)$`)
)

func TestMain(m *testing.M) {
	manual.ActAsYurtgate()
	m.Run()
}

// filesEndingIn lists the checkout's files, without what a build leaves there.
func filesEndingIn(t *testing.T, suffix string) (paths []string) {
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "bin", "dist"}, path) {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, suffix) {
			paths = append(paths, path)
		}
		return err
	}))
	require.NotEmpty(t, paths)
	return paths
}

func contentOf(t *testing.T, path string) string {
	data, err := os.ReadFile(filepath.Join(root, path))
	require.NoError(t, err)
	return string(data)
}

func eachPage(t *testing.T, check func(t *testing.T, path string, page manual.Page)) {
	for _, path := range filesEndingIn(t, ".md") {
		t.Run(path, func(t *testing.T) { check(t, path, manual.Read(t, filepath.Join(root, path))) })
	}
}

// anchorsOf names the headings as GitHub does.
func anchorsOf(page manual.Page) (anchors []string) {
	seen := map[string]int{}
	for _, found := range heading.FindAllStringSubmatch(page.Prose, -1) {
		id := strings.ReplaceAll(notInID.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-")
		anchors = append(anchors, strings.TrimSuffix(id+"-"+strconv.Itoa(seen[id]), "-0"))
		seen[id]++
	}
	return anchors
}

// codeOf returns a page's inline code and shell blocks, with each command on one line.
func codeOf(page manual.Page) (code []string) {
	for _, span := range codeSpan.FindAllStringSubmatch(page.Prose, -1) {
		code = append(code, strings.ReplaceAll(span[1], "\n", " "))
	}
	for _, block := range page.Blocks {
		code = append(code, strings.NewReplacer("\\\n", "", goRun, "yurtgate").Replace(block.Script))
	}
	return code
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	eachPage(t, func(t *testing.T, path string, page manual.Page) {
		for _, found := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(page.Prose, ""), -1) {
			file, anchor, _ := strings.Cut(found[1], "#")
			if file == "" {
				file = filepath.Base(path)
			}
			target := filepath.Join(root, filepath.Dir(path), file)
			if _, err := os.Stat(target); assert.NoError(t, err) && anchor != "" {
				assert.Contains(t, anchorsOf(manual.Read(t, target)), anchor, found[1])
			}
		}
	})
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	_, table, _ := strings.Cut(contentOf(t, "README.md"), "\n## Manual\n")
	for _, path := range filesEndingIn(t, ".md") {
		if slices.Contains([]string{"docs", "docs/guides", "docs/reference"}, filepath.Dir(path)) || path == "CHANGELOG.md" {
			assert.Contains(t, table, "]("+path+")")
		}
	}
}

// faultOf says why the command line would not take these arguments. With --help it parses them and runs nothing.
func faultOf(t *testing.T, args []string) string {
	words := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if words < 0 {
		words = len(args)
	}
	var help, fault strings.Builder
	if cli.Run(t.Context(), slices.Insert(slices.Clone(args), words, "--help"), nil, &help, &fault) != cli.ExitOK {
		if strings.Contains(fault.String(), "flag needs an argument") {
			return "" // Prose names a flag without its value.
		}
		return fault.String()
	}
	// A group of commands shows its own help for a subcommand that it lacks.
	isGroup := strings.Contains(help.String(), "Available Commands:")
	if isGroup && !strings.Contains(help.String(), strings.Join(args[:words], " ")+" [command]") {
		return "unknown subcommand"
	}
	return ""
}

func TestAWrongCommandIsNoticed(t *testing.T) {
	for _, command := range []string{"audti", "node mvoe a", "audit --fail-no never"} {
		assert.NotEmpty(t, faultOf(t, strings.Fields(command)), command)
	}
}

func TestEveryCommandExists(t *testing.T) {
	makefile, calls := contentOf(t, "Makefile"), 0
	eachPage(t, func(t *testing.T, _ string, page manual.Page) {
		for _, found := range call.FindAllStringSubmatch(strings.Join(codeOf(page), "\n"), -1) {
			calls++
			args := strings.Fields(found[2])
			if found[1] == "yurtgate" {
				assert.Empty(t, faultOf(t, args), found[0])
				continue
			}
			for _, arg := range args {
				variable, _, isVariable := strings.Cut(arg, "=")
				assert.True(t, strings.Contains(makefile, "\n"+arg+":") || isVariable && strings.Contains(makefile, "$("+variable+")"), found[0])
			}
		}
	})
	assert.NotZero(t, calls)
}

// A word counts as a path if it begins with a folder of the checkout. Pages about an example give paths inside that.
func TestEveryPathExists(t *testing.T) {
	folders := []string{
		".ci", ".github", "api", "charts", "cmd", "constraints", "deploy", "docs", "examples",
		"hack", "internal", "rego", "templates", "test", "tools",
	}
	eachPage(t, func(t *testing.T, _ string, page manual.Page) {
		for _, word := range strings.Fields(strings.Join(codeOf(page), " ")) {
			if folder, _, isPath := strings.Cut(strings.TrimPrefix(word, "./"), "/"); !isPath || !slices.Contains(folders, folder) {
				continue
			}
			assert.True(t, slices.ContainsFunc([]string{".", "examples/*"}, func(base string) bool {
				matches, err := filepath.Glob(filepath.Join(root, base, placeholder.ReplaceAllString(word, "*")))
				return err == nil && len(matches) > 0
			}), word)
		}
	})
}

func TestEveryShellBlockRunsOrSaysWhyNot(t *testing.T) {
	var tests strings.Builder
	for _, path := range filesEndingIn(t, "_test.go") {
		tests.WriteString(contentOf(t, path))
	}
	eachPage(t, func(t *testing.T, _ string, page manual.Page) {
		t.Parallel()
		shell := manual.NewShell(t, root, "")
		for _, block := range page.Blocks {
			if block.Mark == "" && onlyMake.MatchString(block.Script) {
				continue // The targets build or test the whole project, this test included. TestEveryCommandExists checks their names.
			}
			if block.Mark == "" || block.Mark == "exits 1" {
				shell.Run(t, block)
				continue
			}
			found := mark.FindStringSubmatch(block.Mark)
			if assert.NotNil(t, found, "line %d has an unknown mark", block.Line) && found[1] != "" {
				exists := strings.Contains(tests.String(), "\nfunc "+found[1]+"(")
				assert.True(t, exists, "line %d: there is no %s", block.Line, found[1])
			}
		}
	})
}

func TestTheReadmesTwoCommands(t *testing.T) {
	block := manual.Read(t, filepath.Join(root, "README.md")).Blocks[0]
	audit, tests, _ := strings.Cut(block.Script, "\n")
	require.Equal(t, "make test\n", tests, "which is what runs this test")
	require.Contains(t, audit, goRun)
	require.NotEmpty(t, block.Output)
	block.Script = strings.Replace(audit, goRun, "yurtgate", 1)
	manual.NewShell(t, root, "").Run(t, block)
}
