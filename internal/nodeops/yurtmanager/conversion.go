package yurtmanager

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	nodeutil "k8s.io/component-helpers/node/util"
)

// Mode is a working mode of yurthub, and the side of the cluster that a node is on.
type Mode string

// The modes of a pool's nodes.
const (
	Edge  Mode = "edge"
	Cloud Mode = "cloud"
)

const conversionCondition corev1.NodeConditionType = "YurtNodeConversionFailed"

const (
	// ConversionLabel on a Job names the node that it wakes the conversion controller for.
	ConversionLabel = "openyurt.io/conversion-node"

	conversionJobPrefix = "node-servant-conversion-"
	// LongestConvertibleName is the longest node name that gives the controller a valid Job name.
	LongestConvertibleName = validation.LabelValueMaxLength - len(conversionJobPrefix)
)

// Round is the reason of the conversion condition; "" for a node that has none.
type Round string

// The states of a round.
const (
	Converting    Round = "Converting"
	Converted     Round = "Converted"
	ConvertFailed Round = "ConvertFailed"
	Reverting     Round = "Reverting"
	Reverted      Round = "Reverted"
	RevertFailed  Round = "RevertFailed"
)

// RoundOf returns the state of the controller's last round on a node.
func RoundOf(node *corev1.Node) Round {
	_, condition := nodeutil.GetNodeCondition(&node.Status, conversionCondition)
	if condition == nil {
		return ""
	}
	return Round(condition.Reason)
}

// Running is true until the round has succeeded or failed.
func (r Round) Running() bool { return r == Converting || r == Reverting }

// Failed is true for either direction.
func (r Round) Failed() bool { return r == ConvertFailed || r == RevertFailed }

// Open is true while the controller holds the node cordoned.
func (r Round) Open() bool { return r.Running() || r.Failed() }

// ConversionJob names the controller's Job, which is the same in both directions.
func ConversionJob(node string) string { return conversionJobPrefix + node }
