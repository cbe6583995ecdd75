// Package podstatus reads what Gatekeeper's pods say of templates and constraints.
//
// status.created is no help, since it stays true after a broken update. Nor is status.byPod enough:
// it is a copy of the pods' own status objects, which a restart of Gatekeeper can leave behind for good.
package podstatus

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// report is one pod's word on one template or constraint.
type report struct {
	ID                         string
	TemplateUID, ConstraintUID types.UID
	ObservedGeneration         int64
	Operations                 []string
	Errors                     []struct{ Message string }
}

// Reports are the pods' status objects by the UID of their subject. Nil means that the user may not list them.
type Reports map[types.UID][]report

// Read lists the status objects of all pods.
func Read(ctx context.Context, cluster client.Reader) (Reports, error) {
	reports := Reports{}
	for _, kind := range []string{"ConstraintTemplatePodStatus", "ConstraintPodStatus"} {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(schema.GroupVersionKind{Group: "status.gatekeeper.sh", Version: "v1beta1", Kind: kind + "List"})
		err := cluster.List(ctx, &list)
		if apierrors.IsForbidden(err) || meta.IsNoMatchError(err) {
			return nil, nil
		}
		var decoded struct{ Items []struct{ Status report } }
		if err == nil {
			err = decode(&list, &decoded)
		}
		if err != nil {
			return nil, fmt.Errorf("list %s: %w", kind, err)
		}
		for _, item := range decoded.Items {
			subject := item.Status.TemplateUID + item.Status.ConstraintUID
			reports[subject] = append(reports[subject], item.Status)
		}
	}
	return reports, nil
}

// Fault is why a template or a constraint may not be in force on some pod.
type Fault struct {
	Text string
	// Rejected is true if the pod reports an error, and false if it has yet to answer.
	Rejected bool
}

func (r Reports) on(object *unstructured.Unstructured) ([]report, error) {
	if r != nil {
		return r[object.GetUID()], nil
	}
	var copied struct{ Status struct{ ByPod []report } }
	if err := decode(object, &copied); err != nil {
		return nil, fmt.Errorf("the status of %s: %w", object.GetName(), err)
	}
	return copied.Status.ByPod, nil
}

// Faults is empty if every pod that reports has loaded the object as it is stored.
// A pod that has yet to see the object does not report: [Reports.Unheard] finds those.
func (r Reports) Faults(object *unstructured.Unstructured) (faults []Fault) {
	reports, err := r.on(object)
	if err != nil {
		return []Fault{{Text: err.Error()}}
	}
	if len(reports) == 0 {
		return []Fault{{Text: "no Gatekeeper pod has loaded " + object.GetName()}}
	}
	for _, pod := range reports {
		if pod.ObservedGeneration < object.GetGeneration() {
			faults = append(faults, Fault{Text: fmt.Sprintf("pod %s runs an earlier revision of %s", pod.ID, object.GetName())})
		} else if len(pod.Errors) > 0 {
			faults = append(faults, Fault{Text: fmt.Sprintf("%s on pod %s: %s", object.GetName(), pod.ID, pod.Errors[0].Message), Rejected: true})
		}
	}
	return faults
}

func decode[T any](from json.Marshaler, into *T) error {
	data, err := from.MarshalJSON()
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
