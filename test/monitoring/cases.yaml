# Cases for `promtool test rules`. A series has one sample a minute, and each check lists every alert that fires.
rule_files: [rules.yaml]
tests:
  - name: a change of leader, refusals by rules, others' failures and short troubles raise nothing
    interval: 1m
    input_series:
      - {series: 'leader_election_master_status{name="yurtgate-sync", pod="a"}', values: 1x5 0x35}
      - {series: 'leader_election_master_status{name="yurtgate-sync", pod="b"}', values: 0x8 1x32}
      - {series: 'apiserver_admission_webhook_rejection_count{name="nodes.yurtgate.io", error_type="no_error"}', values: 0+5x40}
      - {series: 'apiserver_admission_webhook_rejection_count{name="other.example.com", error_type="calling_webhook_error"}', values: 0+5x40}
      - {series: 'apiserver_admission_webhook_rejection_count{name="nodes.yurtgate.io", error_type="calling_webhook_error"}', values: 7x40}
      - {series: 'controller_runtime_reconcile_errors_total{job="other", controller="records"}', values: 0+1x40}
      - {series: 'controller_runtime_reconcile_errors_total{job="yurtgate-sync", controller="records"}', values: 0+1x5 5x35}
      - {series: yurtgate_watch_errors_total, values: 0+1x3 3x37}
      - {series: 'yurtgate_pool_moved_nodes{pool="quay"}', values: 0x40}
      - {series: 'yurtgate_pool_terminating{pool="quay"}', values: 1x13 stale}
      - {series: 'yurtgate_node_attributes_waiting{node="quay-1"}', values: 1x13 stale}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[40m])', eval_time: 40m, exp_samples: []}

  - name: lasting troubles fire, each after its own wait
    interval: 1m
    input_series:
      - {series: 'leader_election_master_status{name="yurtgate-sync"}', values: 0x20}
      - {series: 'leader_election_master_status{name="other"}', values: 1x20}
      - {series: 'apiserver_admission_webhook_rejection_count{name="nodes.yurtgate.io", error_type="calling_webhook_error"}', values: 0+1x20}
      - {series: 'controller_runtime_reconcile_errors_total{job="yurtgate-sync", controller="records"}', values: 0+1x20}
      - {series: yurtgate_watch_errors_total, values: 0+1x20}
      - {series: 'yurtgate_pool_moved_nodes{pool="quay"}', values: 2x20}
      - {series: 'yurtgate_pool_terminating{pool="quay"}', values: 1x20}
      - {series: 'yurtgate_pool_count_only{pool="quay"}', values: 1x20}
      - {series: 'yurtgate_node_attributes_waiting{node="quay-1"}', values: 1x20}
      - {series: 'yurtgate_node_attributes_unreadable{node="quay-2"}', values: 1x20}
    promql_expr_test:
      # The value is the minute in which it began to fire. A rate needs two samples, which adds one.
      - expr: 21 - sum without (alertstate) (count_over_time(ALERTS{alertstate="firing"}[1h]))
        eval_time: 20m
        exp_samples:
          - {value: 0, labels: '{alertname="YurtgateNodeMoved", severity="warning", pool="quay"}'}
          - {value: 0, labels: '{alertname="YurtgatePoolTooLarge", severity="info", pool="quay"}'}
          - {value: 0, labels: '{alertname="YurtgateAttributesUnreadable", severity="warning", node="quay-2"}'}
          - {value: 5, labels: '{alertname="YurtgateNoLeader", severity="critical"}'}
          - {value: 6, labels: '{alertname="YurtgateWebhookUnreachable", severity="critical", name="nodes.yurtgate.io"}'}
          - {value: 11, labels: '{alertname="YurtgateCannotRead", severity="warning"}'}
          - {value: 15, labels: '{alertname="YurtgatePoolHeld", severity="warning", pool="quay"}'}
          - {value: 15, labels: '{alertname="YurtgateAttributesWaiting", severity="warning", node="quay-1"}'}
          - {value: 16, labels: '{alertname="YurtgateCannotWrite", severity="warning", controller="records"}'}

  - name: a controller that is not scraped at all has no leader
    interval: 1m
    promql_expr_test:
      - expr: ALERTS
        eval_time: 5m
        exp_samples:
          - {value: 1, labels: 'ALERTS{alertname="YurtgateNoLeader", alertstate="firing", severity="critical"}'}
