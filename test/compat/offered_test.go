package compat_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	runtimemetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate"
	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/controller/jobs"
	_ "github.com/yurtgate/yurtgate/internal/controller/metrics"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

// offered lists what users can rely on in this build, one fact to a line.
func offered(t *testing.T) []string {
	help, _ := exec.CommandContext(t.Context(), "go", "run", "../../cmd/yurtgate-sync", "--help").CombinedOutput()
	require.Contains(t, string(help), "--jobs")
	facts := slices.Concat(
		commandFacts(t), flagFacts("yurtgate-sync", string(help)), packFacts(t), metricFacts(),
		jsonFacts("report ", reflect.TypeFor[outcome.Report]()), jsonFacts("record .spec", reflect.TypeFor[v1alpha1.MembershipSpec]()),
	)
	for _, job := range jobs.All {
		facts = append(facts, "job "+job)
	}
	slices.Sort(facts)
	return slices.Compact(facts)
}

var (
	subcommands = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
	helpOfAFlag = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \w+)?`)
	descriptor  = regexp.MustCompile(`fqName: "(yurtgate_\w+)".*variableLabels: \{(.*)\}\}`)
)

func commandFacts(t *testing.T, command ...string) []string {
	var help strings.Builder
	require.Zero(t, cli.Run(t.Context(), append(slices.Clone(command), "--help"), nil, &help, &help), help.String())
	name := strings.Join(append([]string{"yurtgate"}, command...), " ")
	facts := flagFacts(name, help.String())
	if list := subcommands.FindStringSubmatch(help.String()); list != nil {
		for line := range strings.Lines(list[1]) {
			facts = append(facts, commandFacts(t, append(slices.Clone(command), strings.Fields(line)[0])...)...)
		}
	}
	return facts
}

func flagFacts(command, help string) []string {
	facts := []string{"command " + command}
	for _, flag := range helpOfAFlag.FindAllStringSubmatch(help, -1) {
		fact := "flag " + command + " " + flag[2]
		if flag[3] != "" {
			fact += "=VALUE"
		}
		facts = append(facts, fact)
		if flag[1] != "" {
			facts = append(facts, fact+" "+flag[1])
		}
	}
	return facts
}

// jsonFacts gives the path and the kind of each value.
func jsonFacts(path string, of reflect.Type) (facts []string) {
	switch kind := of.Kind(); {
	case kind == reflect.Pointer:
		return jsonFacts(path, of.Elem())
	case of.Implements(reflect.TypeFor[json.Marshaler]()):
		return []string{path + " " + of.Name()}
	case kind == reflect.Slice:
		return jsonFacts(path+"[]", of.Elem())
	case kind == reflect.Map:
		return jsonFacts(path+".*", of.Elem())
	case kind != reflect.Struct:
		return []string{path + " " + kind.String()}
	}
	for field := range of.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key == "" && field.Anonymous {
			facts = append(facts, jsonFacts(path, field.Type)...)
		} else if key != "" && key != "-" {
			facts = append(facts, jsonFacts(path+"."+key, field.Type)...)
		}
	}
	return facts
}

func metricFacts() (facts []string) {
	descriptions := make(chan *prometheus.Desc)
	go func() {
		runtimemetrics.Registry.(prometheus.Collector).Describe(descriptions)
		close(descriptions)
	}()
	for description := range descriptions {
		if found := descriptor.FindStringSubmatch(description.String()); found != nil {
			facts = append(facts, fmt.Sprintf("metric %s{%s}", found[1], found[2]))
		}
	}
	return facts
}

// packFacts gives the paths that an overlay can name, the default constraints, and each template's parameters.
func packFacts(t *testing.T) (facts []string) {
	require.NoError(t, fs.WalkDir(yurtgate.Files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		facts = append(facts, "path "+path)
		if strings.HasPrefix(path, "deploy/") || !strings.HasSuffix(path, ".yaml") || strings.Count(path, "/") > 1 {
			return nil
		}
		var object struct {
			Kind     string
			Metadata struct{ Name string }
			Spec     struct {
				CRD struct {
					Spec struct {
						Names      struct{ Kind string }
						Validation apiextensionsv1.CustomResourceValidation
					}
				}
			}
		}
		text, err := fs.ReadFile(yurtgate.Files, path)
		require.NoError(t, err)
		require.NoError(t, yaml.Unmarshal(text, &object))
		if crd := object.Spec.CRD.Spec; object.Kind == "ConstraintTemplate" {
			facts = append(facts, schemaFacts("parameter "+crd.Names.Kind+" ", crd.Validation.OpenAPIV3Schema)...)
		} else {
			facts = append(facts, "rule "+object.Metadata.Name+" "+object.Kind)
		}
		return nil
	}))
	return facts
}

// schemaFacts calls a field optional where it is, so that making it required loses a fact.
func schemaFacts(path string, schema *apiextensionsv1.JSONSchemaProps) (facts []string) {
	if schema.Items != nil {
		return schemaFacts(path+"[]", schema.Items.Schema)
	}
	for name, property := range schema.Properties {
		facts = append(facts, schemaFacts(path+"."+name, &property)...)
		if !slices.Contains(schema.Required, name) {
			facts = append(facts, path+"."+name+" optional")
		}
	}
	for _, value := range schema.Enum {
		facts = append(facts, path+" "+string(value.Raw))
	}
	if len(facts) == 0 {
		return []string{path + " " + schema.Type}
	}
	return facts
}
