# The schema of the chart's values. The generator adds properties.rules.
$schema: http://json-schema.org/draft-07/schema#
type: object
additionalProperties: false
required: [enforcement, compact, labels, image, cliImage, controller, gatekeeper, monitoring, reports]
definitions:
  action: {enum: [dryrun, warn, deny]}
  labelKey:
    type: string
    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
  name: {type: string, pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"}
  labels: {type: object, additionalProperties: {type: string}}
  image:
    type: object
    additionalProperties: false
    required: [repository]
    properties: {repository: {type: string, minLength: 1}, tag: {type: string}}
properties:
  global: {type: object}
  enabled: {type: boolean, description: For the condition of an umbrella chart.}
  enforcement: {$ref: "#/definitions/action"}
  compact: {type: boolean}
  labels:
    type: object
    additionalProperties: false
    required: [pool, edge]
    properties: {pool: {$ref: "#/definitions/labelKey"}, edge: {$ref: "#/definitions/labelKey"}}
  image: {$ref: "#/definitions/image"}
  cliImage: {$ref: "#/definitions/image"}
  controller:
    type: object
    additionalProperties: false
    required: [replicas]
    properties:
      replicas: {type: integer, minimum: 1}
      jobs:
        type: object
        additionalProperties: false
        properties: {yurthub: &switch {type: boolean}, finalizer: *switch, type-label: *switch, ca-bundle: *switch, own-attributes: *switch}
      extraArgs: {type: array, items: {type: string}}
      resources: {type: object}
  imagePullSecrets: {type: array, items: {type: object, required: [name]}}
  nodeSelector: {$ref: "#/definitions/labels"}
  tolerations: {type: array, items: {type: object}}
  affinity: {type: object}
  gatekeeper:
    type: object
    additionalProperties: false
    required: [namespace, service, webhookConfiguration]
    properties:
      namespace: {$ref: "#/definitions/name"}
      service: {$ref: "#/definitions/name"}
      webhookConfiguration: {$ref: "#/definitions/name"}
  monitoring:
    type: object
    additionalProperties: false
    properties: {enabled: {type: boolean}, labels: {$ref: "#/definitions/labels"}}
  reports:
    type: object
    additionalProperties: false
    properties: {enabled: {type: boolean}, schedule: {type: string, minLength: 1}}
