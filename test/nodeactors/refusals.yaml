apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: openyurt-nodes}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [nodes], operations: [UPDATE]}
    objectSelector:
      matchExpressions: [{key: test.yurtgate.io/openyurt, operator: Exists}]
  variables:
    - {name: was, expression: oldObject.metadata.labels}
    - {name: now, expression: object.metadata.labels}
    - {name: release, expression: "variables.was[?'test.yurtgate.io/openyurt'].orValue('')"}
    - name: changed
      expression: >-
        ['apps.openyurt.io/nodepool', 'nodepool.openyurt.io/hostnetwork', 'nodepool.openyurt.io/type'].filter(key,
          variables.was[?key].orValue('') != '' && variables.was[?key] != variables.now[?key])
  validations:
    - message: OpenYurt refuses that change of the pool label
      expression: >-
        !('apps.openyurt.io/nodepool' in variables.changed)
        || variables.release == '1.7' && variables.now[?'apps.openyurt.io/nodepool'].orValue('') == ''
    - message: OpenYurt refuses a change of the hostnetwork label
      expression: "!('nodepool.openyurt.io/hostnetwork' in variables.changed)"
    - message: OpenYurt refuses a change of the type label
      expression: variables.release != '1.4' || !('nodepool.openyurt.io/type' in variables.changed)
    - message: OpenYurt lets only its controller and nodes change the role
      expression: >-
        variables.release != '1.7'
        || variables.was[?'openyurt.io/is-edge-worker'].orValue('') == variables.now[?'openyurt.io/is-edge-worker'].orValue('')
        || request.userInfo.username.startsWith('system:node:')
        || request.userInfo.username == 'system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: openyurt-nodes}
spec: {policyName: openyurt-nodes, validationActions: [Deny]}
