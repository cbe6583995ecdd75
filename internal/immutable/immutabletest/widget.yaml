# A kind with a field for each option, and for each type that an option treats differently.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
  annotations:
    yurtgate.io/immutable-fields: |
      - spec.image
      - spec.boot.spot
      - spec.namespace
      - spec.tags["example.com/owner"]
      - spec.disks[name=*].kind
      - spec.disks[name=*].parts[id=*]
      - {path: "spec.disks[name=*].size", compare: quantity, mode: setOnce}
      - {path: spec.id, mode: setOnce}
      - {path: spec.endpoint, mode: setOnce, emptyIsAbsent: true}
      - {path: spec.tenancy, default: a, emptyIsAbsent: true}
      - {path: spec.boot.weight, default: 1, mode: setOnce, emptyIsAbsent: true}
      - {path: spec.memory, compare: quantity, default: 1Ki, emptyIsAbsent: true}
      - {path: spec.groups, compare: set, default: [a]}
      - {path: spec.zones}
      - {path: spec.history, mode: appendOnly}
      - {path: spec.volumes, mode: appendOnly, compare: quantity}
      - {path: spec.keys, mode: appendOnly, compare: set}
      - {path: spec.selector, default: {a: a}}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              image: {type: string}
              namespace: {type: string}
              id: {type: string, nullable: true}
              free: {type: string}
              tenancy: {type: string}
              memory: &quantity {x-kubernetes-int-or-string: true, maxLength: 20}
              groups: &names {type: array, maxItems: 8, items: {type: string, maxLength: 20}}
              history: *names
              keys: *names
              volumes: {type: array, maxItems: 8, items: {type: string, maxLength: 20, description: quantity}}
              zones: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              tags: &tags {type: object, maxProperties: 8, additionalProperties: {type: string}}
              selector: *tags
              boot:
                type: object
                properties:
                  spot: {type: boolean}
                  weight: {type: number}
              endpoint:
                type: object
                properties:
                  host: {type: string}
                  port: {type: integer}
                  labels: *tags
              disks:
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
                    kind: {type: string, maxLength: 20}
                    size: *quantity
                    parts:
                      type: array
                      maxItems: 8
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [id]
                      items:
                        type: object
                        required: [id]
                        properties:
                          id: {type: integer}
                          bootable: {type: boolean}
