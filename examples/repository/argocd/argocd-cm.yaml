# Merge into Argo CD's own ConfigMap. status.created stays true after a broken update, so the pods are asked.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  namespace: argocd
data:
  resource.customizations.health.templates.gatekeeper.sh_ConstraintTemplate: |
    local status = obj.status or {}
    local pods = status.byPod or {}
    local loaded = status.created and #pods > 0
    for _, pod in ipairs(pods) do
      if pod.observedGeneration ~= obj.metadata.generation then
        loaded = false
      elseif pod.errors ~= nil and #pod.errors > 0 then
        return {status = "Degraded", message = pod.id .. ": " .. pod.errors[1].message}
      end
    end
    if loaded then
      return {status = "Healthy", message = "Every Gatekeeper pod has loaded it"}
    end
    return {status = "Progressing", message = "Waiting for Gatekeeper's pods"}
