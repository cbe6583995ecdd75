package cluster_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// manifest is a pool or a node as it is kept in Git. Its fields are flow YAML, keyed by where they go.
type manifest struct {
	apiVersion, kind, name string
	fields                 map[[2]string]string
}

func (m manifest) String() string {
	sections := map[string][]string{}
	for key, value := range m.fields {
		if value != "" && (key[1] != "interConnectivity" || m.apiVersion == "apps.openyurt.io/v1beta2") {
			sections[key[0]] = append(sections[key[0]], key[1]+": "+value)
		}
	}
	section := func(name string) string { return strings.Join(slices.Sorted(slices.Values(sections[name])), ", ") }
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s, labels: {%s}, annotations: {%s}}, spec: {%s}}\n",
		m.apiVersion, m.kind, m.name, section("labels"), section("annotations"), section("spec"))
}

var (
	diffPools = []string{"diff-a", "diff-b", "diff-c"}
	// The values that an edit may give a field; "" removes it.
	poolEdits = map[[2]string][]string{
		{"spec", "type"}:                         {"", "Edge", "Cloud", "Fog"},
		{"spec", "interConnectivity"}:            {"", "true", "false"},
		{"spec", "labels"}:                       {"", "{site: a}", "{site: b}", "{site: a b}", "{kubernetes.io/hostname: x}"},
		{"spec", "taints"}:                       {"", "[{key: k, effect: NoSchedule}]", "[{key: k, effect: Never}]"},
		{"labels", "nodepool.openyurt.io/type"}:  {"", "edge", "cloud"},
		{"annotations", "example.com/pool-note"}: {"a", "b"},
	}
	nodeEdits = map[[2]string][]string{
		{"labels", "apps.openyurt.io/nodepool"}:         append([]string{"", "diff-terminating"}, diffPools...),
		{"labels", "apps.openyurt.io/desired-nodepool"}: append([]string{"", ""}, diffPools...),
		{"labels", "openyurt.io/is-edge-worker"}:        {"", `"true"`, `"false"`, "maybe"},
		{"labels", "nodepool.openyurt.io/hostnetwork"}:  {"", `"true"`},
		{"annotations", "yurtgate.io/released-from"}:    append([]string{""}, diffPools...),
		{"spec", "unschedulable"}:                       {"", "true", "true"},
	}
)

// repository is a set of manifests and a seeded source of changes to it.
type repository struct {
	*rand.Rand
	manifests map[string]manifest
}

func (r repository) String() (text string) {
	for _, name := range slices.Sorted(maps.Keys(r.manifests)) {
		text += r.manifests[name].String()
	}
	return text
}

// propose returns the repository with one object created, edited or deleted, and that object's name.
func (r repository) propose() (repository, string) {
	next := repository{r.Rand, maps.Clone(r.manifests)}
	m, edits := manifest{apiVersion: "v1", kind: "Node", name: fmt.Sprint("diff-", r.IntN(4))}, nodeEdits
	if r.IntN(2) == 0 {
		version := []string{"v1beta2", "v1beta2", "v1beta2", "v1beta1", "v1alpha1"}[r.IntN(5)]
		m, edits = manifest{apiVersion: "apps.openyurt.io/" + version, kind: "NodePool", name: diffPools[r.IntN(3)]}, poolEdits
	}
	old, exists := r.manifests[m.name]
	if exists && r.IntN(7) == 0 {
		delete(next.manifests, m.name)
		return next, m.name
	}
	m.fields = map[[2]string]string{}
	if !exists && m.name == "diff-c" {
		// It cannot be turned on later, and an older version needs something to lose.
		m.fields[[2]string{"spec", "interConnectivity"}] = "true"
	}
	maps.Copy(m.fields, old.fields)
	keys := slices.SortedFunc(maps.Keys(edits), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	for range 1 + r.IntN(3) {
		key := keys[r.IntN(len(keys))]
		m.fields[key] = edits[key][r.IntN(len(edits[key]))]
	}
	next.manifests[m.name] = m
	return next, m.name
}

var ruleInMessage = regexp.MustCompile(`\[([a-z-]+)\] Node`)

func rulesIn(text string) (rules []string) {
	for _, match := range ruleInMessage.FindAllStringSubmatch(text, -1) {
		rules = append(rules, match[1])
	}
	return slices.Compact(slices.Sorted(slices.Values(rules)))
}

// predict runs check on a change, from a snapshot or live, and returns the rules that deny it.
func predict(t require.TestingT, folder string, before, after repository, live bool) []string {
	files := map[string]string{"before": before.String(), "after": after.String()}
	args := []string{"check", "-o", "json"}
	if live {
		args = append(args, "--live", "--embedded", "--kubeconfig", cluster.Kubeconfig)
	} else {
		files["state"] = kubectl(t, "", "get", "nodepools,nodes", "-o", "yaml")
	}
	for flag, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(folder, flag), []byte(text), 0o600))
		args = append(args, "--"+flag, filepath.Join(folder, flag))
	}
	var denials string
	for _, finding := range decodeReport(t, runOffline(args...)).Findings {
		if finding.Action == policy.Deny {
			denials += fmt.Sprintf("[%s] %s\n", finding.Rule, finding.Message)
		}
	}
	return rulesIn(denials)
}

func TestCheckAgreesWithTheCluster(t *testing.T) {
	terminating := poolOf("diff-terminating", "type: Edge")
	terminating.SetFinalizers([]string{"example.com/hold"})
	require.NoError(t, asController.Delete(background, create(t, terminating)))
	current, folder := repository{rand.New(rand.NewPCG(4, 4)), map[string]manifest{}}, t.TempDir()
	t.Cleanup(func() {
		for _, m := range current.manifests {
			if m.kind == "Node" {
				purge(t, nodeIn("", m.name))
			} else {
				purge(t, poolOf(m.name, ""))
			}
		}
	})
	admitted, refusals := 0, map[string]int{}
	rounds := 200
	if inCompactForm { // The rules are the same, so a sample shows that they are read alike.
		rounds = 30
	}
	for round := 0; round < rounds; {
		next, name := current.propose()
		if next.String() == current.String() {
			continue
		}
		round++
		m, stays := next.manifests[name]
		deploy := []string{"apply", "--validate=false", "--openapi-patch=false", "-f", "-"}
		if !stays {
			m, deploy = current.manifests[name], []string{"delete", "--wait=false", "-f", "-"}
		}
		deploy = append(deploy, pastOpenYurt...)
		// A cluster that has not caught up yet may differ; one that goes on differing fails the test.
		var predicted []string
		eventually(t, func(c *assert.CollectT) {
			predicted = predict(c, folder, current, next, round%2 == 0)
			answer, err := cluster.Kubectl(background, m.String(), append(deploy, "--dry-run=server")...)
			if err == nil {
				answer = ""
			}
			require.Equal(c, predicted, rulesIn(dropWarnings(answer)), "round %d: %s\n%s", round, m, answer)
			require.Equal(c, len(predicted) == 0, err == nil, answer)
		})
		for _, rule := range predicted {
			refusals[rule]++
		}
		if len(predicted) > 0 {
			continue
		}
		eventually(t, func(c *assert.CollectT) { kubectl(c, m.String(), deploy...) })
		if !stays && m.kind == "NodePool" {
			// The finalizer's wait is not under test here.
			purge(t, poolOf(name, ""))
		}
		current = next
		admitted++
	}
	t.Logf("admitted %d; refused %v", admitted, refusals)
	assert.Greater(t, admitted, rounds/4)
	assert.NotEmpty(t, refusals)
	if inCompactForm {
		return
	}
	assert.ElementsMatch(t, []string{
		"node-pool-fixed", "node-pool-terminating", "node-role", "pool-api-version",
		"pool-fields-fixed", "pool-occupied", "pool-spec", "pool-type-label",
	}, slices.Collect(maps.Keys(refusals)), "the seed no longer reaches every rule")
}

func dropWarnings(printed string) string {
	return regexp.MustCompile(`(?m)^Warning: .*$`).ReplaceAllString(printed, "")
}
