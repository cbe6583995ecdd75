package pack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// settlePoolLabel makes the records and the rules read one label: the override,
// else the one that the user's constraints set, else the one that the embedded constraints ship with.
func (p *Pack) settlePoolLabel(override, shipped string) (err error) {
	if p.PoolLabel = override; override == "" {
		if p.PoolLabel, err = p.chosenPoolLabel(); err != nil {
			return err
		}
	}
	p.PoolLabel = cmp.Or(p.PoolLabel, shipped)
	if faults := validation.IsQualifiedName(p.PoolLabel); len(faults) > 0 {
		return fmt.Errorf("the pool label %q is no label key: %s", p.PoolLabel, strings.Join(faults, "; "))
	}
	for _, c := range p.Constraints {
		if !c.isDefault && (override == "" || !c.Template.IsOurs()) {
			continue
		}
		if c.spec.Parameters == nil {
			unstructured.RemoveNestedField(c.Object, "spec", "parameters")
		}
		if err := unstructured.SetNestedField(c.Object, p.PoolLabel, "spec", "parameters", "poolLabel"); err != nil {
			return c.Origin.Fault(err)
		}
	}
	return nil
}

func (p *Pack) chosenPoolLabel() (string, error) {
	var label, setBy string
	for _, c := range p.Constraints {
		switch own := c.parameters.PoolLabel; {
		case c.isDefault || own == "":
		case label == "":
			label, setBy = own, c.GetName()
		case own != label:
			return "", c.Origin.Fault(fmt.Errorf("its poolLabel is %s, but that of %s is %s", own, setBy, label))
		}
	}
	return label, nil
}

func shippedPoolLabel(embedded []input.Object) string {
	for _, object := range embedded {
		var constraint struct {
			Spec struct{ Parameters sharedParameters }
		}
		if isConstraint(object) && json.Unmarshal(object.JSON, &constraint) == nil && constraint.Spec.Parameters.PoolLabel != "" {
			return constraint.Spec.Parameters.PoolLabel
		}
	}
	return ""
}
