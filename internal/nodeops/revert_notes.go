package nodeops

import (
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// noteForeignYurthub names the ways to be rid of a yurthub that a revert leaves running.
func noteForeignYurthub(task *Task, node *corev1.Node, seen survey) {
	switch {
	case seen.hasForeignPod():
		task.note("stays: its yurthub pod, which yurtgate did not install. A host that yurtadm joined is cut off without it: %s",
			resetAdvice(node, "use `yurtgate node move` or `yurtadm reset`"))
		task.note("if node-servant converted this host, pass --converted-by-servant")
	// The controller replaces the service of a node that it converts.
	case seen.looksJoinedByYurtadm() && seen.round == "":
		task.note("stays: the yurthub service, if yurtadm installed one (%s)", resetAdvice(node, "`yurtadm reset` removes it"))
	}
}

// noteWhatStays adds a note for each label that a revert cannot remove, and returns their keys.
func (r *reversion) noteWhatStays() (explained []string) {
	stays := func(label, why string) {
		if value, ok := r.node.Labels[label]; ok && value != r.before.Labels[label] {
			r.task.note("stays: label %s=%s (%s)", label, value, why)
			explained = append(explained, label)
		}
	}
	frozen := fmt.Sprintf("OpenYurt %s lets nobody remove it", r.OpenYurt.Release)

	if mark := r.node.Annotations[names.ReleasedFrom]; mark != "" && r.poolOf(r.node) == "" {
		r.task.note("stays: annotation %s=%s (the release mark: this Node can rejoin only that pool)", names.ReleasedFrom, mark)
	}
	if r.before.Pool == "" {
		stays(r.poolLabel, frozen+", so what the pool sets on its nodes stays too")
		stays(names.PoolTypeLabel, frozen)
	} else if r.poolOf(r.node) == "" {
		r.task.note("it is no longer in pool %s, as it was before the convert", r.before.Pool)
	}
	stays(names.HostNetworkKey, frozen)
	stays(r.edgeLabel, "only the node and OpenYurt's controller may change it, and that does not clear it")
	if r.hasOpenRecord() {
		r.task.note("stays: annotation %s (%s removes it when it runs)", names.OwnAttributes, names.Controller)
	}
	return explained
}

func (r *reversion) noteDifferences(explained []string) {
	if r.seen.entry.Before == nil {
		return
	}
	displaced := r.held
	displaced.Labels = map[string]string{r.edgeLabel: ""}
	maps.Copy(displaced.Labels, r.held.Labels)
	lost, changed := r.before.Differences(r.node, r.poolLabel, displaced, explained...)
	if len(lost) > 0 {
		r.task.note("not restored: %s", strings.Join(lost, ", "))
	}
	if len(changed) > 0 {
		r.task.note("changed by others since the convert, and left so: %s", strings.Join(changed, ", "))
	}
}
