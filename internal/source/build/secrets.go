package build

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
)

const hidden = "(not shown)"

// YAML takes a password that starts with a star for an alias, and quotes it.
var unknownAnchor = regexp.MustCompile(`unknown anchor '[^']*'`)

// noteSecrets remembers the values of generated Secrets, which Kustomize quotes when it finds fault with one.
func (j *job) noteSecrets(folder string, generators []types.SecretArgs) {
	for _, generator := range generators {
		pairs := slices.Clone(generator.LiteralSources)
		for _, file := range generator.EnvSources {
			text, _, _ := j.read(below(folder, file)) // Kustomize comes to any fault.
			pairs = append(pairs, strings.Split(string(text), "\n")...)
		}
		for _, pair := range pairs {
			// One without a key may be a value alone.
			if key, value, hasKey := strings.Cut(strings.TrimSpace(pair), "="); value != "" {
				j.secrets = append(j.secrets, key+"="+value, key+"="+hidden)
			} else if !hasKey && key != "" {
				j.secrets = append(j.secrets, key, hidden)
			}
		}
	}
}

func (j *job) withoutSecrets(complaint string) string {
	complaint = unknownAnchor.ReplaceAllString(complaint, "unknown anchor "+hidden)
	return strings.NewReplacer(j.secrets...).Replace(complaint)
}
