apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../../overlays/custom-pool-label]
components: [../../../components/stages/base]
