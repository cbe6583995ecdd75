package input

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

func nodeList(count int) corev1.NodeList {
	var node corev1.Node
	node.APIVersion, node.Kind = "v1", "Node"
	node.Labels = map[string]string{"kubernetes.io/os": "linux", "openyurt.io/is-edge-worker": "true"}
	for i := range 60 {
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{
			Names:     []string{fmt.Sprintf("images.example/app-%d@sha256:%064x", i, i), fmt.Sprintf("images.example/app-%d:v1", i)},
			SizeBytes: 1 << 25,
		})
	}
	var list corev1.NodeList
	list.APIVersion, list.Kind = "v1", "List"
	for i := range count {
		node.Name = fmt.Sprint("node-", i)
		list.Items = append(list.Items, node)
	}
	return list
}

// BenchmarkParse stands beside the decoder that kubectl and gator use.
func BenchmarkParse(b *testing.B) {
	for format, marshal := range map[string]func(any) ([]byte, error){"json": json.Marshal, "yaml": yaml.Marshal} {
		text, err := marshal(nodeList(500))
		require.NoError(b, err)
		run := func(name string, read func() error) {
			b.Run(format+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					require.NoError(b, read())
				}
			})
		}
		run("yurtgate", func() error {
			_, err := Reader{OmitNodeImages: true}.Parse("in", bytes.NewReader(text))
			return err
		})
		run("apimachinery", func() error {
			return utilyaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), 4096).Decode(&unstructured.UnstructuredList{})
		})
	}
}
