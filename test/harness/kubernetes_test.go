package harness_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"sigs.k8s.io/yaml"
)

func pick[T any](random *rand.Rand, from ...T) T {
	return from[random.IntN(len(from))]
}

func poolRequest(operation admissionv1.Operation, oldSpec, newSpec string) *admissionv1.AdmissionRequest {
	const pool = `{"apiVersion":"apps.openyurt.io/v1beta2","kind":"NodePool","metadata":{"name":"a"},"spec":%s}`
	request := &admissionv1.AdmissionRequest{
		Operation: operation,
		Kind:      metav1.GroupVersionKind{Group: "apps.openyurt.io", Version: "v1beta2", Kind: "NodePool"},
	}
	request.Object.Raw = fmt.Appendf(nil, pool, newSpec)
	if oldSpec != "" {
		request.OldObject.Raw = fmt.Appendf(nil, pool, oldSpec)
	}
	return request
}

// randomWord is mostly valid, and near the limits of length where it is long.
func randomWord(random *rand.Rand) string {
	var word strings.Builder
	for range random.IntN(4) {
		word.WriteString(pick(random, "a", "b", "z9", "0", "Q", "a-b", "a.b", "a_b", "-", ".", "_", " ", "\n", "é", "\u212a",
			strings.Repeat("x", 61), strings.Repeat("x", 62), strings.Repeat("x", 63), strings.Repeat("y.", 125)+"y"))
	}
	return word.String()
}

func TestPoolSpecSyntaxIsThatOfKubernetes(t *testing.T) {
	text, err := os.ReadFile(root + "/constraints/pool-spec.yaml")
	require.NoError(t, err)
	constraint, err := yaml.YAMLToJSON(text)
	require.NoError(t, err)
	e, random, valid := engineFor(t, constraint), rand.New(rand.NewPCG(1, 1)), 0

	const rounds = 1500
	for range rounds {
		key := randomWord(random) + pick(random, "", "", "/"+randomWord(random), "/a", "/a/b")
		value := pick(random, "v", randomWord(random))
		entries := map[string]string{key: value}
		encoded, err := json.Marshal(entries)
		require.NoError(t, err)
		taint, err := json.Marshal(map[string]string{"key": key, "value": value, "effect": "NoSchedule"})
		require.NoError(t, err)

		// The API server holds a taint's key and value to the rules of a label's.
		isLabel := len(metavalidation.ValidateLabels(entries, nil)) == 0
		for spec, want := range map[string]bool{
			fmt.Sprintf(`{"labels":%s}`, encoded):      isLabel,
			fmt.Sprintf(`{"taints":[%s]}`, taint):      isLabel,
			fmt.Sprintf(`{"annotations":%s}`, encoded): len(apivalidation.ValidateAnnotations(entries, nil)) == 0,
		} {
			require.Equal(t, want, len(review(t, e, poolRequest(admissionv1.Create, "", spec))) == 0, spec)
		}
		if isLabel {
			valid++
		}
	}
	assert.Greater(t, valid, rounds/20, "too few valid inputs to mean anything")
}

func randomQuantity(random *rand.Rand) string {
	return pick(random, "", "", "", "+", "-") +
		pick(random, "0", "1", "1.", ".5", "0.5", "001", "1.50", "8", "9", "500", "512", "1000", "1024", "1536", "0.0000000001", "0.9999999999",
			"9007199254740993", "9223372036854775807", fmt.Sprint(random.Int64N(1e12)), fmt.Sprintf("%.6f", random.Float64())) +
		pick(random, "", "", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi",
			"Gi", "Ti", "Pi", "Ei", "e3", "E-3", "e+06", "e-12", "K", "ki", "GB", "e")
}

// respell gives another spelling of the amount, or of one that is a hair away.
func respell(random *rand.Rand, text string) string {
	quantity, err := resource.ParseQuantity(text)
	if err != nil {
		return text
	}
	if random.IntN(3) == 0 {
		quantity.Add(resource.MustParse(pick(random, "1n", "1")))
	}
	return pick(random, quantity.String(), quantity.AsDec().String())
}

func TestQuantitiesCompareAsKubernetesComparesThem(t *testing.T) {
	e := engineFor(t, []byte(`{"apiVersion":"constraints.gatekeeper.sh/v1beta1","kind":"YurtgateImmutableFields","metadata":{"name":"size"},
		"spec":{"parameters":{"fields":[{"path":"spec.size","compare":"quantity"}]}}}`))
	random, respelt := rand.New(rand.NewPCG(2, 2)), 0

	const rounds = 3000
	for range rounds {
		a := randomQuantity(random)
		b := pick(random, randomQuantity(random), respell(random, a), respell(random, a))
		left, leftErr := resource.ParseQuantity(a)
		right, rightErr := resource.ParseQuantity(b)
		same := a == b || leftErr == nil && rightErr == nil && left.Cmp(right) == 0

		violations := review(t, e, poolRequest(admissionv1.Update, fmt.Sprintf(`{"size":%q}`, a), fmt.Sprintf(`{"size":%q}`, b)))
		require.Equal(t, same, len(violations) == 0, "%s against %s", a, b)
		if same && a != b {
			respelt++
		}
	}
	assert.Greater(t, respelt, rounds/5, "too few equal amounts to mean anything")
}
