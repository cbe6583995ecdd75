// Package journal keeps, on the Node, how far its conversion has come and what it was like before.
package journal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Annotation holds an Entry as JSON. Users store it, so any change but a new optional field needs a new version.
const Annotation = "yurtgate.io/conversion"

const version = 1

// Phase is how far a node has come.
type Phase string

// A reverted node has no entry.
const (
	Converting Phase = "Converting"
	Converted  Phase = "Converted"
	Reverting  Phase = "Reverting"
)

// Entry is one node's journal.
type Entry struct {
	Version int   `json:"version"`
	Phase   Phase `json:"phase"`
	// StaticPod is true once a Job of ours may have touched the host.
	StaticPod bool `json:"staticPod,omitempty"`
	// EndCordoned is the cordon that the operation under way ends with.
	EndCordoned bool `json:"endCordoned,omitempty"`
	// Zone is the node's own zone label during a revert, in which OpenYurt may delete it.
	Zone string `json:"zone,omitempty"`
	// Before is nil where a revert found a node that yurtgate had not converted.
	Before *Snapshot `json:"before,omitempty"`
}

// Read returns the node's entry, whose Phase is "" if there is none.
func Read(node *corev1.Node) (entry Entry, err error) {
	text, ok := node.Annotations[Annotation]
	if !ok {
		return entry, nil
	}
	err = json.Unmarshal([]byte(text), &entry)
	switch {
	case entry.Version > version:
		return Entry{}, fmt.Errorf("its annotation %s has version %d: use a newer yurtgate", Annotation, entry.Version)
	case err != nil || entry.Version != version || !slices.Contains([]Phase{Converting, Converted, Reverting}, entry.Phase):
		return Entry{}, fmt.Errorf("its annotation %s is unreadable: repair or remove it", Annotation)
	}
	return entry, nil
}

// Write puts the entry on the node.
func (e Entry) Write(node *corev1.Node) error {
	e.Version = version
	text, err := json.Marshal(e)
	metav1.SetMetaDataAnnotation(&node.ObjectMeta, Annotation, string(text))
	return err
}

// Unfinished is true if a run was interrupted or failed.
func (e Entry) Unfinished() bool { return e.Phase == Converting || e.Phase == Reverting }

// Begin enters a phase. Call it before anything else changes on the node.
func (e *Entry) Begin(phase Phase, node *corev1.Node, poolLabel string) {
	// An unfinished operation's cordon is not the administrator's, be it ours or OpenYurt's.
	if !e.Unfinished() {
		e.EndCordoned = node.Spec.Unschedulable && !yurtmanager.RoundOf(node).Open()
	}
	if e.Phase == "" && phase == Converting {
		e.Before = new(take(node, poolLabel))
		e.Before.Cordoned = e.EndCordoned
	}
	if phase == Reverting && e.Before != nil {
		e.EndCordoned = e.EndCordoned || e.Before.Cordoned
	}
	if phase == Reverting && e.Phase != Reverting {
		e.Zone = e.ownZone(node, poolLabel)
	}
	e.Phase = phase
}

// ownZone is empty for a zone that may be OpenYurt's, which is the name of the node's pool.
func (e Entry) ownZone(node *corev1.Node, poolLabel string) string {
	now := take(node, poolLabel)
	zone := now.Labels[corev1.LabelTopologyZone]
	before := ""
	if e.Before != nil {
		before = e.Before.Labels[corev1.LabelTopologyZone]
	}
	switch {
	case zone == "" && now.Pool == "": // a release has had OpenYurt revert it already
		return before
	case zone != before && zone == cmp.Or(now.Pool, node.Annotations[names.ReleasedFrom]):
		return ""
	}
	return zone
}

// ZoneIsOpenYurts is true if the entry shows that the node has no zone label of its own.
func (e Entry) ZoneIsOpenYurts(node *corev1.Node, poolLabel string) bool {
	return e.Before != nil && e.ownZone(node, poolLabel) == ""
}
