package deploy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/deploy/appset"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// applicationSet is Argo CD's ApplicationSet. Its unit holds the Applications that it generates.
type applicationSet struct {
	noInventory
	id   input.ID
	Spec struct {
		SyncPolicy struct {
			ApplicationsSync string `json:"applicationsSync"`
		} `json:"syncPolicy"`
		Template struct {
			Spec struct {
				Source  templateSource   `json:"source"`
				Sources []templateSource `json:"sources"`
			} `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
}

type templateSource struct {
	RepoURL string `json:"repoURL"`
	Path    string `json:"path"`
	Chart   string `json:"chart"`
}

// expansion is an ApplicationSet's result, or why there is none.
type expansion struct {
	appset.Result
	err error
}

func (d *declarer) applicationSet() error {
	set := applicationSet{id: d.Declaration.ID()}
	if err := decode(d.Declaration, &set); err != nil {
		return err
	}
	d.conduct = set
	d.namespace = set.id.Namespace
	made := d.expand()
	d.reads = made.Reads
	d.pins = made.Revisions
	d.madeFrom = map[string][]string{}
	for _, generator := range made.Unfollowed {
		d.gaps = append(d.gaps, d.unfollowedGenerator(set, generator))
	}
	if made.Fault != "" || made.err != nil {
		return cmp.Or(made.err, errors.New(made.Fault))
	}
	for _, application := range made.Applications {
		objects, err := input.Reader{}.Parse(d.Declaration.File, bytes.NewReader(application.JSON))
		if err != nil {
			return fmt.Errorf("an Application that it generates: %w", errors.Unwrap(err))
		}
		for _, object := range objects {
			if slices.ContainsFunc(d.made, func(other input.Object) bool { return other.Name == object.Name }) {
				return fmt.Errorf("it generates the Application %s twice", object.Name)
			}
			object.Line = d.Declaration.Line
			d.made = append(d.made, object)
			d.madeFrom[object.Name] = application.From
		}
	}
	d.isOpaque = len(d.made) == 0 && len(d.gaps) > 0
	return nil
}

func (d *declarer) expand() expansion {
	r := d.revision
	order := appset.Order{Set: d.Declaration.JSON, Clusters: r.knownClusters}
	// The change may take the last one away.
	order.KnowsClusters = len(r.knownClusters) > 0 || len(r.earlier().knownClusters) > 0
	// The worker is told which of the URLs that the set may come to are ours.
	for _, address := range appset.Repositories(order.Set) {
		if isAmong(r.files.Sources, address) {
			order.Ours = append(order.Ours, address)
		}
	}
	key, _ := json.Marshal(order, json.Deterministic(true)) // It holds only texts.
	made, ok := r.expanded[string(key)]
	if !ok {
		order.Tree = r.files.Tree
		made.Result, made.err = appset.Expand.Run(d.ctx, r.reader.Builder.Box, order)
		r.expanded[string(key)] = made
	}
	return made
}

// unfollowedGenerator returns the gap for a generator that cannot be run here.
// The gap covers every folder that the set's template could point at.
func (d *declarer) unfollowedGenerator(set applicationSet, generator string) gap {
	files := d.revision.files
	g := d.gap("as far as its "+generator+" generator makes it", needsRender)
	if generator == appset.Clusters {
		g.Needs = "Argo CD's cluster Secrets, in the repository or the state"
	}
	template := set.Spec.Template.Spec
	for _, source := range append(template.Sources, template.Source) {
		if source.Chart != "" || !strings.Contains(source.RepoURL, "{{") && !isAmong(files.Sources, source.RepoURL) {
			continue
		}
		fixed, _, isTemplate := strings.Cut(source.Path, "{{")
		if isTemplate {
			fixed = path.Dir(fixed + "x")
		}
		folder := d.inRepository(fixed)
		// Its generators and its values may read any other file.
		g.isBlind = true
		d.names = append(d.names, folder)
		if folder == files.Top {
			continue
		}
		g.on = append(g.on, folder)
		for _, f := range append([]*entry{{real: folder}}, d.revision.survey.folders...) {
			if build.Within(folder, f.real) {
				g.on = append(g.on, files.Reach(build.Spec{Folder: f.real, Kustomization: &build.Kustomization{}})...)
			}
		}
	}
	return g
}

// clusters returns those that Argo CD's Secrets describe, in the repository or the state.
func (r *Revision) clusters(ctx context.Context) (clusters []appset.Cluster) {
	var secrets []input.Object
	for _, id := range r.ofKind(secretKind) {
		secrets = append(secrets, r.facts[id][0].Object)
	}
	if r.reader.Cluster != nil {
		secrets = append(secrets, slices.DeleteFunc(r.reader.Cluster.List(ctx, secretKind), func(secret input.Object) bool {
			return len(r.earlier().facts[secret.ID()]) > 0
		})...)
	}
	for _, secret := range secrets {
		cluster, ok := appset.ClusterOf(secret.JSON)
		cluster.File = r.files.PathNamed(secret.File)
		if ok && !slices.ContainsFunc(clusters, func(known appset.Cluster) bool { return known.Name == cluster.Name }) {
			clusters = append(clusters, cluster)
		}
	}
	return clusters
}

func (s applicationSet) write(subject) Action {
	if s.Spec.SyncPolicy.ApplicationsSync == "create-only" {
		return Action{Verb: Create}
	}
	return Action{Verb: Apply}
}

func (s applicationSet) prune(subject) Action {
	if policy := s.Spec.SyncPolicy.ApplicationsSync; policy == "create-only" || policy == "create-update" {
		return Action{Verb: Keep, Why: s.id.String() + " has the policy " + policy}
	}
	return Action{Verb: Delete}
}

// cascade always deletes: Kubernetes' garbage collector removes a deleted set's Applications, whatever the set's policy.
func (applicationSet) cascade(subject) Action {
	return Action{Verb: Delete}
}
