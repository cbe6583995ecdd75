// Package live reads a cluster for an audit or a check. It never writes.
package live

import (
	"context"
	"fmt"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	authenticationclient "k8s.io/client-go/kubernetes/typed/authentication/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/pager"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

const (
	pageSize = 250
	// requestTimeout keeps one silent cluster from holding up the report of the others.
	requestTimeout = time.Minute
)

// Cluster is a connection for reading.
type Cluster struct {
	config  *rest.Config
	dynamic dynamic.Interface
	mapper  meta.RESTMapper
	// Progress, if set, hears how many objects of a resource have been read.
	Progress func(resource string, count int)
}

// Connect dials nothing yet.
func Connect(config *rest.Config) (c *Cluster, err error) {
	c = &Cluster{config: rest.CopyConfig(config)}
	if c.config.Timeout == 0 {
		c.config.Timeout = requestTimeout
	}
	if c.dynamic, err = dynamic.NewForConfig(c.config); err != nil {
		return nil, err
	}
	served, err := discovery.NewDiscoveryClientForConfig(c.config)
	if err != nil {
		return nil, err
	}
	c.mapper = restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(served))
	return c, nil
}

// Self returns the user that the connection authenticates as.
func (c *Cluster) Self(ctx context.Context) (user authenticationv1.UserInfo, err error) {
	client, err := authenticationclient.NewForConfig(c.config)
	if err != nil {
		return user, err
	}
	review, err := client.SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if err != nil {
		return user, fmt.Errorf("asking who the deployer is: %w", err)
	}
	return review.Status.UserInfo, nil
}

// Listing is one paged list. Trim, if set, drops from an object what nothing will read.
type Listing struct {
	Resource schema.GroupVersionResource
	Selector string
	Trim     func(*unstructured.Unstructured)
}

// List reads all the pages.
func (c *Cluster) List(ctx context.Context, l Listing) ([]input.Object, error) {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return c.dynamic.Resource(l.Resource).List(ctx, options)
	})
	pages.PageSize = pageSize
	pages.PageBufferSize = 0
	var objects []input.Object
	err := pages.EachListItem(ctx, metav1.ListOptions{LabelSelector: l.Selector}, func(item runtime.Object) error {
		u := item.(*unstructured.Unstructured)
		if l.Trim != nil {
			l.Trim(u)
		}
		object, err := input.FromUnstructured(u)
		objects = append(objects, object)
		if c.Progress != nil {
			c.Progress(l.Resource.Resource, len(objects))
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", l.Resource.GroupResource(), err)
	}
	return objects, nil
}
