package pack

// KindPrefix starts the kind of every yurtgate constraint.
const KindPrefix = "Yurtgate"

// The kinds of the rules that depend on data or on a controller job, which Go has to know of.
const (
	KindNodeOwnAttributes   = "YurtgateNodeOwnAttributes"
	KindNodePoolExists      = "YurtgateNodePoolExists"
	KindNodePoolFixed       = "YurtgateNodePoolFixed"
	KindNodePoolTerminating = "YurtgateNodePoolTerminating"
	KindNodeRole            = "YurtgateNodeRole"
	KindNodeYurthub         = "YurtgateNodeYurthub"
	KindPoolAPIVersion      = "YurtgatePoolApiVersion"
	KindPoolOccupied        = "YurtgatePoolOccupied"
	KindPoolTypeLabel       = "YurtgatePoolTypeLabel"
)
