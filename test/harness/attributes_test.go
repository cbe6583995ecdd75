package harness_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
)

// If the rule waited for a record that the controller will not touch, the pool would stand still for ever.
func TestTheRuleAndTheControllerFindTheSameRecordsUnreadable(t *testing.T) {
	e := engineFor(t, []byte(`{"apiVersion":"constraints.gatekeeper.sh/v1beta1","kind":"YurtgateNodeOwnAttributes","metadata":{"name":"own"}}`))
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
