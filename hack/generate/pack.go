package main

import (
	"errors"
	"slices"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/rulegen"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

// packFiles returns the trial overlays, the compact form, the optional rules' components, the Helm chart's data and the libraries' page.
func packFiles(p *rulesource.Project) (*rulegen.Output, error) {
	out := rulegen.NewOutput(p, chartFolder+"files")
	rules := slices.DeleteFunc(slices.Clone(p.Rules), func(r *rulesource.Rule) bool { return r.Default == nil })
	for _, level := range []policy.Action{policy.Dryrun, policy.Warn} {
		out.Add("deploy/overlays/"+string(level)+"/kustomization.yaml", "constraints/", trialOverlay(onByDefault(rules), level))
	}
	for _, r := range rules {
		if r.IsOptional {
			addComponents(out, r)
		}
	}
	out.Add("docs/libraries.md", "rego/lib", librariesPage(p))
	return out, errors.Join(addCompact(out, p, rules), addChart(out, p, rules))
}

func onByDefault(rules []*rulesource.Rule) []*rulesource.Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r *rulesource.Rule) bool { return r.IsOptional })
}
