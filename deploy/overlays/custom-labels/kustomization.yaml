# For an OpenYurt built with its own LABEL_PREFIX or NODEPOOL_LABEL_KEY. Set the keys in settings.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../deny
  - settings.yaml
components:
  - ../../components/pool-label
  - ../../components/edge-label
