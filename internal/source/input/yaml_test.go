package input

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// longList has items of one line each, enough to fill the queue three times.
func longList() (items []string) {
	const itemBytes = 16 << 10
	for i := range 3 * queueBytes / itemBytes {
		items = append(items,
			fmt.Sprintf("- {apiVersion: v1, kind: ConfigMap, metadata: {name: c%d}, data: {a: %s}}\n", i, strings.Repeat("x", itemBytes)))
	}
	return items
}

func TestALongListKeepsItsOrderAndLines(t *testing.T) {
	items := longList()
	objects, err := Reader{}.Parse("in.yaml", strings.NewReader(listHead+strings.Join(items, "")))
	require.NoError(t, err)
	require.Len(t, objects, len(items))
	for i, object := range objects {
		assert.Equal(t, fmt.Sprint("c", i), object.Name)
		assert.Equal(t, 4+i, object.Line)
	}
}

func TestABrokenItemHidesNoNodeAfterIt(t *testing.T) {
	const broken, node = "- {a: ]}\n", "- {apiVersion: v1, kind: Node, metadata: {name: a}}\n"
	items := longList()
	for _, at := range []int{0, len(items) / 2, len(items)} {
		_, _, err := selectFrom(t, fleet, listHead+strings.Join(slices.Insert(slices.Clone(items), at, broken, node, broken), ""))
		var located *Error
		require.ErrorAs(t, err, &located)
		assert.Equal(t, 4+at, located.Line)
	}
}
