# Without the operator, what is under spec is a Prometheus rule file as it stands.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: yurtgate
spec:
  groups:
    - name: yurtgate
      rules:
        - alert: YurtgateNoLeader
          expr: absent(leader_election_master_status{name="yurtgate-sync"} == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica of yurtgate-sync is working. Records go stale, and deleted pools stay Terminating.
        - alert: YurtgateWebhookUnreachable
          expr: sum by (name) (rate(apiserver_admission_webhook_rejection_count{name=~".*\\.yurtgate\\.io", error_type="calling_webhook_error"}[5m])) > 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: The API server cannot reach Gatekeeper through {{ $labels.name }}, and refuses what that guards.
        - alert: YurtgateCannotRead
          expr: rate(yurtgate_watch_errors_total[5m]) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: yurtgate-sync cannot list or watch. Check its RBAC and OpenYurt's conversion webhook.
        - alert: YurtgateCannotWrite
          expr: sum by (controller) (rate(controller_runtime_reconcile_errors_total{job="yurtgate-sync"}[5m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The job {{ $labels.controller }} keeps failing. Its log says why.
        - alert: YurtgateNodeMoved
          expr: yurtgate_pool_moved_nodes > 0
          labels: {severity: warning}
          annotations:
            summary: Pool {{ $labels.pool }} has a node that was in another pool. yurtgate audit names it.
        - alert: YurtgatePoolHeld
          expr: yurtgate_pool_terminating == 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Pool {{ $labels.pool }} was deleted and is still there. Move or release its nodes.
        - alert: YurtgatePoolTooLarge
          expr: yurtgate_pool_count_only == 1
          labels: {severity: info}
          annotations:
            summary: Pool {{ $labels.pool }} is too large to list in its record, so moves out of it can go unnoticed.
        - alert: YurtgateAttributesWaiting
          expr: yurtgate_node_attributes_waiting == 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: OpenYurt has not applied its pool's attributes to node {{ $labels.node }}. Check yurt-manager.
        - alert: YurtgateAttributesUnreadable
          expr: yurtgate_node_attributes_unreadable == 1
          labels: {severity: warning}
          annotations:
            summary: Node {{ $labels.node }} has an unreadable attribute record, so its own values are not protected.
