package io.clpulse.server.web.guard;

import io.clpulse.server.web.http.Refusal;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps other web sites from using a visitor's browser against the server, and foreign content out of the page. */
public final class SiteGuard implements Handler<RoutingContext> {
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)]");
    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private final boolean anyHost;
    private final Set<String> allowedHosts;

    /** @param anyHost for a server that has names we cannot know, and tokens to protect it */
    public SiteGuard(boolean anyHost, Set<String> allowedHosts) {
        this.anyHost = anyHost;
        this.allowedHosts = Set.copyOf(allowedHosts);
    }

    @Override
    public void handle(RoutingContext context) {
        context.response()
                .putHeader("Content-Security-Policy", CONTENT_POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Referrer-Policy", "same-origin")
                .putHeader("Cross-Origin-Resource-Policy", "same-origin")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        HostAndPort authority = context.request().authority();
        String host = authority == null ? "" : authority.host().toLowerCase(Locale.ROOT);
        if (!anyHost && !LOOPBACK.matcher(host).matches() && !allowedHosts.contains(host)) {
            throw new Refusal(
                    403, "the host '" + host + "' is not this server's; use localhost, or serve with --allow-host");
        }
        String origin = context.request().getHeader(HttpHeaders.ORIGIN);
        if (origin != null && !isOwn(origin, context.request().getHeader(HttpHeaders.HOST))) {
            throw new Refusal(403, "requests from other sites are refused, and this came from " + origin);
        }
        context.next();
    }

    /** Either scheme will do, since a proxy may end TLS. */
    private static boolean isOwn(String origin, @Nullable String host) {
        return host != null
                && (origin.equalsIgnoreCase("http://" + host) || origin.equalsIgnoreCase("https://" + host));
    }
}
