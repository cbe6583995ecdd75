package harness_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/open-policy-agent/frameworks/constraint/pkg/apis"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/gator"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/gator/reader"
	mutationtypes "github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/yurtgate/yurtgate/internal/policy/compact"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
	"github.com/yurtgate/yurtgate/internal/policy/rulegen"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

// folded returns a compact constraint that gives a rule what its own constraint does.
func folded(t *testing.T, id string, constraint []byte) []byte {
	t.Helper()
	var single, whole unstructured.Unstructured
	require.NoError(t, json.Unmarshal(constraint, &single.Object))
	const empty = `{"apiVersion":"constraints.gatekeeper.sh/v1beta1","kind":%q,"metadata":{"name":"all"},
		"spec":{"parameters":{"rules":{%q:{}}}}}`
	require.NoError(t, whole.UnmarshalJSON(fmt.Appendf(nil, empty, compact.Kind, id)))
	for name, value := range compact.Read(&single)[single.GetName()] {
		_, err := compact.Write(&whole, id, name, value)
		require.NoError(t, err)
	}
	text, err := whole.MarshalJSON()
	require.NoError(t, err)
	return text
}

// compactFramework runs the compact template in the stock framework, which unfolds nothing.
type compactFramework struct{ gator.Client }

func newCompactFramework(t *testing.T) compactFramework {
	t.Helper()
	scheme := runtime.NewScheme()
	require.NoError(t, apis.AddToScheme(scheme))
	template, err := reader.ReadTemplate(scheme, os.DirFS(root), compact.TemplateFile)
	require.NoError(t, err)
	client, err := gator.NewOPAClient(false)
	require.NoError(t, err)
	_, err = client.AddTemplate(t.Context(), template)
	require.NoError(t, err)
	return compactFramework{client}
}

func (f compactFramework) review(
	t *testing.T, constraint []byte, records [][]byte, request *admissionv1.AdmissionRequest,
) (found []fixture.Violation) {
	t.Helper()
	decode := func(text []byte) *unstructured.Unstructured {
		u, err := object(t, text).Unstructured()
		require.NoError(t, err)
		return u
	}
	_, err := f.AddConstraint(t.Context(), decode(constraint))
	require.NoError(t, err)
	for _, record := range records {
		_, err := f.AddData(t.Context(), decode(record))
		require.NoError(t, err)
	}
	responses, err := f.Review(t.Context(), &target.AugmentedReview{AdmissionRequest: request, Source: mutationtypes.SourceTypeOriginal},
		reviews.EnforcementPoint(engine.Gator))
	require.NoError(t, err)
	for _, result := range responses.Results() {
		details, err := json.Marshal(result.Metadata["details"])
		require.NoError(t, err)
		found = append(found, fixture.Violation{Message: result.Msg, Details: details})
	}
	for _, record := range records {
		_, err := f.RemoveData(t.Context(), decode(record))
		require.NoError(t, err)
	}
	return found
}

func TestEveryCaseGivesTheSameInTheCompactForm(t *testing.T) {
	t.Parallel()
	p, err := ourProject()
	require.NoError(t, err)
	framework, suites := newCompactFramework(t), t.TempDir()
	template, err := os.ReadFile(filepath.Join(root, compact.TemplateFile))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(suites, "template.yaml"), template, 0o600))

	var cases []fixture.Case
	for _, rule := range slices.DeleteFunc(slices.Clone(p.Rules), func(r *rulesource.Rule) bool { return r.Default == nil }) {
		for _, c := range rule.Cases {
			c.Name, c.Constraint = rule.ID+": "+c.Name, folded(t, rule.ID, c.Constraint)
			cached := slices.Concat(c.Records, c.Inventory)
			found := framework.review(t, c.Constraint, cached, c.Review())
			assertSameButForTheLabel(t, rule.ID, c, found)

			var unfolded []fixture.Violation
			for _, v := range review(t, engineFor(t, c.Constraint, cached...), c.Review()) {
				assert.Equal(t, rule.ID, v.Constraint.GetName())
				unfolded = append(unfolded, fixture.Violation{Message: v.Message, Details: v.Details})
			}
			assert.ElementsMatch(t, c.Violations, unfolded, "%s, as the command line unfolds it", c.Name)

			c.Violations = found
			cases = append(cases, c)
		}
	}

	files, err := rulegen.Suite("compact", "template.yaml", cases)
	require.NoError(t, err)
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(suites, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(suites, name), text, 0o600))
	}
	out, err := tool(t, "gator", "verify", "--verbose", filepath.Join(suites, "suite.yaml"))
	require.NoError(t, err, out)
	assert.GreaterOrEqual(t, strings.Count(out, "--- PASS"), len(cases))
}

// assertSameButForTheLabel lets a message differ only where the rule's id has left its names less room.
func assertSameButForTheLabel(t *testing.T, id string, c fixture.Case, found []fixture.Violation) {
	t.Helper()
	require.Len(t, found, len(c.Violations), c.Name)
	for _, want := range c.Violations {
		details, err := jsonpatch.MergePatch(want.Details, fmt.Appendf(nil, `{"rule":%q}`, id))
		require.NoError(t, err)
		i := slices.IndexFunc(found, func(v fixture.Violation) bool { return jsonpatch.Equal(v.Details, details) })
		require.GreaterOrEqual(t, i, 0, "%s: no violation has the details %s", c.Name, details)
		if labelled := "[" + id + "] " + want.Message; len(labelled) <= 256 {
			assert.Equal(t, labelled, found[i].Message, c.Name)
		} else {
			assert.Regexp(t, `^\[`+id+`\] .*~.*[^.]\.$`, found[i].Message, c.Name)
		}
	}
}

func TestStockGatorNamesAnUnknownRule(t *testing.T) {
	file := filepath.Join(t.TempDir(), "objects.yaml")
	typo := bytes.Replace(folded(t, "pool-spec", []byte(`{"spec":{"parameters":{}}}`)), []byte("pool-spec"), []byte("pool-spek"), 1)
	require.NoError(t, os.WriteFile(file, typo, 0o600))
	out, err := tool(t, "gator", "test", "-f", compact.TemplateFile, "-f", file)
	require.Error(t, err)
	assert.Contains(t, out, "There is no rule pool-spek")
}
