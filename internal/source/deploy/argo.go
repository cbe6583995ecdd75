package deploy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

const (
	argoOptions    = "argocd.argoproj.io/sync-options"
	argoHook       = "argocd.argoproj.io/hook"
	argoHookPolicy = "argocd.argoproj.io/hook-delete-policy"
	argoTracking   = "argocd.argoproj.io/tracking-id"
	argoFinalizer  = "resources-finalizer.argocd.argoproj.io"
	// inCluster and localServer both stand for the cluster that Argo CD runs in.
	inCluster   = "in-cluster"
	localServer = "https://kubernetes.default.svc"
)

// application is Argo CD's Application. It implements conduct.
type application struct {
	noInventory
	id           input.ID
	hasFinalizer bool
	Spec         struct {
		Project        string           `json:"project"`
		Source         jsontext.Value   `json:"source"`
		Sources        []jsontext.Value `json:"sources"`
		SourceHydrator struct {
			DrySource jsontext.Value `json:"drySource"`
		} `json:"sourceHydrator"`
		Destination struct {
			Server    string `json:"server"`
			Name      string `json:"name"`
			Namespace string `json:"namespace"`
		} `json:"destination"`
		SyncPolicy struct {
			Automated *struct {
				Enabled    *bool `json:"enabled"`
				Prune      bool  `json:"prune"`
				AllowEmpty bool  `json:"allowEmpty"`
			} `json:"automated"`
			SyncOptions []string `json:"syncOptions"`
		} `json:"syncPolicy"`
	} `json:"spec"`
}

func (d *declarer) application() error {
	a := &application{id: d.Declaration.ID()}
	if err := decode(d.Declaration, a); err != nil {
		return err
	}
	a.hasFinalizer = hasArgoFinalizer(metadataOf(d.Declaration))
	to := a.Spec.Destination
	d.conduct = a
	d.namespace = to.Namespace
	d.destination = d.revision.clusterNamed(cmp.Or(to.Server, to.Name))
	sources := a.Spec.Sources
	if dry := a.Spec.SourceHydrator.DrySource; dry.Kind() == '{' {
		sources = []jsontext.Value{dry}
	} else if len(sources) == 0 && a.Spec.Source.Kind() == '{' {
		sources = []jsontext.Value{a.Spec.Source}
	}
	return d.argoSources(a, sources)
}

func hasArgoFinalizer(meta metav1.ObjectMeta) bool {
	return slices.ContainsFunc(meta.Finalizers, func(finalizer string) bool {
		name, _, _ := strings.Cut(finalizer, "/")
		return name == argoFinalizer
	})
}

// syncOption returns the value of one of an object's sync options, or "" if it is not set.
func syncOption(meta metav1.ObjectMeta, name string) string {
	return optionIn(listed(meta, argoOptions), name)
}

func optionIn(options []string, name string) string {
	for _, option := range options {
		if value, ok := strings.CutPrefix(option, name+"="); ok {
			return value
		}
	}
	return ""
}

// forbids says where an option is set to false. An object's own beats the Application's.
func (a *application) forbids(name string) func(metav1.ObjectMeta) string {
	return func(meta metav1.ObjectMeta) string {
		if cmp.Or(syncOption(meta, name), optionIn(a.Spec.SyncPolicy.SyncOptions, name)) == "false" {
			return "sync option " + name + "=false"
		}
		return ""
	}
}

// hookPhases are Argo CD's own, or else Helm's, of which crd-install is no hook.
func hookPhases(meta metav1.ObjectMeta) []string {
	if phases := listed(meta, argoHook); len(phases) > 0 {
		return phases
	}
	return slices.DeleteFunc(listed(meta, helmHook), func(event string) bool { return event == "crd-install" })
}

var syncPhases = []string{"PreSync", "Sync", "PostSync", "pre-install", "pre-upgrade", "post-install", "post-upgrade"}

func (a *application) write(s subject) Action {
	switch {
	case s.isIdle:
		// It is in sync, so nothing is sent.
		return Action{}
	case len(hookPhases(s.wanted)) > 0:
		return a.writeHook(s)
	case s.isSame && optionIn(a.Spec.SyncPolicy.SyncOptions, "ApplyOutOfSyncOnly") == "true":
		return Action{}
	}
	has := func(option string) bool {
		return syncOption(s.wanted, option) == "true" || syncOption(s.stored, option) == "true"
	}
	switch {
	case !has("Replace") && optionIn(a.Spec.SyncPolicy.SyncOptions, "Replace") != "true":
		return Action{Verb: Apply}
	case has("Force") && s.kind != input.DefinitionKind && s.kind != input.NamespaceKind:
		return Action{Verb: Recreate, Why: "of the sync options Force=true,Replace=true"}
	}
	return Action{Verb: Replace}
}

func (a *application) writeHook(s subject) Action {
	phases := hookPhases(s.wanted)
	policies := slices.Concat(listed(s.wanted, argoHookPolicy), listed(s.wanted, helmHookPolicy))
	runs := slices.ContainsFunc(phases, func(phase string) bool { return slices.Contains(syncPhases, phase) })
	switch pruning := a.prune(s); {
	case runs && (slices.Equal(policies, []string{"HookFailed"}) || slices.Equal(policies, []string{"hook-failed"})):
		return Action{Verb: Apply}
	case runs:
		return Action{Verb: Recreate, Why: "it is a hook, which Argo CD deletes at each sync"}
	case s.wasThere && pruning.Verb == Delete && !slices.Contains(phases, "Skip"):
		pruning.Why = "it has become a hook that no sync runs, and so is pruned"
		return pruning
	}
	return Action{}
}

// prune says what Argo CD does with an object that has left Git. It assumes that a sync by hand prunes, since it may.
func (a *application) prune(s subject) Action {
	if phases := hookPhases(s.stored); len(phases) > 0 && !slices.Equal(phases, []string{"Skip"}) {
		return Action{Verb: Keep, Why: "it is a hook, which Argo CD does not prune"}
	}
	action := removeUnless(a.forbids("Prune"), s)
	if owner, _, _ := strings.Cut(s.stored.Annotations[argoTracking], ":"); s.isStored && owner != "" && !a.owns(s.stored) {
		action.When = takesBack(a.id, owner)
	}
	automated := a.Spec.SyncPolicy.Automated
	isAutomatic := automated != nil && (automated.Enabled == nil || *automated.Enabled)
	if isAutomatic && (!automated.Prune || s.isLast && !automated.AllowEmpty) {
		action.When = "once " + a.id.String() + " is synced by hand, with pruning"
	}
	return action
}

func (a *application) cascade(s subject) Action {
	switch {
	case !a.hasFinalizer && !hasArgoFinalizer(s.owner):
		return Action{Verb: Keep, Why: a.id.String() + " has no resources finalizer"}
	case s.kind == input.DefinitionKind:
		return Action{Verb: Keep, Why: "Argo CD deletes no CustomResourceDefinition with an Application"}
	}
	return removeUnless(func(meta metav1.ObjectMeta) string { return cmp.Or(a.forbids("Delete")(meta), keptByHelm(meta)) }, s)
}

func (*application) tracksByMarks() bool { return true }

func (a *application) owns(stored metav1.ObjectMeta) bool {
	tracked, _, _ := strings.Cut(stored.Annotations[argoTracking], ":")
	name := cmp.Or(tracked, stored.Labels["app.kubernetes.io/instance"])
	return name == a.id.Name || name == a.id.Namespace+"_"+a.id.Name
}
