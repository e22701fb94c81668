// The server's three listeners, and the certificate that they share.
#pragma once

#include "server/api/admin.h"

typedef struct ports_settings {
    const char *listen;
    const char *web;      // "off" for none.
    const char *admin;    // Likewise.
    const file_set *page; // What `web` serves to browsers.
    bool admin_insecure;
    const char *tls_cert;
    const char *tls_key;
    const char *origins;
    const char *trusted_proxies;
    int64_t connections_max;
    int64_t connections_per_address_max;
} ports_settings;

// Start from zero.
typedef struct ports {
    net *hub;
    net_tls *tls;
    bool admin_uses_tls;
    char tcp[NET_ADDRESS_SIZE]; // As bound; empty for one that is off.
    char web[NET_ADDRESS_SIZE];
    char admin[NET_ADDRESS_SIZE];
} ports;

// On loopback it stays plain even with a certificate, for a local Prometheus and health checks.
bool ports_admin_uses_tls(const ports_settings *settings);

// Finds the mistakes that no second try could mend. It opens nothing.
MUST_USE bool ports_check(const ports_settings *settings, failure *why);

// `transport` brings the callbacks. Whether or not this fails: stop the hub, if there is one, let
// the loop run out, and call ports_free.
MUST_USE bool ports_open(ports *self, uv_loop_t *loop, const ports_settings *settings,
                         net_settings transport, admin *handler, failure *why);
void ports_free(ports *self);

// Logs the pages' addresses, and prints the `ready` line.
void ports_announce(const ports *self);
