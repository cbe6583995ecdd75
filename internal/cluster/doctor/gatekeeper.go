package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	syncsetv1alpha1 "github.com/open-policy-agent/gatekeeper/v3/apis/syncset/v1alpha1"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// podFaults reads what each Gatekeeper pod says of a template or a constraint.
// status.created is no help: it stays true after a broken update.
func podFaults(object input.Object) (faults []string) {
	var reported struct {
		Metadata struct{ Generation int64 }
		Status   struct {
			ByPod []struct {
				ID                 string
				ObservedGeneration int64
				Errors             []struct{ Message string }
			}
		}
	}
	if err := json.Unmarshal(object.JSON, &reported); err != nil {
		return []string{object.Fault(err).Error()}
	}
	if len(reported.Status.ByPod) == 0 {
		return []string{fmt.Sprintf("no Gatekeeper pod has loaded %s", object.Name)}
	}
	for _, pod := range reported.Status.ByPod {
		if len(pod.Errors) > 0 {
			faults = append(faults, fmt.Sprintf("%s on pod %s: %s", object.Name, pod.ID, pod.Errors[0].Message))
		} else if pod.ObservedGeneration < reported.Metadata.Generation {
			faults = append(faults, fmt.Sprintf("pod %s runs an earlier revision of %s", pod.ID, object.Name))
		}
	}
	return faults
}

func checkTemplates(_ context.Context, in *installation) Result {
	var faults []string
	ours := slices.DeleteFunc(slices.Clone(in.policy), func(o input.Object) bool { return !pack.IsOurTemplate(o) })
	for _, template := range ours {
		faults = append(faults, podFaults(template)...)
	}
	switch {
	case len(ours) == 0:
		return failed("no yurtgate template with a constraint is installed", fixInstall)
	case len(faults) > 0:
		return failed(some(faults), "Apply the templates of one release again, and read the log of that Gatekeeper pod.")
	}
	return passed("every Gatekeeper pod has loaded all %d", len(ours))
}

func checkConstraints(_ context.Context, in *installation) Result {
	if in.packFault != nil {
		return failed(in.packFault.Error(), "Correct that constraint.")
	}
	var faults []string
	denying := 0
	for _, constraint := range in.pack.Constraints {
		faults = append(faults, podFaults(constraint.Origin)...)
		if denies(constraint) {
			denying++
		}
	}
	switch {
	case len(in.pack.Constraints) == 0:
		return failed("no yurtgate constraint is installed", fixInstall)
	case len(faults) > 0:
		return failed(some(faults), "Correct that constraint, and read the log of that Gatekeeper pod.")
	}
	return passed("%d are loaded, of which %d deny", len(in.pack.Constraints), denying)
}

func checkSyncSet(_ context.Context, in *installation) Result {
	records := syncsetv1alpha1.GVKEntry{Group: v1alpha1.GroupVersion.Group, Version: v1alpha1.GroupVersion.Version, Kind: v1alpha1.Kind}
	for _, set := range in.syncSets.Items {
		if slices.Contains(set.Spec.GVKs, records) {
			return passed("the SyncSet %s replicates the records", set.Name)
		}
	}
	return failed("no SyncSet replicates NodePoolMembership, so Gatekeeper sees no pool", fixInstall)
}
