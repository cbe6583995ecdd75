// Package packgen derives what only yurtgate's own pack has, beyond what `yurtgate rule build` writes for any project.
package packgen

import (
	"errors"
	"slices"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/project"
	"github.com/yurtgate/yurtgate/internal/policy/rulegen"
)

// Generate returns the trial overlays, the compact form, the optional rules' components, the Helm chart's data and the libraries' page.
func Generate(p *project.Project) (*rulegen.Output, error) {
	out := rulegen.NewOutput(p, chartFolder+"files")
	rules := slices.DeleteFunc(slices.Clone(p.Rules), func(r *project.Rule) bool { return r.Default == nil })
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

func onByDefault(rules []*project.Rule) []*project.Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r *project.Rule) bool { return r.IsOptional })
}
