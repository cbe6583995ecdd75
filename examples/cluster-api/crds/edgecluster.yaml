---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    yurtgate.io/immutable-fields: |
      - emptyIsAbsent: true
        mode: setOnce
        path: spec.controlPlaneEndpoint
      - default: main
        path: spec.site
  name: edgeclusters.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    kind: EdgeCluster
    listKind: EdgeClusterList
    plural: edgeclusters
    singular: edgecluster
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: EdgeCluster is the infrastructure of one cluster.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: EdgeClusterSpec says where a cluster runs.
            properties:
              controlPlaneEndpoint:
                description: The provider fills this in once the load balancer is
                  up.
                minProperties: 1
                properties:
                  host:
                    description: host is the hostname on which the API server is serving.
                    maxLength: 512
                    minLength: 1
                    type: string
                  port:
                    description: port is the port on which the API server is serving.
                    format: int32
                    maximum: 65535
                    minimum: 1
                    type: integer
                type: object
              site:
                type: string
            type: object
        type: object
        x-kubernetes-validations:
        - message: spec.controlPlaneEndpoint is already set and cannot change (yurtgate)
          reason: FieldValueForbidden
          rule: '!(has(oldSelf.spec) && has(oldSelf.spec.controlPlaneEndpoint) &&
            (has(oldSelf.spec.controlPlaneEndpoint.host) && size(oldSelf.spec.controlPlaneEndpoint.host)
            > 0 || has(oldSelf.spec.controlPlaneEndpoint.port) && oldSelf.spec.controlPlaneEndpoint.port
            != 0)) || (has(self.spec) && has(self.spec.controlPlaneEndpoint) && (has(self.spec.controlPlaneEndpoint.host)
            && size(self.spec.controlPlaneEndpoint.host) > 0 || has(self.spec.controlPlaneEndpoint.port)
            && self.spec.controlPlaneEndpoint.port != 0)) && ((has(oldSelf.spec.controlPlaneEndpoint.host)
            && size(oldSelf.spec.controlPlaneEndpoint.host) > 0) ? (has(self.spec.controlPlaneEndpoint.host)
            && size(self.spec.controlPlaneEndpoint.host) > 0) && self.spec.controlPlaneEndpoint.host
            == oldSelf.spec.controlPlaneEndpoint.host : !(has(self.spec.controlPlaneEndpoint.host)
            && size(self.spec.controlPlaneEndpoint.host) > 0)) && ((has(oldSelf.spec.controlPlaneEndpoint.port))
            ? (has(self.spec.controlPlaneEndpoint.port)) && self.spec.controlPlaneEndpoint.port
            == oldSelf.spec.controlPlaneEndpoint.port : !(has(self.spec.controlPlaneEndpoint.port)))'
        - message: spec.site cannot be changed, added or removed (yurtgate)
          reason: FieldValueForbidden
          rule: '(has(oldSelf.spec) && has(oldSelf.spec.site)) ? ((has(self.spec)
            && has(self.spec.site)) ? self.spec.site == oldSelf.spec.site : "main"
            == oldSelf.spec.site) : (!(has(self.spec) && has(self.spec.site)) || self.spec.site
            == "main")'
    served: true
    storage: true
