package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/test/files"
)

// folder maps paths to contents.
type folder files.Folder

// enter makes the folder the working directory, with no kubeconfig in reach.
func (f folder) enter(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("KUBECONFIG", os.DevNull)
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	f.write(t)
}

func (f folder) write(t *testing.T) {
	t.Helper()
	files.Folder(f).WriteTo(t, ".")
}

type exited struct {
	exit           int
	stdout, stderr string
}

// execute splits the command line at spaces. Standard input is the file "stdin", if there is one.
func execute(t *testing.T, line string) exited {
	t.Helper()
	stdin, _ := os.ReadFile("stdin")
	var stdout, stderr strings.Builder
	exit := cli.Run(t.Context(), strings.Fields(line), strings.NewReader(string(stdin)), &stdout, &stderr)
	return exited{exit, stdout.String(), stderr.String()}
}

func reportOf(t *testing.T, line string) (r outcome.Report) {
	t.Helper()
	o := execute(t, line+" -o json --fail-on never")
	require.Equal(t, cli.ExitOK, o.exit, o.stderr)
	require.NoError(t, json.Unmarshal([]byte(o.stdout), &r))
	return r
}

// scenario is a command and either its findings, as "action rule name", or the words of its exit 2.
type scenario struct {
	name     string
	files    folder
	line     string
	findings []string
	refusal  string
}

func runScenarios(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			s.files.enter(t)
			if s.refusal == "" {
				assert.ElementsMatch(t, s.findings, findingsOf(reportOf(t, s.line)))
				return
			}
			o := execute(t, s.line)
			assert.Equal(t, cli.ExitError, o.exit)
			assert.Contains(t, o.stderr, s.refusal)
			assert.Empty(t, o.stdout)
		})
	}
}

func findingsOf(r outcome.Report) (findings []string) {
	for _, f := range r.Findings {
		findings = append(findings, fmt.Sprintf("%s %s %s", f.Action, f.Rule, f.Name))
	}
	return findings
}

// Each builder returns a document of two lines.

func poolIn(version, name, spec string) string {
	return fmt.Sprintf(
		"---\n{apiVersion: apps.openyurt.io/%s, kind: NodePool, metadata: {name: %s, labels: {nodepool.openyurt.io/type: edge}}, spec: {%s}}\n",
		version, name, spec)
}

func pool(name string) string { return poolIn("v1beta2", name, "type: Edge") }

func nodeWith(name, labels string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Node, metadata: {name: %s, uid: uid-%[1]s, labels: {%s}}}\n", name, labels)
}

func node(name, pool string) string {
	return nodeWith(name, `openyurt.io/is-edge-worker: "true", apps.openyurt.io/nodepool: `+pool)
}

func record(pool, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: yurtgate.io/v1alpha1, kind: NodePoolMembership, metadata: {name: %s}, "+
		"spec: {format: 1, guarded: true, pool: {type: Edge, storedVersion: v1beta2}, %s}}\n", pool, spec)
}

func constraint(kind, name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: %s, metadata: {name: %s}, spec: {%s}}\n", kind, name, spec)
}

const onNodes = `match: {kinds: [{apiGroups: [""], kinds: [Node]}]}, `
