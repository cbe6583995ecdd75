package judge

import (
	"encoding/json"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// dropServerFields is a merge patch that removes what an update cannot set. Exports that went into Git have it.
const dropServerFields = `{"status":null,"metadata":{"uid":null,"resourceVersion":null,"generation":null,` +
	`"creationTimestamp":null,"deletionTimestamp":null,"managedFields":null}}`

// apply returns what kubectl apply makes of a stored object: a three-way merge, in which a field goes
// only if it was applied before. The fields of other writers stay, unless the object is replaced.
func apply(stored input.Object, before *input.Object, updated input.Object, replaces bool) (input.Object, error) {
	applied, err := lastApplied(stored, before)
	if err != nil {
		return updated, err
	}
	if replaces {
		applied = stored.JSON
	}
	if applied, err = jsonpatch.MergePatch(applied, []byte(dropServerFields)); err != nil {
		return updated, fmt.Errorf("%s: %w", corev1.LastAppliedConfigAnnotation, err)
	}
	wanted, err := jsonpatch.MergePatch(updated.JSON, []byte(dropServerFields))
	if err != nil {
		return updated, err
	}
	typed, err := scheme.Scheme.New(updated.GVK())
	if runtime.IsNotRegisteredError(err) {
		updated.JSON, err = mergeCustom(applied, wanted, stored.JSON)
	} else if err == nil {
		updated.JSON, err = mergeBuiltIn(typed, applied, wanted, stored.JSON)
	}
	return updated, err
}

// lastApplied is kubectl's own record where there is one. Server-side apply leaves none; the earlier manifest stands in.
func lastApplied(stored input.Object, before *input.Object) ([]byte, error) {
	var meta metav1.PartialObjectMetadata
	if err := json.Unmarshal(stored.JSON, &meta); err != nil {
		return nil, err
	}
	if text := meta.Annotations[corev1.LastAppliedConfigAnnotation]; text != "" {
		return []byte(text), nil
	}
	if before != nil {
		return before.JSON, nil
	}
	return []byte("{}"), nil
}

func mergeCustom(applied, wanted, stored []byte) ([]byte, error) {
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(applied, wanted, stored)
	if err != nil {
		return nil, err
	}
	return jsonpatch.MergePatch(stored, patch)
}

func mergeBuiltIn(typed runtime.Object, applied, wanted, stored []byte) ([]byte, error) {
	strategy, err := strategicpatch.NewPatchMetaFromStruct(typed)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(applied, wanted, stored, strategy, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(stored, patch, strategy)
}
