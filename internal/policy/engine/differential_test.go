package engine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/gator"
	mutationtypes "github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// framework is the constraint framework as gator builds it, with none of our shortcuts.
func framework(t testing.TB, p *pack.Pack) gator.Client {
	t.Helper()
	client, err := gator.NewOPAClient(false, gator.WithK8sCEL())
	require.NoError(t, err)
	for _, template := range p.Templates {
		_, err := client.AddTemplate(t.Context(), template.ConstraintTemplate)
		require.NoError(t, err)
	}
	for _, constraint := range p.Constraints {
		_, err := client.AddConstraint(t.Context(), constraint.DeepCopy())
		require.NoError(t, err)
	}
	return client
}

func frameworkVerdict(t testing.TB, client gator.Client, request *admissionv1.AdmissionRequest) (verdict []string) {
	t.Helper()
	responses, err := client.Review(t.Context(),
		&target.AugmentedReview{AdmissionRequest: request, Source: mutationtypes.SourceTypeOriginal}, reviews.EnforcementPoint(engine.Gator))
	require.NoError(t, err)
	for _, result := range responses.Results() {
		action, details := result.EnforcementAction, []byte("{}")
		if action == "scoped" {
			action = result.ScopedEnforcementActions[0]
		}
		if result.Metadata["details"] != nil {
			details, err = json.Marshal(result.Metadata["details"])
			require.NoError(t, err)
		}
		verdict = append(verdict, fmt.Sprintf("%s %s %s %s", result.Constraint.GetName(), action, result.Msg, details))
	}
	return verdict
}

// mixer draws requests whose two sides and user come from different cases, which no case foresaw.
type mixer struct {
	*rand.Rand
	cases []fixture.Case
}

func newMixer(t *testing.T) mixer {
	t.Helper()
	m := mixer{Rand: rand.New(rand.NewPCG(7, 7))}
	checkout, err := rulesource.Open("../../..")
	require.NoError(t, err)
	for _, rule := range checkout.Rules {
		m.cases = append(m.cases, rule.Cases...)
	}
	return m
}

func (m mixer) draw(fits func(fixture.Case) bool) fixture.Case {
	for {
		if c := m.cases[m.IntN(len(m.cases))]; fits(c) {
			return c
		}
	}
}

// request returns a request whole, and with its object as the reader hands it over for the pack.
func (m mixer) request(t *testing.T, p *pack.Pack) (whole, read *admissionv1.AdmissionRequest) {
	t.Helper()
	text := m.cases[m.IntN(len(m.cases))].Object
	text, err := jsonpatch.MergePatch(text, fmt.Appendf(nil, `{"status":{"images":[{"sizeBytes":%d}]}}`, m.Int64()))
	require.NoError(t, err)
	objects, err := input.Reader{OmitNodeImages: p.AllShipped()}.Parse("case", strings.NewReader(string(text)))
	require.NoError(t, err)

	whole = &admissionv1.AdmissionRequest{Kind: metav1.GroupVersionKind(objects[0].GVK()), Name: objects[0].Name}
	other := m.draw(func(c fixture.Case) bool { return c.Request != nil && c.Request.Kind == whole.Kind })
	whole.Operation = []admissionv1.Operation{"", "CREATE", "UPDATE", "UPDATE", "DELETE"}[m.IntN(5)]
	whole.Object.Raw, whole.UserInfo = text, other.Request.UserInfo
	if whole.Operation == admissionv1.Update || whole.Operation == admissionv1.Delete {
		whole.OldObject.Raw = other.Object
	}
	read = whole.DeepCopy()
	read.Object.Raw = objects[0].JSON
	return whole, read
}

func TestShortcutsChangeNoFinding(t *testing.T) {
	text, err := os.ReadFile("testdata/users-policy.yaml")
	require.NoError(t, err)
	users, err := input.Reader{}.Parse("users-policy.yaml", bytes.NewReader(text))
	require.NoError(t, err)
	for name, policy := range map[string][]input.Object{"the pack": nil, "with users' templates": users} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, err := pack.Load(pack.Options{Policy: policy})
			require.NoError(t, err)
			ours, err := engine.New(t.Context(), p, engine.Gator)
			require.NoError(t, err)
			theirs, m, fired := framework(t, p), newMixer(t), map[string]bool{}

			for range 1000 {
				for _, text := range m.draw(func(c fixture.Case) bool { return len(c.Records) > 0 }).Records {
					var record v1alpha1.NodePoolMembership
					var u unstructured.Unstructured
					require.NoError(t, json.Unmarshal(text, &record))
					require.NoError(t, u.UnmarshalJSON(text))
					require.NoError(t, ours.PutRecords(t.Context(), []v1alpha1.NodePoolMembership{record}))
					_, err := theirs.AddData(t.Context(), &u)
					require.NoError(t, err)
				}
				whole, read := m.request(t, p)
				violations, err := ours.Review(t.Context(), read)
				require.NoError(t, err)
				var verdict []string
				for _, v := range violations {
					verdict = append(verdict, fmt.Sprintf("%s %s %s %s", v.Constraint.GetName(), v.Action, v.Message, v.Details))
					fired[v.Constraint.GetName()] = true
				}
				require.ElementsMatch(t, frameworkVerdict(t, theirs, whole), verdict, "%s of %s", whole.Operation, whole.Object.Raw)
			}
			silent := slices.DeleteFunc(slices.Clone(p.Constraints), func(c *pack.Constraint) bool { return fired[c.GetName()] })
			for _, constraint := range silent {
				assert.Fail(t, "never fired, so it was not compared", constraint.GetName())
			}
		})
	}
}
