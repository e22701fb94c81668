#!/usr/bin/env bash
# promtool accepts the metrics and the rules, and a real Prometheus scrapes and alerts.
source "$(dirname "${BASH_SOURCE[0]}")/support.sh"

fetch() {
    curl --silent --fail --noproxy '*' "$@"
}

make_certificate 127.0.0.1
start_server --tls-cert cert.pem --tls-key key.pem
play_a_battle --connect "tls://$tcp" --tls-ca cert.pem

fetch "http://$admin/metrics" >metrics.txt
promtool check metrics <metrics.txt
promtool test rules "$deploy/../tests/deploy/alerts_test.yml"

while read -r name; do
    grep -q "^${name}[ {]" metrics.txt || fail "the rules use $name, which the server lacks"
done < <(grep -v description: "$deploy/alerts.yml" | grep -o 'turnstone_[a-z_]*')

served=$(sed -n 's/^# TYPE turnstone_\([a-z_]*\) .*/\1/p' metrics.txt | sort)
# shellcheck disable=SC2016 # These backticks are Markdown's.
documented=$(sed -n '/^## Metrics/,/^## /s/^| \(`[^|]*\) |.*/\1/p' "$deploy/../docs/operating.md" |
    grep -o '`[a-z_]*[`{]' | tr -d '`{' | sort)
diff <(echo "$served") <(echo "$documented") || fail "docs/operating.md lists other metrics"

sed -e "s/127.0.0.1:7402/$admin/" -e "s|/usr/share/turnstone|$deploy|" -e 's/15s/1s/' \
    "$deploy/prometheus.yml" >prometheus.yml
promtool check config --lint-fatal prometheus.yml
prometheus --config.file prometheus.yml --storage.tsdb.path samples \
    --web.listen-address 127.0.0.1:0 2>prometheus.log &
children+=($!)
wait_until grep -q 'Listening on' prometheus.log
address=$(sed -n 's/.*Listening on.* address=\([0-9.:]*\).*/\1/p' prometheus.log)

holds() {
    [[ $(fetch "http://$address/api/v1/query" --data-urlencode "query=$1") == *'"value"'* ]]
}

wait_until holds 'turnstone_battles_ended_total{job="turnstone"} >= 1'
wait_until holds 'ALERTS{alertname="TurnstoneCertificateExpiring",alertstate="firing"}'
