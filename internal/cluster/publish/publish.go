// Package publish keeps a cluster's OpenReports objects up to date.
package publish

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

const requestTimeout = time.Minute

var clusterReports = schema.GroupVersionResource{Group: "openreports.io", Version: "v1alpha1", Resource: "clusterreports"}

// Replace writes the parts of a report over the earlier ones, and only then deletes those
// that are left over, so that a reader always finds a report. The parts share their labels.
func Replace(ctx context.Context, config *rest.Config, parts []openreports.ClusterReport) error {
	config = rest.CopyConfig(config)
	if config.Timeout == 0 {
		config.Timeout = requestTimeout
	}
	client, err := metadata.NewForConfig(config)
	if err != nil {
		return err
	}
	reports := client.Resource(clusterReports)
	earlier, err := reports.List(ctx, metav1.ListOptions{LabelSelector: labels.Set(parts[0].Labels).String()})
	if apierrors.IsNotFound(err) {
		return errors.New("the cluster has no ClusterReport API: install the CRDs of openreports.io")
	} else if err != nil {
		return err
	}

	written := map[string]bool{}
	for _, part := range parts {
		body, err := json.Marshal(part)
		if err == nil {
			_, err = reports.Patch(ctx, part.Name, types.ApplyPatchType, body, metav1.PatchOptions{FieldManager: "yurtgate", Force: new(true)})
		}
		if err != nil {
			return fmt.Errorf("writing %s: %w", part.Name, err)
		}
		written[part.Name] = true
	}
	for _, old := range earlier.Items {
		if written[old.Name] {
			continue
		}
		// A part that another run has written meanwhile is not stale.
		err := reports.Delete(ctx, old.Name, metav1.DeleteOptions{Preconditions: &metav1.Preconditions{ResourceVersion: &old.ResourceVersion}})
		if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
			return fmt.Errorf("deleting %s: %w", old.Name, err)
		}
	}
	return nil
}
