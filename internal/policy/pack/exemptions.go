package pack

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// WithoutExemptions returns only the constraints that have exemptions, each without them.
func (p *Pack) WithoutExemptions() *Pack {
	strict := p.Without(func(c *Constraint) bool { return len(c.parameters.Exemptions) == 0 })
	for i, c := range strict.Constraints {
		bare := *c
		bare.Unstructured = c.DeepCopy()
		unstructured.RemoveNestedField(bare.Object, "spec", "parameters", "exemptions")
		strict.Constraints[i] = &bare
	}
	return strict
}
