package io.clpulse.server.web;

import io.clpulse.server.web.http.Refusal;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;

/** The page's files and the OpenAPI document, from the jar. The page finds its view from the address. */
final class Assets {
    private static final String VIEWS = "/|/(runs|alerts|flaky|trends|diff|ingest|build|test|kernel|search)(/.*)?";
    private static final String OWN = "/assets/(?<name>([a-z]+/)?[a-z-]+\\.(js|css|svg))";
    private static final String CHARTS = "/assets/uplot/(?<name>uPlot\\.(esm\\.js|min\\.css))";
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml",
            "yaml", "application/yaml");

    private final Map<String, byte[]> files = new ConcurrentHashMap<>();
    private final String charts = "/META-INF/resources/webjars/uplot/" + chartsVersion() + "/dist/";

    void mount(Router router) {
        router.get("/api/v1/openapi.yaml").handler(context -> send(context, "openapi.yaml"));
        router.getWithRegex(VIEWS).handler(context -> send(context, "page/index.html"));
        router.getWithRegex(OWN).handler(context -> send(context, "page/" + context.pathParam("name")));
        router.getWithRegex(CHARTS).handler(context -> send(context, charts + context.pathParam("name")));
    }

    private void send(RoutingContext context, String resource) {
        byte[] content = files.computeIfAbsent(resource, Assets::read);
        String tag = '"' + Integer.toHexString(Arrays.hashCode(content)) + '"';
        HttpServerResponse response = context.response()
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                .putHeader(HttpHeaders.ETAG, tag);
        if (tag.equals(context.request().getHeader(HttpHeaders.IF_NONE_MATCH))) {
            response.setStatusCode(304).end();
        } else {
            response.putHeader(HttpHeaders.CONTENT_TYPE, TYPES.get(resource.substring(resource.lastIndexOf('.') + 1)))
                    .end(Buffer.buffer(content));
        }
    }

    private static String chartsVersion() {
        Properties jar = new Properties();
        try {
            jar.load(new ByteArrayInputStream(read("/META-INF/maven/org.webjars.npm/uplot/pom.properties")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return jar.getProperty("version");
    }

    private static byte[] read(String resource) {
        try (InputStream in = Assets.class.getResourceAsStream(resource)) {
            if (in == null) {
                throw Refusal.notFound("the server has no file " + resource);
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
