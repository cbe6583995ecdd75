package deploy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// clusterNamed gives the same word for a cluster's name and its server, where a Secret ties them.
func (r *Revision) clusterNamed(destination string) string {
	for _, cluster := range r.knownClusters {
		if cluster.Name == destination {
			destination = cluster.Server
		}
	}
	destination = strings.TrimRight(destination, "/")
	if destination == localServer {
		return inCluster
	}
	return destination
}

// isAnotherCluster reports whether two destinations surely differ. A name and a server's URL may mean one cluster, so they do not.
func isAnotherCluster(one, other string) bool {
	isComparable := one == inCluster || other == inCluster || strings.Contains(one, "://") == strings.Contains(other, "://")
	return one != other && one != "" && other != "" && isComparable
}

// isPicked reports whether the user has named a unit's cluster.
func (r *Reader) isPicked(u *Unit) bool {
	return slices.ContainsFunc(r.Destination, func(name string) bool { return u.revision.clusterNamed(name) == u.destination })
}

// isDestination is true of every unit that may go to the cluster which the user named.
func (r *Reader) isDestination(u *Unit) bool {
	return r.isPicked(u) || !slices.ContainsFunc(r.Destination, func(name string) bool {
		return isAnotherCluster(u.revision.clusterNamed(name), u.destination)
	})
}

// checkDestination refuses one that no unit goes to.
func (r *Reader) checkDestination(revisions ...*Revision) error {
	var all []*Unit
	for _, revision := range revisions {
		all = append(all, revision.all()...)
	}
	if len(r.Destination) == 0 || slices.ContainsFunc(all, r.isPicked) {
		return nil
	}
	return fmt.Errorf("--destination %s: no unit goes there, only to %q", strings.Join(r.Destination, ", "), destinationsOf(all))
}

func destinationsOf(units []*Unit) (destinations []string) {
	for _, u := range units {
		if u.destination != "" {
			destinations = append(destinations, u.destination)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(destinations)))
}

// noteDestinations adds a gap if the change goes to several clusters, and all of it was judged against the state of one.
func (c *comparison) noteDestinations() {
	destinations := destinationsOf(slices.DeleteFunc(slices.Concat(c.before.Units, c.after.Units), func(u *Unit) bool {
		return !c.isDestination(u) || !c.isPicked(u) && len(c.Kinds.Only(u.Objects)) == 0
	}))
	isInDoubt := func(r *Rollout) bool {
		u := cmp.Or(r.after, r.before)
		return len(r.Requests) > 0 && u.destination != "" && !c.isPicked(u)
	}
	if c.Cluster != nil && len(destinations) > 1 && slices.ContainsFunc(c.Rollouts, isInDoubt) {
		c.Gaps = append(c.Gaps, input.Gap{
			Subject: "which of the clusters " + strings.Join(destinations, ", ") + " the state describes",
			Reason:  "so the units of all were judged against it", Needs: "--destination, with its name and its server if both are used",
		})
	}
}
