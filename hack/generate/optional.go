package main

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
	"github.com/yurtgate/yurtgate/internal/policy/rulegen"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

const (
	// levelAnnotation marks the compact constraint whose action is the overlay's level, and so takes in an optional rule.
	levelAnnotation = "yurtgate.io/level"

	perRuleComponentFormat = `# Turns the rule %[1]s on in a per-rule overlay, and fails on a compact one.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [%[2]s]
# It follows node-pool-fixed, so that a trial refuses nothing and a custom pool label reaches it.
replacements:
  - source: {kind: YurtgateNodePoolFixed, name: node-pool-fixed, fieldPath: spec.enforcementAction}
    targets: [{select: {kind: %[3]s, name: %[1]s}, fieldPaths: [spec.enforcementAction]}]
  - source: {kind: YurtgateNodePoolFixed, name: node-pool-fixed, fieldPath: spec.parameters.poolLabel}
    targets: [{select: {kind: %[3]s, name: %[1]s}, fieldPaths: [spec.parameters.poolLabel]}]
`
	compactComponentFormat = `# Turns the rule %[1]s on in a compact overlay, in the constraint of that overlay's level.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [%[2]s]
patches:
  - target: {kind: %[3]s, annotationSelector: %[4]s}
    patch: |-
      - {op: add, path: /spec/parameters/rules/%[1]s, value: {exemptions: []}}
%[5]s# This changes nothing. It fails on a per-rule overlay, where the patch would miss without a word.
replacements:
  - source: {kind: %[3]s, name: %[6]s, fieldPath: kind}
    targets: [{select: {kind: %[3]s}, fieldPaths: [kind]}]
`
	addKindsFormat = "      - {op: add, path: /spec/match/kinds/-, value: {apiGroups: [%s], kinds: [%s]}}\n"

	// A component's own labels would reach every object of the overlay.
	baseStageMetadata = `  labels:
    app.kubernetes.io/part-of: yurtgate
    yurtgate.io/stage: base
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
`
)

// addComponents adds what turns an optional rule on, in each form.
func addComponents(out *rulegen.Output, r *rulesource.Rule) {
	perRuleFolder := path.Join(policy.OptionalRules, r.ID)
	compactFolder := path.Join(compact.OptionalRules, r.ID)
	var resources []string
	if set := rulegen.SyncSet(r, baseStageMetadata); set != nil {
		resources = append(resources, "syncset.yaml")
		// Neither Kustomize nor Helm reads a file outside its own folder.
		for _, folder := range []string{perRuleFolder, compactFolder, chartFolder + "files/rules/" + r.ID} {
			out.Add(folder+"/syncset.yaml", "rego/"+r.ID, set)
		}
	}
	perRuleResources := strings.Join(slices.Concat([]string{"constraint.yaml"}, resources), ", ")
	out.Add(perRuleFolder+"/kustomization.yaml", "rego/"+r.ID, fmt.Appendf(nil, perRuleComponentFormat, r.ID, perRuleResources, r.Kind))

	var addKinds strings.Builder
	for _, entry := range otherKinds(r) {
		fmt.Fprintf(&addKinds, addKindsFormat, strings.Join(entry.APIGroups, ", "), strings.Join(entry.Kinds, ", "))
	}
	out.Add(compactFolder+"/kustomization.yaml", "rego/"+r.ID, fmt.Appendf(nil, compactComponentFormat,
		r.ID, strings.Join(resources, ", "), compact.Kind, levelAnnotation, addKinds.String(), compact.Name(policy.Deny)))
}

// otherKinds are those that a rule judges, less the two that every compact constraint matches.
func otherKinds(r *rulesource.Rule) (others []match.Kinds) {
	for _, entry := range r.Default.Spec.Match.Kinds {
		entry.Kinds = slices.DeleteFunc(slices.Clone(entry.Kinds), func(kind string) bool { return kind == "Node" || kind == "NodePool" })
		if len(entry.Kinds) > 0 {
			others = append(others, entry)
		}
	}
	return others
}
