# For `promtool test rules`: no alert on a healthy server, and each of them on a sick one.
rule_files: [../../deploy/alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="turnstone"}', values: 1x300 }
      - { series: turnstone_start_time_seconds, values: 0x290 1x10 }
      - { series: turnstone_storage_wait_seconds, values: 0.01x300 }
      - { series: turnstone_disk_low, values: 0x300 }
      - { series: turnstone_disk_free_bytes, values: 100000-1x300 }
      - { series: 'turnstone_turn_latency_seconds_bucket{le="0.1"}', values: 0+100x300 }
      - { series: 'turnstone_turn_latency_seconds_bucket{le="+Inf"}', values: 0+100x300 }
      - { series: 'turnstone_loop_lag_seconds_bucket{le="0.01"}', values: 0+100x300 }
      - { series: 'turnstone_loop_lag_seconds_bucket{le="+Inf"}', values: 0+100x300 }
      - { series: 'turnstone_connections{transport="tcp"}', values: 50x300 }
      - { series: turnstone_connections_limit, values: 100x300 }
      - { series: turnstone_connections_refused_total, values: 0+1x300 }
      - { series: turnstone_battle_faults_total, values: 1x300 }
      - { series: turnstone_last_reload_successful, values: 1x300 }
      - { series: turnstone_certificate_expiry_timestamp_seconds, values: 9000000x300 }
      - { series: turnstone_admin_denied_total, values: 0+1x300 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 5h, exp_samples: [] }

  - interval: 1m
    input_series:
      - { series: 'up{job="turnstone"}', values: 0x300 }
      - { series: turnstone_start_time_seconds, values: 0+60x300 }
      - { series: turnstone_storage_wait_seconds, values: 0+60x300 }
      - { series: turnstone_disk_low, values: 1x300 }
      - { series: turnstone_disk_free_bytes, values: 100000-100x300 }
      - { series: 'turnstone_turn_latency_seconds_bucket{le="0.1"}', values: 0+90x300 }
      - { series: 'turnstone_turn_latency_seconds_bucket{le="1"}', values: 0+100x300 }
      - { series: 'turnstone_turn_latency_seconds_bucket{le="+Inf"}', values: 0+100x300 }
      - { series: 'turnstone_loop_lag_seconds_bucket{le="1"}', values: 0+100x300 }
      - { series: 'turnstone_loop_lag_seconds_bucket{le="+Inf"}', values: 0+100x300 }
      - { series: 'turnstone_connections{transport="tcp"}', values: 50x300 }
      - { series: 'turnstone_connections{transport="websocket"}', values: 45x300 }
      - { series: turnstone_connections_limit, values: 100x300 }
      - { series: turnstone_connections_refused_total, values: 0+600x300 }
      - { series: turnstone_battle_faults_total, values: 0x290 1x10 }
      - { series: turnstone_last_reload_successful, values: 0x300 }
      - { series: turnstone_certificate_expiry_timestamp_seconds, values: 90000x300 }
      - { series: turnstone_admin_denied_total, values: 0+10x300 }
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 5h
        exp_samples: [{ labels: "{}", value: 13 }]
