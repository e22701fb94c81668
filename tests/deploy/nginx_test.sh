#!/usr/bin/env bash
# A battle through deploy/nginx.conf, changed only in its addresses and certificate.
source "$(dirname "${BASH_SOURCE[0]}")/support.sh"

start_server --trusted-proxies 127.0.0.1 --log-level debug

# nginx cannot pick a free port, but the server's is free on another loopback address.
front=127.0.0.2:${web##*:}
make_certificate 127.0.0.2
sed -e "s/127.0.0.1:7401/$web/" -e "s/listen 443/listen $front/" -e '/listen \[::\]/d' \
    -e "s|/etc/ssl/certs/[^;]*|$scratch/cert.pem|" -e "s|/etc/ssl/private/[^;]*|$scratch/key.pem|" \
    "$deploy/nginx.conf" >site.conf
cat >nginx.conf <<END
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    $(printf '%s_temp_path temp;\n' client_body proxy fastcgi uwsgi scgi)
    include $scratch/site.conf;
}
END
nginx -p "$scratch" -c nginx.conf -e nginx.log &
children+=($!)

fetch() {
    curl --silent --noproxy '*' --cacert cert.pem "$@"
}

# Prints the status of a WebSocket handshake with these further flags of curl's.
handshake() {
    fetch --http1.1 --dump-header - --no-buffer --max-time 60 -H 'Connection: Upgrade' \
        -H 'Upgrade: websocket' -H 'Sec-WebSocket-Version: 13' \
        -H 'Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==' "$@" "https://$front/ws" >answer &
    wait_until test -s answer
    kill $! 2>/dev/null || true
    head -n 1 answer | cut -d ' ' -f 2
    rm answer
}

wait_until fetch --fail --output page.html "https://$front/"
grep -qi turnstone page.html || fail "the page did not come through"

play_a_battle --connect "wss://$front/ws" --tls-ca cert.pem
grep -q 'ended: victory' server.log || fail "the server saw no victory"

[[ $(handshake -H "Origin: https://$front") == 101 ]] || fail "the page's own origin was refused"
[[ $(handshake -H 'Origin: https://other.example' -H 'X-Forwarded-For: 192.0.2.1' \
    --interface 127.0.0.3) == 403 ]] || fail "a foreign origin was let in"
grep -q 'refused a WebSocket from 127.0.0.3,' server.log ||
    fail "the server did not see the client's own address"
