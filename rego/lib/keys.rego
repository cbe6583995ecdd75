# METADATA
# description: The labels and annotations that the rules read.
# custom:
#   parameters:
#     poolLabel:
#       type: string
#       minLength: 1
#       description: The label that names a node's pool, if OpenYurt was built with another than `apps.openyurt.io/nodepool`.
#     edgeLabel:
#       type: string
#       minLength: 1
#       description: The label that marks an edge worker, if OpenYurt was built with another than `openyurt.io/is-edge-worker`.
package lib.keys

pool := object.get(input, ["parameters", "poolLabel"], "apps.openyurt.io/nodepool")

desired_pool := "apps.openyurt.io/desired-nodepool"

edge_worker := object.get(input, ["parameters", "edgeLabel"], "openyurt.io/is-edge-worker")

host_network := "nodepool.openyurt.io/hostnetwork"

pool_type := "nodepool.openyurt.io/type"

previous_attributes := "nodepool.openyurt.io/previous-attributes"

own_attributes := "yurtgate.io/own-attributes"

released_from := "yurtgate.io/released-from"
