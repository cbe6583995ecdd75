package doctor

import (
	"context"
	"slices"
	"strings"

	syncsetv1alpha1 "github.com/open-policy-agent/gatekeeper/v3/apis/syncset/v1alpha1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// podFaults is what Gatekeeper's pods say against a template or a constraint.
func (in *installation) podFaults(object input.Object) (faults []string) {
	stored, err := object.Unstructured()
	if err != nil {
		return []string{err.Error()}
	}
	for _, fault := range in.reports.Faults(stored) {
		faults = append(faults, fault.Text)
	}
	return faults
}

func checkTemplates(_ context.Context, in *installation) Result {
	var faults []string
	ours := slices.DeleteFunc(slices.Clone(in.policy), func(o input.Object) bool { return !pack.IsOurTemplate(o) })
	for _, template := range ours {
		faults = append(faults, in.podFaults(template)...)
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
		faults = append(faults, in.podFaults(constraint.Origin)...)
		if denies(constraint) {
			denying++
		}
	}
	switch {
	case len(in.pack.Constraints) == 0:
		return failed("no yurtgate constraint is installed", fixInstall)
	case len(faults) > 0:
		return failed(some(slices.Compact(faults)), "Correct that constraint, and read the log of that Gatekeeper pod.")
	}
	return passed("%d are loaded, of which %d deny", len(in.pack.Constraints), denying)
}

func checkSyncSet(_ context.Context, in *installation) Result {
	name := in.replicator()
	if name == "" {
		return failed("no SyncSet replicates NodePoolMembership, so Gatekeeper sees no pool", fixInstall)
	}
	var unseen []string
	for _, kind := range in.pack.PoolReferrers() {
		served, err := in.dryRun.RESTMapper().RESTMappings(kind)
		if err != nil && !meta.IsNoMatchError(err) {
			return failed(err.Error(), "Run doctor again.")
		}
		isSynced := func(m *meta.RESTMapping) bool { return in.syncSetOf(m.GroupVersionKind) != "" }
		if len(served) > 0 && !slices.ContainsFunc(served, isSynced) {
			unseen = append(unseen, kind.Kind)
		}
	}
	if len(unseen) > 0 {
		return failed("no SyncSet replicates "+strings.Join(unseen, " or ")+", so a pool that one names can be deleted", fixInstall)
	}
	return passed("the SyncSet %s replicates the records", name)
}

// replicator names the SyncSet that puts the records in Gatekeeper's cache, if there is one.
func (in *installation) replicator() string {
	return in.syncSetOf(v1alpha1.GroupVersion.WithKind(v1alpha1.Kind))
}

func (in *installation) syncSetOf(kind schema.GroupVersionKind) string {
	for _, set := range in.syncSets.Items {
		if slices.Contains(set.Spec.GVKs, syncsetv1alpha1.GVKEntry(kind)) {
			return set.Name
		}
	}
	return ""
}
