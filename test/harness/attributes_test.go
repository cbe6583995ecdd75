package harness_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
)

var ownAttributes = []byte(`{"apiVersion":"constraints.gatekeeper.sh/v1beta1","kind":"YurtgateNodeOwnAttributes","metadata":{"name":"own"}}`)

// If the rule waited for a record that the controller will not touch, the pool would stand still for ever.
func TestTheRuleAndTheControllerFindTheSameRecordsUnreadable(t *testing.T) {
	e := engineFor(t, ownAttributes)
	values := []string{`null`, `""`, `"a"`, `1`, `true`, `[]`, `{}`, `[null]`, `[{}]`, `["a"]`, `"2026-01-05T08:00:00Z"`, `"9999-01-05T08:00:00+01:00"`, `"2026-13-05T08:00:00Z"`}
	records := []string{"", "{", "{} {}"}
	for _, value := range values {
		records = append(records, value, `{"labels":`+value+`}`, `{"annotations":{"a":`+value+`}}`, `{"taints":`+value+`}`, `{"other":`+value+`}`)
		for _, field := range []string{"key", "value", "effect", "timeAdded", "other"} {
			records = append(records, `{"taints":[{"`+field+`":`+value+`}]}`)
		}
	}
	for _, record := range records {
		var node corev1.Node
		node.APIVersion, node.Kind, node.Name, node.Annotations = "v1", "Node", "n1", map[string]string{names.OwnAttributes: record}
		text, err := json.Marshal(node)
		require.NoError(t, err)
		_, err = attributes.Parse(record)
		assert.Equal(t, err != nil, len(review(t, e, requestOf(t, fixture.Case{Object: text}))) == 1, "%s: %v", record, err)
	}
}

// A value that cannot be recorded stalls its pool. Either the controller finds room, or the audit must say so.
func TestAValueTooLargeToRecordIsReportedUntilItIsOnRecord(t *testing.T) {
	e := engineFor(t, ownAttributes, []byte(`{"apiVersion":"yurtgate.io/v1alpha1","kind":"NodePoolMembership","metadata":{"name":"a"},
		"spec":{"format":1,"pool":{"claims":["annotation notes","label tier","taint gpu:NoSchedule"]}}}`))
	claims := attributes.Set{
		Annotations: map[string]string{"notes": "pool"}, Labels: map[string]string{"tier": "pool"},
		Taints: []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}},
	}
	audit := func(node *corev1.Node) (messages []string) {
		text, err := json.Marshal(node)
		require.NoError(t, err)
		for _, violation := range review(t, e, requestOf(t, fixture.Case{Object: text})) {
			messages = append(messages, violation.Message)
		}
		return messages
	}
	full := strings.Repeat("x", validation.TotalAnnotationSizeLimitB-20)
	for name, tc := range map[string]struct {
		own      attributes.Set
		finding  string
		recorded bool
	}{
		"a copy fits":                {attributes.Set{Annotations: map[string]string{"notes": full[:125_000]}}, "", true},
		"a large unclaimed value":    {attributes.Set{Annotations: map[string]string{"other": full}}, "", true},
		"only one copy fits":         {attributes.Set{Annotations: map[string]string{"notes": full[:135_000]}}, "annotation notes", true},
		"the same in wide letters":   {attributes.Set{Annotations: map[string]string{"notes": strings.Repeat("é", 70_000)}}, "annotation notes", true},
		"quoting doubles it":         {attributes.Set{Annotations: map[string]string{"notes": strings.Repeat(`"`, 135_000)}}, "annotation notes", false},
		"no room even for a label":   {attributes.Set{Annotations: map[string]string{"other": full}, Labels: map[string]string{"tier": "own"}}, "label tier", false},
		"nor for a taint of its own": {attributes.Set{Annotations: map[string]string{"other": full}, Taints: claims.Taints}, "taint gpu:NoSchedule", false},
	} {
		t.Run(name, func(t *testing.T) {
			node := &corev1.Node{Spec: corev1.NodeSpec{Taints: tc.own.Taints}}
			node.APIVersion, node.Kind, node.Name, node.Annotations = "v1", "Node", "n1", tc.own.Annotations
			node.Labels = labels.Merge(tc.own.Labels, labels.Set{names.PoolLabel: "a"})
			if found := audit(node); tc.finding == "" {
				assert.Empty(t, found)
			} else {
				require.Len(t, found, 1)
				assert.Contains(t, found[0], "no room in its annotations to record its own "+tc.finding+", so pool a waits")
			}

			_, err := attributes.Reconcile(node, &claims, names.PoolLabel)
			require.NoError(t, err)
			require.Equal(t, tc.recorded, validation.ValidateAnnotationsSize(node.Annotations) == nil)
			assert.Empty(t, audit(node))
		})
	}
}
