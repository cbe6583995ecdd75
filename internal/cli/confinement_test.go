//go:build unix

package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/report"
	"github.com/yurtgate/yurtgate/test/files"
	"github.com/yurtgate/yurtgate/test/helm"
)

// What one build may do is tested in source/build. These tests are about all that lies around the builds.

const canary = "not for the report"

func TestNoCommandReadsOutsideTheWorkTree(t *testing.T) {
	outside := files.Temporary(t, files.Folder{"p.yaml": poolIn("v1beta2", "c", "labels: {site: "+canary+"}"), "text": canary})
	file, text := files.Link(filepath.Join(outside, "p.yaml")), files.Link(filepath.Join(outside, "text"))
	for line, edit := range map[string]folder{
		"check --base HEAD pools":                     {"pools/l.yaml": file},
		"check --base HEAD .":                         {"more": files.Link(outside)},
		"check --base HEAD more":                      {"more": files.Link(outside)},
		"check --base HEAD more/p.yaml":               {"more": files.Link(outside)},
		"check --base HEAD pools --state l.yaml":      {"l.yaml": file},
		"check --base HEAD pools --policy l.yaml":     {"l.yaml": file},
		"check --before pools --after more":           {"more/l.yaml": file},
		"check --request l.yaml":                      {"l.yaml": file},
		"audit -f .":                                  {".sourceignore": text},
		"audit -f pools --baseline l.json":            {"l.json": text},
		"audit -f pools --history old":                {"old/l.json": text},
		"audit -f apps --source " + fleetURL:          {"apps/a.yaml": argoApplication("path: pools"), "pools/.argocd-source.yaml": text},
		"status -f l.yaml":                            {"l.yaml": file},
		"inventory -f l.yaml":                         {"l.yaml": file},
		"immutable generate -f l.yaml":                {"l.yaml": file},
		"render more --root more":                     {"more/kustomization.yaml": lists("l.yaml"), "more/l.yaml": file},
		"rule test":                                   {"rego/r/rule.rego": text},
		"rule build":                                  {"templates": files.Link(outside)},
		"check --base HEAD pools --values values.yml": {"values.yml": text},
	} {
		t.Run(line, func(t *testing.T) {
			loose.enter(t)
			commitAll(t)
			edit.write(t)
			o := execute(t, line)
			assert.Equal(t, cli.ExitError, o.exit)
			assert.Contains(t, o.stderr, "--allow-read")
			assert.NotContains(t, o.stdout+o.stderr, canary)
		})
	}

	loose.with(folder{"pools/l.yaml": file}).enter(t)
	commitAll(t)
	assert.Contains(t, execute(t, "audit -f pools --allow-read "+outside).stdout, canary)
	assert.Contains(t, execute(t, "audit -f pools -f "+outside).stdout, canary)
}

func TestTheEarlierRevisionIsHeldToTheSameBounds(t *testing.T) {
	outside := files.Temporary(t, files.Folder{"p.yaml": pool("a") + "]" + canary})
	loose.with(occupiedA).with(folder{"pools/l.yaml": files.Link(filepath.Join(outside, "p.yaml"))}).enter(t)
	commitAll(t)
	folder{"pools/l.yaml": removed}.write(t)
	assert.Contains(t, inputGaps(reportOf(t, checkAll))[0], "--allow-read")
}

func TestGitRunsNoProgramOfTheFiles(t *testing.T) {
	ran := filepath.Join(t.TempDir(), "ran")
	loose.with(occupiedA).with(folder{".gitattributes": "b.yaml filter=mine\n"}).enter(t)
	require.NoError(t, os.MkdirAll("hooks", 0o750))
	for _, hook := range []string{"hooks/post-index-change", "hooks/run"} {
		require.NoError(t, os.WriteFile(hook, []byte("#!/bin/sh\ntouch "+ran+"\ncat\n"), 0o700))
	}
	commitAll(t)
	for key, value := range map[string]string{
		"core.hooksPath": "hooks", "core.fsmonitor": "hooks/run", "filter.mine.smudge": "hooks/run", "filter.mine.clean": "hooks/run",
	} {
		git(t, "config", key, value)
	}
	folder{"pools/a.yaml": removed}.write(t)
	assert.Equal(t, []string{"deny pool-occupied a"}, findingsOf(reportOf(t, checkAll)))
	folder{"pools/b.yaml": removed}.write(t)
	assert.Contains(t, execute(t, checkAll).stderr, "pools/b.yaml is a file under the Git filter mine that has changed")
	assert.NoFileExists(t, ran)
}

func TestARemoteBaseIsFetched(t *testing.T) {
	overlays.enter(t)
	commitAll(t)
	git(t, "tag", "v1")
	remote, err := os.Getwd()
	require.NoError(t, err)
	folder{"k/kustomization.yaml": lists("ssh://git@git.example.com/org/repo//north?ref=v1")}.enter(t)
	// The user's own settings count, and lead to a mirror here.
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "url.file://"+remote+".insteadOf")
	t.Setenv("GIT_CONFIG_VALUE_0", "ssh://git@git.example.com/org/repo")
	commitAll(t)
	assert.Equal(t, map[string]int{"NodePool": 2}, reportOf(t, "audit -f k").Summary.Sources[0].Objects)
	assert.Contains(t, execute(t, "audit -f k --offline").stderr, "the remote base")
}

func TestAChartIsFetchedOverAnAllowedProtocol(t *testing.T) {
	helm.OnPath(t)
	folder{"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}", "c/templates/p.yaml": badLabel}.enter(t)
	served, err := os.Getwd()
	require.NoError(t, err)
	helm.Run(t, "package", "c")
	helm.Run(t, "repo", "index", ".")
	server := httptest.NewServer(http.FileServer(http.Dir(served)))
	defer server.Close()
	folder{"k/kustomization.yaml": "helmCharts: [{name: c, version: 1.0.0, repo: '" + server.URL + "'}]"}.enter(t)
	assert.Contains(t, execute(t, "audit -f k").stderr, "--allow-protocol http")
	assert.Equal(t, []string{"pool-spec b k/kustomization.yaml:1 in root k"}, placesOf(reportOf(t, "audit -f k --allow-protocol http")))
	assert.NoDirExists(t, "k/charts")
}

func TestATemplateReachesNoFileAndNoServer(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	file := "file://" + filepath.Join(files.Temporary(t, files.Folder{"s.json": `{"enum": ["` + canary + `"]}`}), "s.json")
	judge := func(call string) exited {
		folder{"a.yaml": pool("a"), "p.yaml": userTemplate("", call) + constraint("Mine", "mine", "")}.enter(t)
		return execute(t, "audit -f a.yaml --policy p.yaml")
	}
	for _, call := range []string{
		`json.match_schema({}, {"$ref": "` + file + `"})`,
		`json.match_schema({}, json.marshal({"items": [{"$ref": "` + server.URL + `"}]}))`,
		`json.verify_schema({"$id": "` + server.URL + `/a", "not": {"$ref": "b"}})`,
		`json.verify_schema({"not": {"id": "` + server.URL + `/a#x", "not": {"$ref": "#/y"}}})`,
		`http.send({"method": "GET", "url": "` + server.URL + `"})`,
	} {
		o := judge(call)
		assert.Equal(t, cli.ExitError, o.exit, call)
		assert.NotContains(t, o.stdout+o.stderr, canary)
	}
	assert.Equal(t, cli.ExitFindings,
		judge(`not json.match_schema({}, {"definitions": {"s": {"type": "string"}}, "$ref": "#/definitions/s"})[0]`).exit)

	folder{}.enter(t)
	execute(t, "rule new mine")
	folder{"rego/mine/net_test.rego": fmt.Sprintf("package net_test\n\ntest_net if json.verify_schema({\"$ref\": %q})\n", server.URL)}.write(t)
	o := execute(t, "rule test")
	assert.Contains(t, o.stdout+o.stderr, "could refer outside itself")
	assert.Zero(t, requests.Load())
}

func TestAliasesAreNotUnfoldedWithoutEnd(t *testing.T) {
	bomb := "a0: &a0 [" + strings.Repeat("x", 1<<16) + "]\n"
	for i := range 6 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	for _, name := range []string{"pools/kustomization.yaml", "pools/Chart.yaml", "pools/.argocd-source.yaml"} {
		loose.with(folder{name: bomb, "app.yaml": argoApplication("path: pools")}).enter(t)
		assert.Contains(t, execute(t, "audit -f . --source "+fleetURL).stderr, "aliases expand past the limit", name)
	}
}

func TestAPipeIsNotWaitedFor(t *testing.T) {
	for _, name := range []string{".sourceignore", "pools/c.yaml", "k/patch.txt"} {
		loose.with(folder{"k/kustomization.yaml": "patches: [{path: patch.txt}]"}).enter(t)
		require.NoError(t, syscall.Mkfifo(name, 0o600))
		assert.Contains(t, execute(t, "audit -f .").stderr, name+": not a regular file")
	}
}

func TestABuildThatNeverEndsIsNamedAndLeavesNothing(t *testing.T) {
	helm.OnPath(t)
	const loop = "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}"
	set := "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: s}, " +
		"spec: {goTemplate: true, generators: [{list: {elements: [{}]}}], template: {metadata: {name: '" + loop + "'}}}}"
	loose.enter(t)
	commitAll(t)
	folder{"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}", "c/templates/t.yaml": loop, "set.yaml": set}.write(t)
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	o := execute(t, "check --base HEAD . --build-timeout 1s")
	assert.Equal(t, cli.ExitError, o.exit)
	assert.Contains(t, o.stderr, "c does not build: it passed the limit of 1s")
	assert.Contains(t, o.stderr, "ApplicationSet s does not build: it passed the limit of 1s")
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestUsersTextStaysText(t *testing.T) {
	const attack = `::error::x\u001b[31m\n::stop-commands::y\r ::z ##[error]a ##vso[task.x]b`
	isText := func(printed string) {
		t.Helper()
		assert.Contains(t, printed, "stop-commands")
		assert.NotRegexp(t, `(?m)^\s*::|[\x1b\r]|##(vso)?\[`, printed)
	}
	loud := strings.Replace(userTemplate("", "true"), `"msg": "`, `"msg": "`+attack, 1) + constraint("Mine", "mine", "")
	folder{
		"a.yaml": pool("a"), "p.yaml": loud, "field.yaml": poolIn("v1beta2", "a", `"`+attack+`": 1`),
		"k/kustomization.yaml": lists("a.yaml"), "k/a.yaml": poolIn("v1beta2", "a", `annotations: {k: "`+attack+`"}`),
	}.enter(t)
	isText(execute(t, "audit -f field.yaml").stderr)
	for _, format := range report.Formats() {
		isText(execute(t, "audit -f a.yaml --policy p.yaml -o "+format).stdout)
	}
	assert.Contains(t, reportOf(t, "audit -f a.yaml --policy p.yaml").Findings[0].Message, "##[error]a")

	rendered := execute(t, "render k --root k").stdout
	isText(rendered)
	folder{"again/kustomization.yaml": lists("a.yaml"), "again/a.yaml": rendered}.write(t)
	_, first, _ := strings.Cut(rendered, "apiVersion")
	assert.Contains(t, execute(t, "render again --root again").stdout, first)
}
