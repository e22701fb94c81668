# A whole configuration for a Prometheus on the same machine. To extend one that you already have,
# copy the rule file's line and the job.

global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - /usr/share/turnstone/alerts.yml

scrape_configs:
  # The rules know the server by this name.
  - job_name: turnstone
    static_configs:
      - targets: ["127.0.0.1:7402"]
