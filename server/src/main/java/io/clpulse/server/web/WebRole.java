package io.clpulse.server.web;

import static java.util.Objects.requireNonNull;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.guard.ConnectionGuard;
import io.clpulse.server.web.guard.SiteGuard;
import io.clpulse.server.web.guard.TokenGuard;
import io.clpulse.server.web.http.Failures;
import io.clpulse.server.web.http.ServerLimits;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import java.net.SocketException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The HTTP server: the page, the API, the probes. Close it before its pipeline, which then drains what it took. */
public final class WebRole implements AutoCloseable {
    private static final Duration CLOSING_GRACE = Duration.ofSeconds(1);

    private final Router router;
    private final HttpServer server;
    private final URI url;
    private final Service service;

    private WebRole(Pipeline pipeline, WebSettings settings, ServerLimits limits, Service service) {
        ConnectionGuard connections = new ConnectionGuard(pipeline.vertx(), limits);
        this.router = Router.router(pipeline.vertx());
        Failures.install(router);
        router.route().handler(connections);
        router.route().handler(new SiteGuard(!settings.bind().isLoopbackAddress(), settings.allowedHosts()));
        new TokenGuard(settings.tokens()).mount(router);
        HealthRoutes.mount(router, pipeline, service);
        service.mount(router);
        this.service = service;
        this.server = pipeline.vertx()
                .createHttpServer(options(settings))
                .connectionHandler(connections::admit)
                .requestHandler(router);
        try {
            server.listen().toCompletionStage().toCompletableFuture().join();
        } catch (CompletionException e) {
            service.close();
            throw cannotListen(settings, e.getCause());
        }
        this.url = settings.url(server.actualPort());
    }

    public static WebRole start(Pipeline pipeline, WebSettings settings) {
        return start(pipeline, settings, ServerLimits.STANDARD);
    }

    /** Serves only {@code /health/ready} and {@code /metrics}, for a process that has other roles than web. */
    public static WebRole startProbes(Pipeline pipeline, WebSettings settings) {
        return new WebRole(pipeline, settings, ServerLimits.STANDARD, pipeline::notReady);
    }

    public static WebRole start(Pipeline pipeline, WebSettings settings, ServerLimits limits) {
        return new WebRole(pipeline, settings, limits, new Routes(pipeline, limits, settings.links()));
    }

    /** Where the page is, with no slash at the end. */
    public URI url() {
        return url;
    }

    /** Why uploads would be refused, or streams not served, at present. */
    public Optional<String> notReady() {
        return service.notReady();
    }

    List<Route> routes() {
        return router.getRoutes();
    }

    @Override
    public void close() {
        service.close();
        server.shutdown(CLOSING_GRACE.toMillis(), TimeUnit.MILLISECONDS).await();
    }

    /** HTTP/1.1 only: a stalled stream is dropped by closing its connection, so it must have that to itself. */
    static HttpServerOptions options(WebSettings settings) {
        HttpServerOptions options = new HttpServerOptions()
                .setHost(settings.bind().getHostAddress())
                .setPort(settings.port())
                .setHttp2ClearTextEnabled(false)
                .setMaxInitialLineLength(ServerLimits.REQUEST_LINE_BYTES)
                .setMaxHeaderSize(ServerLimits.HEADER_BYTES)
                .setMaxChunkSize(64 << 10);
        settings.tls()
                .ifPresent(tls -> options.setSsl(true)
                        .setKeyCertOptions(new PemKeyCertOptions()
                                .setCertPath(tls.certificate().toAbsolutePath().toString())
                                .setKeyPath(tls.key().toAbsolutePath().toString())));
        return options;
    }

    static RuntimeException cannotListen(WebSettings settings, @Nullable Throwable failure) {
        String reason = Problems.reason(requireNonNull(failure));
        if (settings.tls().isPresent() && !(failure instanceof SocketException)) {
            return new InputException(
                    "cannot use the TLS files: %s. Give a PEM certificate and its unencrypted key.".formatted(reason),
                    failure);
        }
        return new EnvironmentException(
                "cannot listen on %s port %d: %s. Choose another --port or --bind."
                        .formatted(settings.bind().getHostAddress(), settings.port(), reason),
                failure);
    }
}
