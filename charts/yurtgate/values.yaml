# dryrun and warn are trials: they refuse nothing, and write to no Node or NodePool.
# deny refuses violations, adds yurtgate's webhooks and turns on all of the controller's jobs.
enforcement: dryrun

# One constraint for each action slows other writes less than one for each rule.
compact: true

# What differs from a rule's defaults, by its id: its action, its exemptions and its own parameters.
#   pool-occupied:
#     exemptions: [{pool: lab, reason: The lab is rebuilt every week}]
#   node-pool-required:
#     action: warn
# The optional rules node-identity, pool-in-use and pool-standards are on once you name them, unless you set enabled to false.
#   pool-in-use:
#     enabled: true
rules: {}

# Change these only if OpenYurt was built with other keys.
labels:
  pool: apps.openyurt.io/nodepool
  edge: openyurt.io/is-edge-worker

# The controller's image. An empty tag stands for the chart's appVersion. A repository that ends in a digest gets no tag.
image:
  repository: yurtgate-sync
  tag: ""

# The command line's image, which the chart's hooks and the report CronJob run.
cliImage:
  repository: yurtgate
  tag: ""

controller:
  replicas: 2
  # Turns a job on or off, whatever the enforcement: yurthub, finalizer, type-label, ca-bundle, own-attributes.
  jobs: {}
  extraArgs: []
  resources:
    requests: {cpu: 50m, memory: 96Mi}
    limits: {memory: 256Mi}

# These apply to every pod of the chart. By default a pod runs on any Linux node that is not an edge worker,
# the control plane included. nodeSelector and tolerations add to that, and affinity replaces it.
imagePullSecrets: []
nodeSelector: {}
tolerations: []
affinity: {}

gatekeeper:
  namespace: gatekeeper-system
  service: gatekeeper-webhook-service
  webhookConfiguration: gatekeeper-validating-webhook-configuration

# A PodMonitor, alerts and a Grafana dashboard. They need the Prometheus Operator's CRDs.
monitoring:
  enabled: false
  # Added to the PodMonitor and the PrometheusRule, for a Prometheus that selects them by label.
  labels: {}

# A CronJob that publishes an audit as OpenReports objects. It needs the CRDs of openreports.io.
reports:
  enabled: false
  schedule: "*/15 * * * *"
