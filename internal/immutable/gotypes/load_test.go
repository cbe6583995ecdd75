package gotypes

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-tools/pkg/markers"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/immutable"
)

func TestMarkersBecomeFields(t *testing.T) {
	sources, err := Load("./testdata/v1")
	require.NoError(t, err)
	require.Len(t, sources, 2)
	for i, want := range []string{`
- {path: spec.arch}
- {path: "spec.disks[name=*].size", compare: quantity, default: 10Gi}
- {path: spec.image}
- {path: spec.keys, mode: appendOnly, compare: set}
- {path: spec.owner, mode: setOnce}
- {path: spec.providerID, mode: setOnce}
- {path: spec.root.size, compare: quantity, default: 10Gi}
- {path: spec.serial, mode: setOnce}
- {path: spec.zone}`,
		"[{path: spec}]",
	} {
		target, err := immutable.NewTarget(sources[i], nil)
		require.NoError(t, err)
		got, err := yaml.Marshal(target.Fields)
		require.NoError(t, err)
		assert.YAMLEq(t, want, string(got))

		definition, err := json.Marshal(target.CRD)
		require.NoError(t, err)
		assert.NotContains(t, string(definition), standIn)
	}
	require.Len(t, sources[0].Notes, 1)
	assert.Equal(t,
		"spec.spares.size is not guarded: the items of spec.spares cannot be paired: it needs listType=map with exactly one listMapKey",
		sources[0].Notes[0].String())
}

func TestLoadNamesItsFaults(t *testing.T) {
	for pattern, want := range map[string]string{
		"./testdata/nearmiss": `types.go:4:2: "+immutable:setOnce" is not a marker`,
		"./testdata/badmode":  `types.go:4:2: unknown mode "frozen"`,
		"./testdata/missing":  "testdata/missing",
		"unicode/utf16":       "no type in unicode/utf16 embeds both TypeMeta and ObjectMeta",
	} {
		_, err := Load(pattern)
		require.ErrorContains(t, err, want)
	}
}

func FuzzMarker(f *testing.F) {
	registry, err := newRegistry()
	require.NoError(f, err)
	for _, seed := range []string{"", "=true", ":mode=setOnce,default=a:b=c", ":default={a: [b]}", ":a:b=c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, suffix string) {
		definition := registry.Lookup(standIn+suffix, markers.DescribesField)
		if definition == nil {
			return
		}
		if parsed, err := definition.Parse(standIn + suffix); err == nil && len(suffix) > 1 {
			require.Equal(t, suffix[1:], parsed.(marker).options, "the options reach the schema as written")
		}
	})
}
