package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
	"github.com/yurtgate/yurtgate/internal/policy/rulegen"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
	"github.com/yurtgate/yurtgate/internal/version"
)

const (
	chartFolder = "charts/yurtgate/"
	chartFormat = `apiVersion: v2
name: yurtgate
description: Gatekeeper rules that keep OpenYurt's nodes in their NodePools, and the controller that backs them.
version: %[1]s
appVersion: %[1]q
kubeVersion: ">=1.30.0-0"
keywords: [gatekeeper, openyurt, policy]
annotations:
  artifacthub.io/category: security
`
	placeholderNote = "# Helm must know a kind before it runs any hook. " +
		"Gatekeeper fills in each of these when the kind's template arrives.\n"
	placeholderFormat = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: %[1]s.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: %[2]s, plural: %[1]s}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`
)

// chartFiles are those of deploy/ that the chart's templates read. A chart can read only its own folder.
var chartFiles = []string{
	"base/controller.yaml", "base/crd/yurtgate.io_nodepoolmemberships.yaml", "base/namespace.yaml", "base/rbac.yaml", "base/syncset.yaml",
	"components/ca-bundle/rbac.yaml", "components/finalizer/rbac.yaml",
	"components/own-attributes/rbac.yaml", "components/type-label/rbac.yaml",
	"components/reports/cronjob.yaml", "components/reports/rbac.yaml",
	"monitoring/alerts.yaml", "monitoring/dashboard.json", "monitoring/podmonitor.yaml", "webhooks/webhooks.yaml",
}

//go:embed values.schema.yaml
var valuesSchemaText []byte

// chartRule is what the chart's templates know of a rule.
type chartRule struct {
	Kind   string                        `json:"kind"`
	Kinds  []match.Kinds                 `json:"kinds"`
	Levels map[policy.Action]enforcement `json:"levels"`
	Needs  policy.Needs                  `json:"needs"`
	// These are set for an optional rule.
	Optional   bool          `json:"optional,omitempty"`
	Required   []string      `json:"required,omitempty"`
	OtherKinds []match.Kinds `json:"otherKinds,omitempty"`
}

// addChart adds all of the Helm chart but its values and its templates.
func addChart(out *rulegen.Output, p *rulesource.Project, rules []*rulesource.Rule) error {
	out.Add(chartFolder+"Chart.yaml", "internal/version", fmt.Appendf(nil, chartFormat, version.Pack))
	for _, name := range chartFiles {
		text, err := p.Read("deploy/" + name)
		if err != nil {
			return err
		}
		out.Add(chartFolder+"files/"+name, "deploy/", []byte(strings.TrimPrefix(string(text), "---\n")))
	}

	byID := map[string]chartRule{}
	placeholders := fmt.Appendf([]byte(placeholderNote), placeholderFormat, strings.ToLower(compact.Kind), compact.Kind)
	for _, r := range rules {
		byID[r.ID] = chartRule{
			Kind: r.Kind, Kinds: r.Default.Spec.Match.Kinds, Levels: map[policy.Action]enforcement{},
			Needs:    policy.Needs{JobToDeny: r.Custom.Needs.JobToDeny, UnguardedJob: r.Custom.Needs.UnguardedJob},
			Optional: r.IsOptional, Required: r.Custom.Required, OtherKinds: otherKinds(r),
		}
		for _, level := range policy.Actions {
			byID[r.ID].Levels[level] = enforcementAt(level, r)
		}
		placeholders = fmt.Appendf(placeholders, placeholderFormat, strings.ToLower(r.Kind), r.Kind)
	}
	out.Add(chartFolder+"crds/constraints.yaml", "rego/", placeholders)
	facts, factsErr := yaml.Marshal(byID)
	out.Add(chartFolder+"files/rules.yaml", "constraints/", facts)
	schema, schemaErr := valuesSchema(rules)
	out.Add(chartFolder+"values.schema.json", "rego/", schema)
	return errors.Join(factsErr, schemaErr)
}

func valuesSchema(rules []*rulesource.Rule) ([]byte, error) {
	var root apiextensionsv1.JSONSchemaProps
	if err := yaml.UnmarshalStrict(valuesSchemaText, &root); err != nil {
		return nil, err
	}
	defined := func(name string) apiextensionsv1.JSONSchemaProps {
		return apiextensionsv1.JSONSchemaProps{Ref: new("#/definitions/" + name)}
	}
	byID := schemas{}
	for _, r := range rules {
		values := schemas{"action": defined("action")}
		if r.IsOptional {
			values["enabled"] = apiextensionsv1.JSONSchemaProps{Type: "boolean"}
		}
		for name, parameter := range r.Parameters() {
			if slices.Contains(compact.SharedParameters, name) {
				continue
			}
			if parameter.Items != nil && parameter.Items.Schema.Type == "object" {
				parameter.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(closed(*parameter.Items.Schema))}
			}
			// The compact form gives each name one schema too.
			root.Definitions[name] = parameter
			values[name] = defined(name)
		}
		byID[r.ID] = closed(apiextensionsv1.JSONSchemaProps{Type: "object", Description: r.Title, Properties: values})
	}
	root.Properties["rules"] = closed(apiextensionsv1.JSONSchemaProps{Type: "object", Properties: byID})
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

// closed refuses a misspelt key. In an exemption the API server would drop it, and so widen the exemption.
func closed(object apiextensionsv1.JSONSchemaProps) apiextensionsv1.JSONSchemaProps {
	object.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{}
	return object
}
