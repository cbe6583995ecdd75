package search_test

import "slices"

// world is one state of the cluster. It is a small value, so that it can be a map key:
// Nodes and records stand in it as indexes into the model's tables, where 0 is none.
type world struct {
	pool     pool
	lastUID  uint8
	record   recordID
	nodes    [2]node
	deletion deletion

	gatekeeper gatekeeper
	controller controller
	// former is a replica that was frozen until another took over, and still writes.
	former controller
	// openYurtClaims is the pool's claims as OpenYurt's cache has them.
	openYurtClaims claims

	broken invariant
}

// pool is the NodePool a, which the verbs are about. Its uid is 0 while there is none.
type pool struct {
	uid, version           uint8
	claims                 claims
	finalizer, terminating bool
}

// node is one node name, with what the invariants must remember of its present Node object.
type node struct {
	stored nodeID
	join   join
	// born counts the Node objects of this name.
	born uint8
	// home is the first pool that the object was in, and own the value that its owner last gave it.
	home, own word
	// edited is a value set while the pool held the key. It becomes the own value if it outlasts the hold.
	edited word
}

// join is a write that puts a node in the pool. It has been admitted, and is not stored yet.
type join struct {
	from, to nodeID
	// poolExisted is false for a node that is an orphan from the start, which OpenYurt refuses.
	poolExisted bool
	// unjudged is true if Gatekeeper was down, or had been robbed of the record.
	unjudged bool
	// edited becomes the node's.
	edited word
}

// deletion is a DELETE that found no finalizer when it first read the pool. The API server never
// looks at the finalizers again: it admits the latest version and deletes that, or starts over.
type deletion struct {
	running         bool
	admittedVersion uint8
}

type gatekeeper struct {
	down   bool
	record recordID
	// other is the record of the pool b, which never changes or goes. Gatekeeper has it as soon as it is written.
	other recordID
	// robbed is true once someone has deleted the pool's record.
	robbed bool
}

type controller struct {
	pool    pool
	record  recordID
	members [2]member
	history history

	guard, settling timer
	// releasing is the version of the pool that was found empty, until the finalizer's removal arrives.
	releasing uint8
}

// member is what the records job reads of a Node.
type member struct {
	born uint8
	pool word
}

// history is a membership.History: for each pool and node name, the Node object that is known to have been there.
type history [2][2]uint8

// invariant names what must hold in every world.
type invariant uint8

const (
	allHold invariant = iota
	nodeKeepsPool
	poolOutlivesNodes
	ownValueSurvives
)

func (i invariant) String() string {
	return [...]string{"nothing is wrong", "a node changed its pool", "the pool went under a node", "a node's own value is lost"}[i]
}

// word is one of the few pool names and attribute values.
type word uint8

var words = []string{"", poolName, otherPool, ownValue, editedValue}

// wordOf is 0 for any other text, such as the pool's values.
func wordOf(text string) word { return word(max(0, slices.Index(words, text))) }

const (
	poolName, otherPool   = "a", "b"
	ownValue, editedValue = "gold", "silver"
	// contested is the key that the pool claims. n1 has it as a label, and n2 as a taint.
	contested = "tier"
)

var (
	poolNames = [2]string{poolName, otherPool}
	nodeNames = [2]string{"n1", "n2"}
)

// claims is the pool's value for the contested key, or none.
type claims uint8

// The values have one length, or the size in the record would multiply the states.
var claimedValues = []string{"", "bronze", "copper"}

func (w *world) joinsInFlight() bool { return w.nodes[0].join.to != 0 || w.nodes[1].join.to != 0 }

// unused returns a number that nothing in the world goes by. Versions and instants are only ever compared
// for equality, so numbering them this way loses nothing, and lets equal worlds be recognised.
func unused(taken ...uint8) uint8 {
	n := uint8(1)
	for slices.Contains(taken, n) {
		n++
	}
	return n
}

// memo remembers a function's results.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, ok := (*m)[key]
	if !ok {
		if *m == nil {
			*m = memo[K, V]{}
		}
		value = compute()
		(*m)[key] = value
	}
	return value
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
