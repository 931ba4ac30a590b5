package io.clpulse.server.web.guard;

import io.clpulse.server.web.guard.Tokens.Access;
import io.clpulse.server.web.http.Json;
import io.clpulse.server.web.http.Refusal;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the read token on GET and for the write token on all else. A browser cannot put a header on an event
 * stream or a link, so the page trades its token for a cookie that scripts cannot read.
 */
public final class TokenGuard {
    private static final String SESSION = "/api/v1/session";
    private static final String SCHEME = "Bearer ";

    private record Session(Access access, boolean tokenRequired) {}

    private final Tokens tokens;

    public TokenGuard(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Guards every route that is added to the router after this. */
    public void mount(Router router) {
        router.get(SESSION).handler(context -> describe(context, presented(context)));
        router.post(SESSION).handler(this::signIn);
        router.delete(SESSION).handler(this::signOut);
        router.route("/api/*").handler(this::check);
        router.route("/metrics").handler(this::check);
    }

    private void check(RoutingContext context) {
        Access access = require(context, presented(context));
        if (access != Access.WRITE && !context.request().method().equals(HttpMethod.GET)) {
            throw new Refusal(403, "this token may only read; use the write token");
        }
        context.next();
    }

    private void signIn(RoutingContext context) {
        String token = bearer(context);
        require(context, token);
        if (token != null && tokens.areRequired()) {
            context.response().addCookie(cookie(context, token));
        }
        describe(context, token);
    }

    private void signOut(RoutingContext context) {
        context.response().addCookie(cookie(context, "").setMaxAge(0));
        describe(context, null);
    }

    private void describe(RoutingContext context, @Nullable String token) {
        Json.send(context.response(), new Session(tokens.accessOf(token), tokens.areRequired()));
    }

    private Access require(RoutingContext context, @Nullable String token) {
        Access access = tokens.accessOf(token);
        if (access == Access.NONE) {
            context.response().putHeader("WWW-Authenticate", "Bearer realm=\"clpulse\"");
            throw new Refusal(
                    401,
                    token == null
                            ? "this server needs a token; send it as 'Authorization: Bearer TOKEN'"
                            : "the token is not one of this server's");
        }
        return access;
    }

    private static @Nullable String presented(RoutingContext context) {
        String token = bearer(context);
        Cookie cookie = context.request().getCookie(cookieName(context));
        return token != null || cookie == null ? token : cookie.getValue();
    }

    private static @Nullable String bearer(RoutingContext context) {
        String header = context.request().getHeader(HttpHeaders.AUTHORIZATION);
        return header != null && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                ? header.substring(SCHEME.length()).strip()
                : null;
    }

    private static Cookie cookie(RoutingContext context, String token) {
        return Cookie.cookie(cookieName(context), token)
                .setPath("/api/")
                .setHttpOnly(true)
                .setSameSite(CookieSameSite.STRICT)
                .setSecure(context.request().isSSL());
    }

    /** Browsers share cookies between ports, and two servers on one host must not sign each other out. */
    private static String cookieName(RoutingContext context) {
        HostAndPort authority = context.request().authority();
        return "clpulse_token_" + (authority == null ? 0 : Math.max(0, authority.port()));
    }
}
