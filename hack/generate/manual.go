package main

import (
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/controller"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

func commandsPage() []byte {
	connection := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(kube.Flags).AddTo(connection)
	page := "# Commands\n\nThis is what `--help` prints. A command that reads a cluster also takes kubectl's flags, such as `--kubeconfig`.\n"
	return []byte(page + helpBelow(cli.NewCommand(), connection))
}

// helpBelow is the help of all of a command's descendants, without the flags in hidden.
func helpBelow(parent *cobra.Command, hidden *pflag.FlagSet) (page string) {
	for _, cmd := range parent.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if namesake := hidden.Lookup(flag.Name); namesake != nil && namesake.Usage == flag.Usage {
				flag.Hidden = true
			}
		})
		var help strings.Builder
		cmd.SetOut(&help)
		cmd.HelpFunc()(cmd, nil)
		page += fmt.Sprintf("\n## %s\n\n```text\n%s```\n", cmd.CommandPath(), &help) + helpBelow(cmd, hidden)
	}
	return page
}

//go:embed controller.md.tmpl
var controllerTemplate string

// A Desc shows its parts only as text.
var ourSeries = regexp.MustCompile(`fqName: "(yurtgate_\w+)", help: "(.*?)",.* variableLabels: \{(.*?)\}`)

type series struct{ Name, Help, Labels string }

type alerts struct {
	Spec struct {
		Groups []struct {
			Rules []struct {
				Alert, For  string
				Labels      struct{ Severity string }
				Annotations struct{ Summary string }
			}
		}
	}
}

type field struct {
	Path, Description string
	IsRequired        bool
}

// controllerPage describes yurtgate-sync from its flags, its metrics and the manifests under root.
func controllerPage(root string) ([]byte, error) {
	var page struct {
		Flags  string
		Series []series
		Alerts alerts
		Fields []field
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(controller.Options).AddTo(flags)
	page.Flags = flags.FlagUsagesWrapped(140)
	page.Series = registeredSeries()
	if err := readYAML(filepath.Join(root, "deploy/monitoring/alerts.yaml"), &page.Alerts); err != nil {
		return nil, err
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := readYAML(filepath.Join(root, "deploy/base/crd/yurtgate.io_nodepoolmemberships.yaml"), &crd); err != nil {
		return nil, err
	}
	page.Fields = fieldsOf(crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"], "")

	var text strings.Builder
	err := template.Must(template.New("").Parse(controllerTemplate)).Execute(&text, page)
	return []byte(text.String()), err
}

func registeredSeries() (all []series) {
	descriptions := make(chan *prometheus.Desc)
	go func() {
		metrics.Registry.(prometheus.Collector).Describe(descriptions)
		close(descriptions)
	}()
	for description := range descriptions {
		if parts := ourSeries.FindStringSubmatch(description.String()); parts != nil {
			all = append(all, series{parts[1], parts[2], parts[3]})
		}
	}
	slices.SortFunc(all, func(a, b series) int { return strings.Compare(a.Name, b.Name) })
	return all
}

func fieldsOf(schema apiextensionsv1.JSONSchemaProps, prefix string) (fields []field) {
	if values := schema.AdditionalProperties; values != nil && values.Schema != nil {
		return fieldsOf(*values.Schema, prefix+"NAME.")
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		property := schema.Properties[name]
		description := strings.Join(strings.Fields(property.Description), " ")
		fields = append(fields, field{prefix + name, description, slices.Contains(schema.Required, name)})
		fields = append(fields, fieldsOf(property, prefix+name+".")...)
	}
	return fields
}

func readYAML[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return yaml.Unmarshal(text, into)
}
