# METADATA
# description: Facts read off a NodePool of any API version.
package lib.pool

import data.lib.keys

version(pool) := trim_prefix(pool.apiVersion, "apps.openyurt.io/")

type_of(pool) := pool.spec.type if {
	not pool.spec.type in {"", null}
} else := "Edge"

default host_network_annotation(_) := false

host_network_annotation(pool) if lower(pool.metadata.annotations[keys.host_network]) == "true"

default host_network_field(_) := false

host_network_field(pool) if pool.spec.hostNetwork == true

# v1alpha1 has only the annotation. v1beta1 has the field up to OpenYurt 1.6 and the annotation from 1.7.
default host_network(_) := false

host_network(pool) if {
	version(pool) != "v1alpha1"
	host_network_field(pool)
}

host_network(pool) if {
	version(pool) in {"v1alpha1", "v1beta1"}
	host_network_annotation(pool)
}
