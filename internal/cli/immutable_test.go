package cli

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const gadgetCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.example.com
  annotations: {%s}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gadget, plural: gadgets}
  versions:
  - name: v0
    served: false
    schema: {openAPIV3Schema: {type: object, properties: {gone: {type: string}}}}
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, properties: {id: {type: string}}}
          spec:
            type: object
            properties:
              image:
                type: string
                x-kubernetes-validations: [{rule: self == oldSelf, message: image is immutable}]
              raw: {x-kubernetes-preserve-unknown-fields: true}
              since: {type: string, format: date-time}
              root: {type: object, properties: {size: {type: integer}}}
              groups: {type: array, items: {type: string}}
              disks: {type: array, items: {type: object, properties: {name: {type: string}}}}
`

type generated struct {
	code           int
	stdout, stderr string
}

func generateFrom(t *testing.T, stdin string, args ...string) generated {
	var stdout, stderr strings.Builder
	code := Run(t.Context(), append([]string{"immutable", "generate"}, args...), strings.NewReader(stdin), &stdout, &stderr)
	return generated{code, stdout.String(), stderr.String()}
}

func gadget(fieldList string) string {
	if fieldList == "" {
		return fmt.Sprintf(gadgetCRD, "")
	}
	return fmt.Sprintf(gadgetCRD, fmt.Sprintf("yurtgate.io/immutable-fields: %q", fieldList))
}

func TestImmutableGathersFieldsFromRulesAnnotationAndFlags(t *testing.T) {
	got := generateFrom(t, gadget("[spec.root.size, spec.since]"), "-f-", "--field=spec.since,mode=setOnce", "--enforcement=warn")
	require.Equal(t, ExitOK, got.code, got.stderr)
	assert.YAMLEq(t, `
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateImmutableFields
metadata: {name: gadget.example.com}
spec:
  enforcementAction: warn
  match: {kinds: [{apiGroups: [example.com], kinds: [Gadget]}]}
  parameters:
    fields: [{path: spec.image}, {path: spec.root.size}, {path: spec.since, mode: setOnce}]`, got.stdout)
}

func TestImmutableCRDOutputIsStable(t *testing.T) {
	first := generateFrom(t, gadget(""), "-f-", "-ocrd", "--field=spec.root.size")
	require.Equal(t, ExitOK, first.code, first.stderr)
	assert.Equal(t, 2, strings.Count(first.stdout, "(yurtgate)"))
	assert.NotRegexp(t, `is\s+immutable|immutable\s+field`, first.stdout)
	assert.Equal(t, first, generateFrom(t, first.stdout, "-f-", "-ocrd"))
}

func TestImmutableNamesWhatItCannotDo(t *testing.T) {
	for _, tc := range []struct {
		fieldList, args string
		code            int
		want            string
	}{
		{"[spec.imgae]", "", ExitError, "Gadget: no served version has spec.imgae: the nearest field is spec.image"},
		{"[spec.size]", "", ExitError, "the nearest field is spec.root.size"},
		{"[metadata.lables.a]", "", ExitError, "no served version has metadata.lables.a"},
		{"[gone]", "", ExitError, "no served version has gone"},
		{"[spec.disks.name]", "", ExitError, "spec.disks is a list; write spec.disks[key=*].name"},
		{"['spec.disks[id=*]']", "", ExitError, `the items of spec.disks have no key "id"; they have ["name"]`},
		{"['spec.root[id=*]']", "", ExitError, "spec.root is not a list"},
		{"[]", "", ExitError, "it lists no fields"},
		{"spec.image", "", ExitError, "expected a YAML list"},
		{"[spec..image]", "", ExitError, `entry 1: path "spec..image" is malformed`},
		{"[{mode: fixed}]", "", ExitError, "entry 1: it has no path"},
		{"[{path: spec.image, mode: frozen}]", "", ExitError, `unknown mode "frozen"`},
		{"[{path: spec.image, mdoe: fixed}]", "", ExitError, `unknown field "mdoe"`},
		{"[spec.since, {path: spec.since, mode: setOnce}]", "", ExitError, "guarded twice with different options"},
		{"", "--field=spec.image,mode=appendOnly", ExitError, "appendOnly needs a list"},
		{"", "--field=spec.image,compare=set", ExitError, "compare set needs a list"},
		{"", "--field=spec.root,compare=quantity", ExitError, "compare quantity needs a string or a number"},
		{"", "--field=spec.root.size,default=big", ExitError, `the default "big" is not of its type, integer`},
		{"", "--kind=Widget", ExitError, `no kind "Widget", only Gadget`},
		{"", "-ocrd --enforcement=warn", ExitError, "a CEL rule always refuses"},
		{"", "-ojson", ExitError, "use constraint or crd"},

		{"[spec.raw.a]", "-ocrd", ExitFindings, "spec.raw.a is not guarded: CEL cannot see a value that the schema gives no type"},
		{"[metadata.labels.a]", "-ocrd", ExitFindings, "CEL in a CRD cannot see an object's metadata"},
		{"['spec.disks[name=*]']", "-ocrd", ExitFindings, "only if it has listType=map and the one listMapKey name"},
		{"[{path: spec.groups, compare: set}]", "-ocrd", ExitFindings, "exceeds the API server's CEL budget"},
		{"[{path: spec.root, default: {size: 1}}]", "-ocrd", ExitFindings, "CEL has no literal for its default"},
		{"[{path: spec.since, default: '2026-01-05T08:00:00Z'}]", "-ocrd", ExitFindings,
			"the API server would refuse its rule: compilation failed"},
		{"", "-ocrd --cluster-api-dry-run", ExitFindings, "CEL cannot tell a dry run"},

		{"[spec.since]", "-ocrd", ExitOK, "its rule admits another spelling of the date-time at spec.since"},
		{"[status.id, spec.raw.a]", "", ExitOK, "does not see writes through gadgets/status"},
	} {
		t.Run(tc.want, func(t *testing.T) {
			got := generateFrom(t, gadget(tc.fieldList), strings.Fields("-f- "+tc.args)...)
			assert.Equal(t, tc.code, got.code)
			assert.Contains(t, got.stderr, tc.want)
			if tc.code == ExitError {
				assert.Empty(t, got.stdout)
			} else {
				assert.Contains(t, got.stdout, "# "+got.stderr)
			}
		})
	}
}

func TestImmutableRefusesToWriteNothing(t *testing.T) {
	for stdin, want := range map[string]string{
		"":                              "holds no CustomResourceDefinition",
		gadget("") + "---" + gadget(""): "defines gadgets.example.com twice",
		strings.Replace(gadget(""), "self == oldSelf", "self.size() > 0", 1): "no field to guard",
	} {
		got := generateFrom(t, stdin, "-f-")
		assert.Equal(t, ExitError, got.code)
		assert.Contains(t, got.stderr, want)
	}
}

func TestClusterAPIExamplesAreCurrent(t *testing.T) {
	t.Chdir("../../examples/cluster-api")
	directives, err := os.ReadFile("generate.go")
	require.NoError(t, err)
	var written []string
	for _, match := range regexp.MustCompile(`"yurtgate immutable generate (.*) > (.*)"`).FindAllStringSubmatch(string(directives), -1) {
		got := generateFrom(t, "", strings.Fields(match[1])...)
		require.Equal(t, ExitOK, got.code, got.stderr)
		committed, err := os.ReadFile(match[2])
		require.NoError(t, err)
		assert.Equal(t, string(committed), got.stdout, "run `go generate` in examples/cluster-api")
		written = append(written, match[2])
	}
	committed, err := fs.Glob(os.DirFS("."), "c*/*.yaml")
	require.NoError(t, err)
	assert.ElementsMatch(t, committed, written)
}

func TestClusterAPIExamplesJudgeTheirRequests(t *testing.T) {
	t.Chdir("../../examples/cluster-api")
	for _, tc := range []struct{ request, without, refusedField string }{
		{"move-endpoint", "", "spec.controlPlaneEndpoint"},
		{"move-endpoint", "host: harbour.example.com, port: 6443", ""},
		{"topology-dry-run", "", ""},
		{"topology-dry-run", "dryRun: true", "spec.template.spec"},
	} {
		request, err := os.ReadFile("requests/" + tc.request + ".yaml")
		require.NoError(t, err)
		var out strings.Builder
		stdin := strings.NewReader(strings.Replace(string(request), tc.without, "", 1))
		code := Run(t.Context(), []string{"check", "--policy=constraints", "--request=-"}, stdin, &out, &out)
		if tc.refusedField == "" {
			assert.Equal(t, ExitOK, code, out.String())
		} else {
			assert.Equal(t, ExitFindings, code, out.String())
			assert.Contains(t, out.String(), tc.refusedField)
		}
	}
}
