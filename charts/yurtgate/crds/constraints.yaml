# Generated from rego/ by `make generate`. Do not edit.
# Helm must know a kind before it runs any hook. Gatekeeper fills in each of these when the kind's template arrives.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgaterules.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgateRules, plural: yurtgaterules}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatenodeidentity.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgateNodeIdentity, plural: yurtgatenodeidentity}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatenodeownattributes.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgateNodeOwnAttributes, plural: yurtgatenodeownattributes}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatenodepoolexists.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgateNodePoolExists, plural: yurtgatenodepoolexists}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatenodepoolfixed.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgateNodePoolFixed, plural: yurtgatenodepoolfixed}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatenodepoolrequired.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgateNodePoolRequired, plural: yurtgatenodepoolrequired}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatenodepoolterminating.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgateNodePoolTerminating, plural: yurtgatenodepoolterminating}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatenoderole.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgateNodeRole, plural: yurtgatenoderole}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatenodeyurthub.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgateNodeYurthub, plural: yurtgatenodeyurthub}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatepoolapiversion.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgatePoolApiVersion, plural: yurtgatepoolapiversion}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatepoolfieldsfixed.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgatePoolFieldsFixed, plural: yurtgatepoolfieldsfixed}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatepoolinuse.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgatePoolInUse, plural: yurtgatepoolinuse}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatepooloccupied.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgatePoolOccupied, plural: yurtgatepooloccupied}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatepoolspec.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgatePoolSpec, plural: yurtgatepoolspec}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatepoolstandards.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgatePoolStandards, plural: yurtgatepoolstandards}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtgatepooltypelabel.constraints.gatekeeper.sh
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base, gatekeeper.sh/constraint: "yes"}
spec:
  group: constraints.gatekeeper.sh
  scope: Cluster
  names: {kind: YurtgatePoolTypeLabel, plural: yurtgatepooltypelabel}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
