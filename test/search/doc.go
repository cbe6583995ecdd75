// Package search tries every order of events up to some depth, and prints a shortest one that breaks an invariant:
//
//   - No Node object changes its pool.
//   - No pool goes while a node is in it, or after a join to it was admitted.
//   - No node's own label or taint is lost.
//
// Every verdict comes from the shipped templates and constraints, in both forms, and the match conditions of deploy/webhooks
// decide what reaches them. The controller's part is played by its own functions. The order in which its jobs call them,
// the API server, the caches and OpenYurt are models. OpenYurt's webhooks are left out, so the invariants do not rest on them.
// A join to a pool that does not exist is no failure here, because OpenYurt refuses that and the audit finds it.
//
// # The model
//
// There are two pools and two nodes. The second pool never changes, but nodes can be sent to it. One node has a label of its
// own and the other a taint, and the first pool can claim both. A search starts from settled states.
//
// A verb is something that a user or a fault does, and the depth is the number of verbs in a row. Any number of other steps
// may come between them, in any order: a cache catches up, a job runs, OpenYurt propagates, a wait ends, or a request in
// flight is judged or stored. A stopped controller needs no verb, since it looks like one whose steps come late.
//
// # What it assumes
//
//   - A DELETE ends within --guard-delay. Otherwise it can skip a finalizer that came back.
//   - A join lands within --settle-time. Otherwise it can land in a pool that has gone.
//   - So can a join that Gatekeeper could not judge, unless it lands before the controller's last list of the nodes.
//     That is the price of never blocking a registration.
//   - The caches and the record catch up once within --settle-time, and a cache that catches up gets the latest state.
//   - The records job reads and writes in one step, and Gatekeeper has the second pool's record as soon as it is written.
//   - Gatekeeper answers only once it has loaded its constraints.
//   - No replica is frozen between its look at the lease and the write that follows. Otherwise it can send one write as a
//     former leader.
//   - Nobody is exempt, break-glass is off, and every request uses the stored API version.
//
// A search that can find nothing proves nothing. So TestTheSearchFindsWhatEachSafeguardPrevents takes away each safeguard,
// and each of the first three assumptions, and requires the search to find the failure.
package search
