package live

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/pager"
)

// AdmissionEvents lists the events of Gatekeeper's webhook, in all namespaces.
func (c *Cluster) AdmissionEvents(ctx context.Context) (events []corev1.Event, err error) {
	client, err := coreclient.NewForConfig(c.config)
	if err != nil {
		return nil, err
	}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return client.Events(metav1.NamespaceAll).List(ctx, options)
	})
	err = pages.EachListItem(ctx, metav1.ListOptions{FieldSelector: "source=gatekeeper-webhook"}, func(item runtime.Object) error {
		events = append(events, *item.(*corev1.Event))
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("listing events: %w", err)
	}
	return events, nil
}
