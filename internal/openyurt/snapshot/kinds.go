package snapshot

import (
	"fmt"
	"strings"
	"unicode"

	"k8s.io/client-go/kubernetes/scheme"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// checkKind refuses a misspelt Node or NodePool, which no rule would match and so would pass for clean.
func checkKind(object input.Object) error {
	kind := object.GVK()
	letters := strings.TrimFunc(kind.Kind, func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case kind.Group == "" && !scheme.Scheme.Recognizes(kind):
		return fmt.Errorf("apiVersion %q has no kind %q", object.APIVersion, object.Kind)
	case kind.Group == names.PoolGroup && kind.Kind != names.PoolKind && strings.EqualFold(letters, names.PoolKind):
		return fmt.Errorf("apiVersion %q has no kind %q: write %s", object.APIVersion, object.Kind, names.PoolKind)
	}
	return nil
}
