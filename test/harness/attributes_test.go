package harness_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
)

var ownAttributes = []byte(
	`{"apiVersion":"constraints.gatekeeper.sh/v1beta1","kind":"YurtgateNodeOwnAttributes","metadata":{"name":"own"}}`)

// If the rule waited for a record that the controller will not touch, the pool would stand still for ever.
func TestTheRuleAndTheControllerFindTheSameRecordsUnreadable(t *testing.T) {
	e := engineFor(t, ownAttributes)
	values := []string{
		`null`, `""`, `"a"`, `1`, `true`, `[]`, `{}`, `[null]`, `[{}]`, `["a"]`,
		`"2026-01-05T08:00:00Z"`, `"9999-01-05T08:00:00+01:00"`, `"2026-13-05T08:00:00Z"`,
	}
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
		assert.Equal(t, err != nil, len(review(t, e, fixture.Case{Object: text}.Review())) == 1, "%s: %v", record, err)
	}
}

// A value that cannot be recorded stalls its pool. The audit must say so exactly when one of the two writes is too large.
func TestNoRoomIsReportedExactlyWhereThePoolStalls(t *testing.T) {
	full := strings.Repeat("x", validation.TotalAnnotationSizeLimitB-20)
	notes := func(value string) attributes.Set {
		return attributes.Set{Annotations: map[string]string{"notes": value}}
	}
	gpu := []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}}
	for name, tc := range map[string]struct {
		own                 attributes.Set
		poolsNotes, finding string
	}{
		"a copy fits":                {notes(full[:125_000]), "pool", ""},
		"only one copy fits":         {notes(full[:135_000]), "pool", ""},
		"the same in wide letters":   {notes(strings.Repeat("é", 70_000)), "pool", ""},
		"the same in HTML":           {notes(strings.Repeat("<", 135_000)), "pool", ""},
		"quoting doubles it":         {notes(strings.Repeat(`"`, 135_000)), "pool", "annotation notes"},
		"the pool's value fits too":  {notes(full[:90_000]), full[:80_000], ""},
		"the pool's value does not":  {notes(full[:90_000]), full[:90_000], "annotation notes"},
		"nor once the own has moved": {notes(full[:135_000]), full[:70_000], "annotation notes"},
		"a large unclaimed value":    {attributes.Set{Annotations: map[string]string{"other": full[:260_000]}}, "pool", ""},
		"no room even for a label": {attributes.Set{
			Annotations: map[string]string{"other": full}, Labels: map[string]string{"tier": "own"},
		}, "pool", "label tier"},
		"nor for a taint of its own": {
			attributes.Set{Annotations: map[string]string{"other": full}, Taints: gpu}, "pool", "taint gpu:NoSchedule",
		},
	} {
		t.Run(name, func(t *testing.T) {
			claims := attributes.Set{Annotations: map[string]string{"notes": tc.poolsNotes}, Labels: map[string]string{"tier": "pool"}, Taints: gpu}
			facts, err := json.Marshal(v1alpha1.PoolFacts{Claims: claims.Keys(), ClaimBytes: claims.AnnotationBytes()})
			require.NoError(t, err)
			e := engineFor(t, ownAttributes, fmt.Appendf(nil,
				`{"apiVersion":"yurtgate.io/v1alpha1","kind":"NodePoolMembership","metadata":{"name":"a"},"spec":{"format":1,"pool":%s}}`, facts))
			node := &corev1.Node{Spec: corev1.NodeSpec{Taints: slices.Clone(tc.own.Taints)}}
			node.APIVersion, node.Kind, node.Name, node.Annotations = "v1", "Node", "n1", tc.own.Annotations
			node.Labels = labels.Merge(tc.own.Labels, labels.Set{names.PoolLabel: "a"})
			// stored audits the node as it now is, unless the API server would refuse it.
			stored := func(_ bool, err error) bool {
				require.NoError(t, err)
				if validation.ValidateAnnotationsSize(node.Annotations) != nil {
					return false
				}
				text, err := json.Marshal(node)
				require.NoError(t, err)
				if found := review(t, e, fixture.Case{Object: text}.Review()); tc.finding == "" {
					assert.Empty(t, found)
				} else {
					require.Len(t, found, 1)
					assert.Contains(t, found[0].Message, "no room in its annotations to record its own "+tc.finding+", so pool a waits")
				}
				return true
			}
			require.True(t, stored(false, nil))
			takenOver := stored(attributes.Reconcile(node, &claims, names.PoolLabel)) && stored(attributes.Propagate(node, claims))
			assert.Equal(t, tc.finding == "", takenOver)
		})
	}
}
