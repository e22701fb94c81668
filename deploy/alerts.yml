# Prometheus alert rules. `critical` means that players cannot play, or soon will not.
groups:
  - name: turnstone
    rules:
      - alert: TurnstoneDown
        expr: up{job="turnstone"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          description: See `systemctl status turnstone`.

      - alert: TurnstoneRestarting
        expr: changes(turnstone_start_time_seconds[15m]) > 2
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has started {{ $value }} times in 15 minutes."
          description: See `journalctl -u turnstone -p err`. A commit that fails ends the process.

      - alert: TurnstoneStorageStalled
        expr: turnstone_storage_wait_seconds > 5
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is waiting for a commit, and its players with it."
          description: Look at the disk, or at the database server. Nothing is lost meanwhile.

      - alert: TurnstoneDiskLow
        expr: turnstone_disk_low == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is refusing new accounts and battles for lack of space."
          description: Free some. It accepts them again by itself.

      - alert: TurnstoneDiskFilling
        expr: >
          predict_linear(turnstone_disk_free_bytes[6h], 24 * 3600) < 0
          and turnstone_disk_free_bytes offset 3h
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} will fill its disk within a day."
          description: Add space, move the backups, or shorten --replay-retention.

      - alert: TurnstoneTurnsSlow
        expr: histogram_quantile(0.99, rate(turnstone_turn_latency_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "One turn in 100 on {{ $labels.instance }} takes {{ $value | humanizeDuration }}."
          description: If turnstone_commit_seconds is as high, the disk is at fault; else the CPU.

      - alert: TurnstoneLoopLagging
        expr: histogram_quantile(0.99, rate(turnstone_loop_lag_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The event loop of {{ $labels.instance }} runs {{ $value | humanizeDuration }} late."
          description: It has used up its core, or is sharing it. Give it one, or add a node.

      - alert: TurnstoneNearlyFull
        expr: sum without (transport) (turnstone_connections) / turnstone_connections_limit > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanizePercentage }} of its connections."
          description: Raise --max-connections and the unit's LimitNOFILE, or add a node.

      - alert: TurnstoneRefusingConnections
        expr: rate(turnstone_connections_refused_total[5m]) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps turning connections away."
          description: The log names the address. If it is a proxy's, add it to --trusted-proxies.

      - alert: TurnstoneBattleFault
        expr: increase(turnstone_battle_faults_total[30m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} aborted a battle whose rules broke."
          description: The log names the battle, and `turnstone replay` shows it. Players were refunded.

      - alert: TurnstoneReloadFailed
        expr: turnstone_last_reload_successful == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} refused new tables, secrets or a certificate."
          description: It runs on the old ones, but would not start again. The log says what to mend.

      - alert: TurnstoneCertificateExpiring
        expr: turnstone_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: { severity: warning }
        annotations:
          summary: "The certificate of {{ $labels.instance }} has {{ $value | humanizeDuration }} left."
          description: Renew it, then `systemctl reload turnstone`.

      - alert: TurnstoneTokensDenied
        expr: increase(turnstone_admin_denied_total[10m]) > 20
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps denying API requests."
          description: A backend has an old token, or someone is guessing. The debug log has the address.
