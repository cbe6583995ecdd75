package input

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
)

// The client of a namespaced kind is got with a namespace, as in CoreV1().Pods(namespace).
func TestBuiltInScopesAreThoseOfTheTypedClients(t *testing.T) {
	compared := 0
	for group := range reflect.TypeFor[kubernetes.Interface]().Methods() {
		for getter := range group.Type.Out(0).Methods() {
			if !strings.HasSuffix(getter.Type.Out(0).Name(), "Interface") || getter.Name == "RESTClient" {
				continue
			}
			create, ok := getter.Type.Out(0).MethodByName("Create")
			if !ok {
				continue
			}
			kinds, _, err := scheme.Scheme.ObjectKinds(reflect.New(create.Type.Out(0).Elem()).Interface().(runtime.Object))
			require.NoError(t, err)
			isNamespaced, isKnown := new(Scopes).of(kinds[0].GroupKind())
			assert.True(t, isKnown, kinds[0])
			assert.Equal(t, getter.Type.NumIn() == 1, isNamespaced, kinds[0])
			compared++
		}
	}
	assert.Greater(t, compared, 100)
}
