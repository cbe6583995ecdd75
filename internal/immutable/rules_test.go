package immutable

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// crdWith has a served version for each spec.
func crdWith(t *testing.T, specs ...string) *apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	crd := &apiextensionsv1.CustomResourceDefinition{}
	for i, spec := range specs {
		var root Schema
		require.NoError(t, yaml.UnmarshalStrict([]byte("{type: object, properties: {spec: "+spec+"}}"), &root))
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: fmt.Sprint("v", i+1), Served: true, Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &root},
		})
	}
	return crd
}

// constraintOf gives the fields of a source's constraint as JSON, and all the notes.
func constraintOf(t *testing.T, source Source, extra ...Field) (fields, notes string) {
	t.Helper()
	target, err := NewTarget(source, extra)
	require.NoError(t, err)
	constraint, more := target.Constraint("deny")
	text, err := yaml.Marshal(append([]Field{}, constraint.Spec.Parameters.Fields...))
	require.NoError(t, err)
	return string(text), fmt.Sprint(append(target.Notes, more...))
}

func validations(rule string) string {
	if rule == "" {
		return ""
	}
	return fmt.Sprintf("x-kubernetes-validations: [{rule: %q}], ", rule)
}

func TestEveryTransitionRuleIsCarriedOverOrNamed(t *testing.T) {
	const (
		same    = "self == oldSelf"
		fixed   = "[{path: spec.net.x}]"
		setOnce = "[{path: spec.net.x, mode: setOnce}]"
		filled  = "[{path: spec.net.x, mode: setOnce, emptyIsAbsent: true}]"
	)
	for _, tc := range []struct {
		onSpec, onNet, onX, typeOfX, want string
		named                             int
	}{
		{onX: same, want: fixed},
		{onX: "!(oldSelf != self)", want: fixed},
		{onX: same, typeOfX: "boolean", want: fixed},
		{onX: same + " && size(self) < 9", want: fixed},
		{onX: same, onNet: "has(self.x) == has(oldSelf.x)", want: fixed},
		{onNet: "self.x == oldSelf.x", want: fixed},
		{onSpec: "self.?net.?x == oldSelf.?net.?x", want: fixed},
		{onNet: "self.x == oldSelf.x && self.__namespace__ == oldSelf.__namespace__", want: "[{path: spec.net.namespace}, {path: spec.net.x}]"},

		{onX: same, onNet: "!has(oldSelf.x) || has(self.x)", want: setOnce},
		{onX: same, onNet: "has(oldSelf.x) ? has(self.x) : true", want: setOnce},
		{onX: same, onSpec: "!has(oldSelf.net) || !has(oldSelf.net.x) || (has(self.net) && has(self.net.x))", want: setOnce},
		{onX: same, onSpec: "has(self.net) || !has(oldSelf.net)", want: setOnce, named: 1},
		{onNet: "!has(oldSelf.x) || has(self.x) && self.x == oldSelf.x", want: setOnce},

		{onX: `oldSelf == "" || self == oldSelf`, want: filled},
		{onX: "oldSelf.size() > 0 ? self == oldSelf : true", typeOfX: "array", want: filled},
		{onNet: "oldSelf.?x.orValue('') == '' || self.?x == oldSelf.?x", want: filled},

		{onX: "self >= oldSelf", named: 1},
		{onX: "!(oldSelf > self)", named: 1},
		{onX: "size(self) == size(oldSelf)", named: 1},
		{onX: same + " || size(self) > size(oldSelf)", named: 1},
		{onX: same + " || self == ''", named: 1},
		{onX: same + " || oldSelf == 'Unknown'", named: 1},
		{onX: same + " || oldSelf == 0", typeOfX: "integer", named: 1},
		{onX: same + " || !oldSelf", typeOfX: "boolean", named: 1},
		{onX: "oldSelf ===", named: 1},
		{onNet: "self.?x.orValue(false) == oldSelf.?x.orValue(false)", typeOfX: "boolean", named: 1},
		{onNet: "!has(oldSelf.x) || has(self.x)", named: 1},
		{onNet: "!has(oldSelf.x) || !has(self.x) || self.x == oldSelf.x", named: 1},
		{onNet: "self.x == oldSelf.x || has(self.__namespace__)", named: 1},
		{onNet: "self.x == oldSelf.x && self.__namespace__ >= oldSelf.__namespace__", want: fixed, named: 1},
	} {
		t.Run(tc.onSpec+tc.onNet+tc.onX, func(t *testing.T) {
			if tc.typeOfX == "" {
				tc.typeOfX = "string"
			}
			fields, notes := constraintOf(t, Source{CRD: crdWith(t, fmt.Sprintf(
				"{%stype: object, properties: {net: {%stype: object, properties: {namespace: {type: string}, x: {%stype: %s}}}}}",
				validations(tc.onSpec), validations(tc.onNet), validations(tc.onX), tc.typeOfX))})
			if tc.want == "" {
				tc.want = "[]"
			}
			assert.YAMLEq(t, tc.want, fields)
			assert.Equal(t, tc.named, strings.Count(notes, "is left to the CRD"), notes)
		})
	}
}

func TestWhatTheSchemaAddsToAField(t *testing.T) {
	withX := func(x string) string { return "{type: object, properties: {x: {" + x + "}}}" }
	withNet := func(required string) string {
		return "{type: object, required: [" + required + "], properties: {net: " + withX("type: string, default: a") + "}}"
	}
	for name, tc := range map[string]struct {
		specs              []string
		fields, want, note string
	}{
		"a default":               {[]string{withX("type: integer, default: 3")}, "spec.x", "[{path: spec.x, default: 3}]", ""},
		"one's own wins":          {[]string{withX("type: integer, default: 3")}, "spec.x,default=4", "[{path: spec.x, default: 4}]", ""},
		"in a parent that is set": {[]string{withNet("net")}, "spec.net.x,mode=setOnce", "[{path: spec.net.x, mode: setOnce, default: a}]", ""},
		"in one that may come": {
			[]string{withNet("")}, "spec.net.x,mode=setOnce", "[{path: spec.net.x, mode: setOnce}]", "could then never be set",
		},
		"defaults that differ": {
			[]string{withX("type: integer, default: 3"), withX("type: integer")}, "spec.x", "[{path: spec.x}]", "the served versions differ",
		},
		"a version without it": {
			[]string{withX("type: string"), "{type: object}"}, "spec.x", "[{path: spec.x}]", "spec.x is not guarded: a write through v2",
		},
		"rules that differ": {
			[]string{
				withX(validations("self == oldSelf") + "type: string"), withX(validations("oldSelf == '' || self == oldSelf") + "type: string"),
			},
			"", "[{path: spec.x, mode: setOnce, emptyIsAbsent: true}]", "",
		},
		"a version that lets it grow": {
			[]string{withX(validations("self == oldSelf") + "type: integer"), withX(validations("self >= oldSelf") + "type: integer")},
			"", "[]", "one served version admits changes that another refuses",
		},
		"a version without a rule": {
			[]string{withX(validations("self == oldSelf") + "type: integer"), withX("type: integer")},
			"", "[]", "one served version admits changes that another refuses",
		},
		"a set inside": {
			[]string{withX(
				validations("self == oldSelf") + "type: object, properties: {s: {type: array, x-kubernetes-list-type: set, items: {type: string}}}")},
			"", "[{path: spec.x}]", "a constraint refuses reordering spec.x.s",
		},
		"options inside a fixed parent": {
			[]string{withX("type: string")}, "spec spec.x,emptyIsAbsent=true",
			"[{path: spec}, {path: spec.x, emptyIsAbsent: true}]", "spec is guarded as a whole",
		},
	} {
		t.Run(name, func(t *testing.T) {
			fields, notes := constraintOf(t, Source{CRD: crdWith(t, tc.specs...)}, parseFields(t, tc.fields)...)
			assert.YAMLEq(t, tc.want, fields)
			assert.Contains(t, notes, tc.note)
			assert.Equal(t, tc.note == "", notes == "[]", notes)
		})
	}
}

func parseFields(t *testing.T, texts string) (fields []Field) {
	t.Helper()
	for text := range strings.FieldsSeq(texts) {
		field, err := ParseField(text)
		require.NoError(t, err)
		fields = append(fields, field)
	}
	return fields
}

func TestCrossplaneMayFillInWhatItsMarkerGuards(t *testing.T) {
	crd := crdWith(t, `{type: object, properties: {
  ids: {type: array}, idRefs: {type: array}, idSelector: {type: object},
  secretRef: {type: object}, node: {type: string}, nodeSelector: {type: object},
  peer: {type: object, properties: {vpcRef: {type: object}, vpcSelector: {type: object}}},
  forProvider: {type: object, required: [region], properties: {region: {type: string}, tier: {type: string}}}}}`)
	for marked, want := range map[string]string{
		"spec.ids": "setOnce", "spec.idRefs": "setOnce", "spec.forProvider.tier": "setOnce", "spec.idRefs,mode=fixed": "fixed",
		"spec.idSelector": "", "spec.secretRef": "", "spec.node": "", "spec.forProvider.region": "",
	} {
		target, err := NewTarget(Source{CRD: crd, Marked: parseFields(t, marked)}, nil)
		require.NoError(t, err)
		assert.Equal(t, Mode(want), target.Fields[0].Mode, marked)
		assert.Equal(t, want == "setOnce", len(target.Notes) == 1, marked)
	}
	_, notes := constraintOf(t, Source{CRD: crd, Marked: parseFields(t, "spec.peer")})
	assert.Contains(t, notes, "Crossplane cannot fill in spec.peer.vpcRef")
}
