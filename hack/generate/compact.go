package main

import (
	"fmt"
	"path"
	"strings"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
	"github.com/yurtgate/yurtgate/internal/policy/rulegen"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

const (
	stagedFormat = `resources: [%s]
labels:
  - pairs: {yurtgate.io/stage: %s}
commonAnnotations:
  argocd.argoproj.io/sync-wave: "%d"
  argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
`
	constraintFormat = `---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: %s
metadata:
  name: %s
  labels:
    app.kubernetes.io/part-of: yurtgate%s
spec:
  enforcementAction: %s
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
      - apiGroups: [apps.openyurt.io]
        kinds: [NodePool]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    rules:%s
`
	offAdmissionFormat = `scoped
  scopedEnforcementActions:
    # These rules refuse nothing, so the webhook need not spend time on them.
    - action: %s
      enforcementPoints:
        - name: audit.gatekeeper.sh
        - name: gator.gatekeeper.sh`
	compactOnlyFormat = `# Takes the per-rule form out of an overlay that has the compact form too.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {group: constraints.gatekeeper.sh, labelSelector: app.kubernetes.io/part-of=yurtgate, name: "%s"}
    patch: &delete |-
      $patch: delete
      apiVersion: v1
      kind: Any
      metadata: {name: any}
  - target: {kind: ConstraintTemplate, name: "%s"}
    patch: *delete
`
)

// addCompact adds the compact form: its template, and for each level its constraints, overlay and stages.
func addCompact(out *rulegen.Output, p *rulesource.Project, rules []*rulesource.Rule) error {
	template, err := compactTemplate(p, rules)
	out.Add(compact.TemplateFile, "rego/", template)
	kustomization := func(folder, format string, args ...any) {
		out.Add(folder+"/kustomization.yaml", "constraints/", fmt.Appendf([]byte(rulegen.KustomizationKind), format, args...))
	}
	kustomization(path.Dir(compact.TemplateFile), stagedFormat, path.Base(compact.TemplateFile), "base", 0)

	rules = onByDefault(rules)
	var ids, templates []string
	for _, r := range rules {
		ids = append(ids, r.ID)
		templates = append(templates, strings.ToLower(r.Kind))
	}
	out.Add("deploy/components/compact-only/kustomization.yaml", "constraints/",
		fmt.Appendf(nil, compactOnlyFormat, strings.Join(ids, "|"), strings.Join(templates, "|")))

	for _, level := range policy.Actions {
		folder := "deploy/compact/" + string(level)
		overlay := "compact-" + string(level)
		out.Add(folder+"/constraints.yaml", "constraints/", compactConstraints(rules, level))
		kustomization(folder, stagedFormat, "constraints.yaml", "constraints", 1)
		kustomization("deploy/overlays/"+overlay,
			"resources:\n  - ../%s\n  - ../../compact/template\n  - ../../compact/%[1]s\ncomponents:\n  - ../../components/compact-only\n", level)
		for i, stage := range []string{"base", "constraints", "webhooks"} {
			if stage != "webhooks" || level == policy.Deny {
				kustomization(fmt.Sprintf("deploy/stages/%s/%d-%s", overlay, i+1, stage),
					"resources: [../../../overlays/%s]\ncomponents: [../../../components/stages/%s]\n", overlay, stage)
			}
		}
	}
	return err
}

// compactConstraints has one for every action, even without rules, so that a rule can always be moved there by its key.
func compactConstraints(rules []*rulesource.Rule, level policy.Action) (text []byte) {
	for _, action := range policy.Actions {
		entries := ""
		atAdmission := false
		for _, r := range rules {
			e := enforcementAt(level, r)
			if e.action() != action {
				continue
			}
			entries += fmt.Sprintf("\n      %s:\n        exemptions: []", r.ID)
			if e.Audit != action {
				entries += fmt.Sprintf("\n        %s: %s", compact.AuditAction, e.Audit)
			}
			atAdmission = atAdmission || e.Admission != ""
		}
		enforced := string(action)
		if entries == "" {
			entries = " {}"
		} else if !atAdmission {
			enforced = fmt.Sprintf(offAdmissionFormat, action)
		}
		mark := ""
		if action == level {
			mark = fmt.Sprintf("\n  annotations:\n    %s: %s", levelAnnotation, level)
		}
		text = fmt.Appendf(text, constraintFormat, compact.Kind, compact.Name(action), mark, enforced, entries)
	}
	return text
}
