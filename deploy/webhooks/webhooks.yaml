# Leave objectSelector and caBundle out of this file. Break-glass sets the first
# and the controller the second, and an apply keeps fields that it never set.
#
# components/pool-label replaces the first quoted word of each condition named pool-keys,
# and components/edge-label the third of node-status.yurtgate.io's.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: yurtgate
webhooks:
  - name: nodes.yurtgate.io
    failurePolicy: Fail
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [nodes, nodes/status], operations: [CREATE, UPDATE]}
    matchConditions:
      - &not-our-controller
        name: not-our-controller
        expression: request.userInfo.username != 'system:serviceaccount:yurtgate-system:yurtgate-sync'
      # CEL has no variables: [value].exists(name, ...) binds one.
      - name: pool-keys
        expression: |-
          ['apps.openyurt.io/nodepool'].exists(pool,
            ['nodepool.openyurt.io/previous-attributes', 'yurtgate.io/own-attributes', 'yurtgate.io/released-from', 'yurtgate.io/trial-join'].exists(key,
              oldObject == null
                ? key != 'yurtgate.io/released-from' && object.metadata.?annotations[?key].hasValue()
                : object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key])
            || oldObject != null
            && [oldObject.metadata.?labels.orValue({})].exists(was, [object.metadata.?labels.orValue({})].exists(now,
              'nodepool.openyurt.io/hostnetwork' in was
                && now[?'nodepool.openyurt.io/hostnetwork'] != was[?'nodepool.openyurt.io/hostnetwork']
              || (was[?pool].orValue('') != ''
                ? now[?pool] != was[?pool]
                : [was[?'apps.openyurt.io/desired-nodepool'].orValue('')].exists(desired,
                  (desired != '' || oldObject.metadata.?annotations[?'yurtgate.io/released-from'].orValue('') != '')
                  && desired != (now[?pool].orValue('') != '' ? now[pool] : now[?'apps.openyurt.io/desired-nodepool'].orValue('')))))))
    clientConfig: &gatekeeper
      service: {namespace: gatekeeper-system, name: gatekeeper-webhook-service, path: /v1/admit}
    admissionReviewVersions: [v1]
    matchPolicy: Exact
    sideEffects: None
    timeoutSeconds: 3

  - name: nodepools.yurtgate.io
    failurePolicy: Fail
    rules:
      - {apiGroups: [apps.openyurt.io], apiVersions: ["*"], resources: [nodepools], operations: [CREATE, UPDATE, DELETE]}
    matchConditions:
      - *not-our-controller
    clientConfig: *gatekeeper
    admissionReviewVersions: [v1]
    matchPolicy: Exact
    sideEffects: None
    timeoutSeconds: 3

  # Gatekeeper's own webhook sees no status, yet a status write can change labels.
  - name: node-status.yurtgate.io
    failurePolicy: Ignore
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [nodes/status], operations: [UPDATE]}
    matchConditions:
      - *not-our-controller
      - name: pool-keys
        expression: |-
          ['apps.openyurt.io/nodepool', 'apps.openyurt.io/desired-nodepool', 'openyurt.io/is-edge-worker'].exists(key,
            object.metadata.?labels[?key] != oldObject.metadata.?labels[?key])
    clientConfig: *gatekeeper
    admissionReviewVersions: [v1]
    matchPolicy: Exact
    sideEffects: None
    timeoutSeconds: 3

  - name: nodepool-status.yurtgate.io
    failurePolicy: Ignore
    rules:
      - {apiGroups: [apps.openyurt.io], apiVersions: [v1alpha1, v1beta1], resources: [nodepools/status], operations: [UPDATE]}
    matchConditions:
      - *not-our-controller
      # OpenYurt 1.4 to 1.6 store v1beta1 and write every status through it. That loses
      # nothing unless the pool has been written through v1beta2, which its managed fields show.
      - name: may-lose-fields
        expression: |-
          request.kind.version != 'v1beta1' || !has(oldObject.metadata.managedFields)
          || oldObject.metadata.managedFields.exists(entry, entry.?apiVersion.orValue('') == 'apps.openyurt.io/v1beta2')
    clientConfig: *gatekeeper
    admissionReviewVersions: [v1]
    matchPolicy: Exact
    sideEffects: None
    timeoutSeconds: 3
