package packgen

import "fmt"

const kustomizationKind = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"

func resourceList(rules []*rule) []byte {
	text := append(yamlHeader("rego/"), kustomizationKind+"resources:\n"...)
	for _, r := range rules {
		text = fmt.Appendf(text, "  - %s.yaml\n", r.ID)
	}
	return text
}

// trialOverlay lowers every action to a level. It is generated so that no new rule can deny in a trial.
func trialOverlay(rules []*rule, level string) []byte {
	text := append(yamlHeader("constraints/"),
		"# A trial: nothing is refused, nothing fails closed, and the controller writes only its records.\n"+
			"# Each rule is set on its own, since a blanket enforcementAction would override the scoped ones.\n"+
			kustomizationKind+"resources:\n  - ../../base\n  - ../../constraints\npatches:\n"...)
	for _, r := range rules {
		pointers := r.Default.strongerThan(level)
		if len(pointers) == 0 {
			continue
		}
		text = fmt.Appendf(text, "  - target: {group: constraints.gatekeeper.sh, name: %s}\n    patch: |-\n", r.ID)
		for _, pointer := range pointers {
			text = fmt.Appendf(text, "      - {op: replace, path: %s, value: %s}\n", pointer, level)
		}
	}
	return text
}
