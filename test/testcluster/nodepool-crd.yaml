# A stand-in for OpenYurt 1.7's NodePool API. It needs no conversion webhook: a write
# through an older version prunes the fields that it lacks, which loses them just the same.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodepools.apps.openyurt.io
spec:
  group: apps.openyurt.io
  scope: Cluster
  names: {kind: NodePool, plural: nodepools, shortNames: [np]}
  versions:
    - name: v1alpha1
      served: true
      storage: false
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: &anything {type: object, x-kubernetes-preserve-unknown-fields: true}
            spec:
              type: object
              properties: &v1alpha1
                type: {type: string}
                labels: &strings {type: object, additionalProperties: {type: string}}
                annotations: *strings
                taints: &objects {type: array, items: *anything}
    - name: v1beta1
      served: true
      storage: false
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: *anything
            spec:
              type: object
              properties: &v1beta1
                <<: *v1alpha1
                hostNetwork: {type: boolean}
    - name: v1beta2
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Type, type: string, jsonPath: .spec.type}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: *anything
            spec:
              type: object
              properties:
                <<: *v1beta1
                interConnectivity: {type: boolean}
                enableLeaderElection: {type: boolean}
                leaderElectionStrategy: {type: string}
                leaderReplicas: {type: integer, format: int32}
                leaderNodeLabelSelector: *strings
                poolScopeMetadata: *objects
