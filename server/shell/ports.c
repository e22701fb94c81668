#include "server/shell/ports.h"

#include <stdio.h>

#include "base/log.h"
#include "base/text.h"

static bool is_on(const char *address) {
    return !text_equal(address, "off");
}

bool ports_admin_uses_tls(const ports_settings *settings) {
    return is_on(settings->admin) && !settings->admin_insecure &&
           !net_address_is_loopback(settings->admin);
}

static bool blame(const char *flag, failure *why) {
    return failure_set(why, "%s: %s", flag, why->message);
}

bool ports_check(const ports_settings *settings, failure *why) {
    if (!net_check_address(settings->listen, why)) {
        return blame("--listen", why);
    }
    if (is_on(settings->web) && !net_check_address(settings->web, why)) {
        return blame("--web", why);
    }
    if (is_on(settings->admin) && !net_check_address(settings->admin, why)) {
        return blame("--admin", why);
    }

    if ((settings->tls_cert == NULL) != (settings->tls_key == NULL)) {
        return failure_set(why, "--tls-cert and --tls-key go together");
    }
    if (settings->tls_cert == NULL && ports_admin_uses_tls(settings)) {
        return failure_set(
            why,
            "--admin %s is not a loopback address, so tokens would cross the network: "
            "give --tls-cert and --tls-key, or --admin-insecure on a private network",
            settings->admin);
    }
    return net_check_lists(settings->origins, settings->trusted_proxies, why);
}

bool ports_open(ports *self, uv_loop_t *loop, const ports_settings *settings,
                net_settings transport, admin *handler, failure *why) {
    if (settings->tls_cert != NULL) {
        self->tls = net_tls_new(settings->tls_cert, settings->tls_key, why);
        if (self->tls == NULL) {
            return false;
        }
    }

    transport.connections_max = settings->connections_max;
    transport.connections_per_address_max = settings->connections_per_address_max;
    transport.origins = settings->origins;
    transport.trusted_proxies = settings->trusted_proxies;
    self->hub = net_new(loop, &transport, why);
    if (self->hub == NULL) {
        return false;
    }

    if (!net_listen_tcp(self->hub, settings->listen, self->tls, self->tcp, why)) {
        return blame("--listen", why);
    }
    if (is_on(settings->web) &&
        !net_listen_web(self->hub, settings->web, self->tls, settings->page, self->web, why)) {
        return blame("--web", why);
    }

    self->admin_uses_tls = ports_admin_uses_tls(settings);
    if (is_on(settings->admin) &&
        !net_listen_http(self->hub, settings->admin, self->admin_uses_tls ? self->tls : NULL,
                         admin_handle, handler, self->admin, why)) {
        return blame("--admin", why);
    }
    return true;
}

void ports_free(ports *self) {
    net_free(self->hub);
    net_tls_free(self->tls);
}

void ports_announce(const ports *self) {
    buffer line = {0};
    buffer_format(&line, "ready tcp=%s", self->tcp);

    if (self->web[0] != '\0') {
        log_info("play in a browser at %s://%s/", self->tls != NULL ? "https" : "http", self->web);
        buffer_format(&line, " web=%s", self->web);
    }
    if (self->admin[0] != '\0') {
        log_info("the operator's page is at %s://%s/", self->admin_uses_tls ? "https" : "http",
                 self->admin);
        buffer_format(&line, " admin=%s", self->admin);
    }

    puts(buffer_text(&line));
    (void)fflush(stdout);
    buffer_free(&line);
}
