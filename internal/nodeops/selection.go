package nodeops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Selection is either node names or a label selector.
type Selection struct {
	Names    []string
	Selector string
}

// Validate needs no cluster.
func (s Selection) Validate() error {
	if (len(s.Names) == 0) == (strings.TrimSpace(s.Selector) == "") {
		return errors.New("give either node names or --selector")
	}
	for _, name := range s.Names {
		if len(validation.IsDNS1123Subdomain(name)) > 0 {
			return fmt.Errorf("%q is not a valid node name", name)
		}
	}
	if _, err := labels.Parse(s.Selector); err != nil {
		return fmt.Errorf("--selector: %w", err)
	}
	return nil
}

// find returns the selected nodes by name. A named node that does not exist has no UID.
func (c *Cluster) find(ctx context.Context, selection Selection) ([]corev1.Node, error) {
	var nodes corev1.NodeList
	if len(selection.Names) == 0 {
		if err := c.client.List(ctx, &nodes, &client.ListOptions{Raw: &metav1.ListOptions{LabelSelector: selection.Selector}}); err != nil {
			return nil, err
		}
		if len(nodes.Items) == 0 {
			return nil, fmt.Errorf("no node matches %q", selection.Selector)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(selection.Names))) {
		node := corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
		if err := c.client.Get(ctx, client.ObjectKey{Name: name}, &node); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		nodes.Items = append(nodes.Items, node)
	}
	return nodes.Items, nil
}

// findExisting is find, for operations to which an unknown name is a mistake.
func (c *Cluster) findExisting(ctx context.Context, selection Selection) ([]corev1.Node, error) {
	nodes, err := c.find(ctx, selection)
	return nodes, errors.Join(err, requireExisting(nodes))
}

func requireExisting(nodes []corev1.Node) error {
	for _, node := range nodes {
		if node.UID == "" {
			return fmt.Errorf("there is no node %s", node.Name)
		}
	}
	return nil
}
