package io.clpulse.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.guard.Tokens;
import io.clpulse.server.web.http.ServerLimits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SafetyIT {
    private static final String READ = "read-0123456789abcdef";
    private static final String WRITE = "write-0123456789abcdef";

    private static Pipeline pipeline;
    private static WebRole open;
    private static WebRole guarded;

    @BeforeAll
    static void start(@TempDir Path folder) {
        pipeline = TestPipeline.start(folder);
        open = WebRole.start(pipeline, settings(Tokens.NONE, Optional.empty()));
        guarded = WebRole.start(pipeline, settings(new Tokens(READ, WRITE), Optional.empty()));
    }

    @AfterAll
    static void stop() {
        open.close();
        guarded.close();
        pipeline.close();
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:1, 200",
        "127.0.0.1, 200",
        "'[::1]:80', 200",
        "Proxy.Example, 200",
        "rebound.example, 403",
        "localhost.example, 403",
        "127.0.0.1.example, 403"
    })
    void onlyOurOwnHostNamesAreServed(String host, int status) throws IOException {
        try (Socket socket = ApiClient.of(open).connect("GET /api/v1/session HTTP/1.1\nHost: %s\n\n".formatted(host))) {
            assertThat(statusLine(socket)).startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void otherSitesCanNeitherWriteNorRead() {
        ApiClient api = ApiClient.of(open);
        for (String origin : List.of("https://elsewhere.example", "null", "http://127.0.0.1:1")) {
            assertThat(api.with("Origin", origin).call("POST", "/ingest", "").status())
                    .isEqualTo(403);
            assertThat(api.with("Origin", origin).call("GET", "/runs", "").status())
                    .isEqualTo(403);
        }
        api.with("Origin", open.url().toString()).get("/runs");
    }

    @Test
    void everyRouteButTheProbeAndTheSessionNeedsItsToken() {
        ApiClient anonymous = ApiClient.of(guarded);
        assertThat(OpenApi.operations())
                .filteredOn(operation -> !operation.description().has("security"))
                .hasSizeGreaterThan(25)
                .allSatisfy(operation -> {
                    String path = operation.path().replaceAll("\\{\\w+}", "x");
                    assertThat(anonymous.fetch(operation.method(), path).statusCode())
                            .as(path)
                            .isEqualTo(401);
                    assertThat(bearer(anonymous, READ + "x")
                                    .fetch(operation.method(), path)
                                    .statusCode())
                            .as(path)
                            .isEqualTo(401);
                    if (operation.method().equals("POST") && !path.endsWith("/session")) {
                        assertThat(bearer(anonymous, READ).fetch("POST", path).statusCode())
                                .as(path)
                                .isEqualTo(403);
                        assertThat(bearer(anonymous, WRITE).fetch("POST", path).statusCode())
                                .as(path)
                                .isIn(400, 404, 422);
                    }
                });
        assertThat(Stream.of("/metrics/", "//metrics", "/api/v1//runs", "/assets/../api/v1/runs", "/%61pi/v1/runs"))
                .allSatisfy(path -> assertThat(anonymous.fetch("GET", path).statusCode())
                        .as(path)
                        .isIn(401, 404));
        assertThat(anonymous.fetch("GET", "/health/ready").statusCode()).isEqualTo(200);
        assertThat(bearer(anonymous, READ).fetch("GET", "/metrics").body()).contains("clpulse_web_streams");
    }

    @Test
    void signingInGivesACookieThatScriptsAndOtherSitesCannotUse() {
        ApiClient anonymous = ApiClient.of(guarded);
        assertThat(anonymous.get("/session").get("access").asText()).isEqualTo("none");
        String cookie = bearer(anonymous, READ)
                .fetch("POST", "/api/v1/session")
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow();
        assertThat(cookie).containsIgnoringCase("HttpOnly").contains("SameSite=Strict");
        ApiClient browser = anonymous.with("Cookie", cookie.split(";")[0]);
        browser.get("/runs");
        assertThat(browser.call("POST", "/ingest", "").status()).isEqualTo(403);
    }

    @Test
    void thePageComesFromTheJarUnderAStrictPolicy() {
        ApiClient api = ApiClient.of(open);
        HttpResponse<String> page = api.fetch("GET", "/runs/any/test?test=x");
        assertThat(page.body()).contains("/assets/main.js").doesNotContain("http");
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "require-trusted-types-for")
                .doesNotContain("unsafe");
        String tag = api.fetch("GET", "/assets/uplot/uPlot.esm.js")
                .headers()
                .firstValue("ETag")
                .orElseThrow();
        assertThat(api.with("If-None-Match", tag)
                        .fetch("GET", "/assets/uplot/uPlot.esm.js")
                        .statusCode())
                .isEqualTo(304);
        assertThat(Stream.of("/assets/absent.js", "/assets/..%2fopenapi.yaml", "/api/v1/sql"))
                .allSatisfy(path ->
                        assertThat(api.fetch("GET", path).statusCode()).as(path).isEqualTo(404));
        assertThat(api.fetch("PUT", "/api/v1/ingest").statusCode()).isEqualTo(405);
    }

    @Test
    void surplusStreamsAndConnectionsAreToldWhyAndIdleOnesAreClosed() throws IOException {
        Duration minute = Duration.ofMinutes(1);
        String stream = "GET /api/v1/events HTTP/1.1\nHost: localhost\n\n";
        try (WebRole web = WebRole.start(
                pipeline,
                WebSettings.loopback(0),
                new ServerLimits(
                        2,
                        1,
                        1,
                        1000,
                        minute,
                        minute,
                        Duration.ofSeconds(2),
                        1000,
                        minute,
                        10,
                        ServerLimits.STANDARD.runBytes()))) {
            ApiClient api = ApiClient.of(web);
            try (Socket first = api.connect(stream)) {
                assertThat(statusLine(first)).contains(" 200 ");
                try (Socket second = api.connect(stream);
                        Socket third = api.connect(stream)) {
                    assertThat(new String(third.getInputStream().readAllBytes(), UTF_8))
                            .contains(" 429 ", "limit of 2 connections");
                    assertThat(new String(second.getInputStream().readAllBytes(), UTF_8))
                            .contains(" 429 ", "limit of 1 event streams");
                }
                api.get("/session");
            }
        }
    }

    @Test
    void tlsIsServedFromPemFiles(@TempDir Path folder) throws Exception {
        Path certificate = folder.resolve("cert.pem");
        Path key = folder.resolve("key.pem");
        run(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-subj",
                "/CN=localhost",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-keyout",
                key.toString(),
                "-out",
                certificate.toString());
        try (WebRole web =
                WebRole.start(pipeline, settings(Tokens.NONE, Optional.of(new WebSettings.Tls(certificate, key))))) {
            assertThat(web.url()).hasScheme("https");
            assertThat(run(
                            "curl",
                            "-sS",
                            "--noproxy",
                            "*",
                            "--cacert",
                            certificate.toString(),
                            web.url() + "/api/v1/session"))
                    .contains("\"access\":\"write\"");
        }
        assertThatThrownBy(() -> WebRole.start(
                        pipeline, settings(Tokens.NONE, Optional.of(new WebSettings.Tls(key, certificate)))))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("cannot use the TLS files");
    }

    @Test
    void aProcessWithOtherRolesServesOnlyItsProbes() {
        try (WebRole probes = WebRole.startProbes(pipeline, WebSettings.loopback(0))) {
            ApiClient api = ApiClient.of(probes);
            assertThat(Stream.of("/health/ready", "/metrics", "/api/v1/runs")
                            .map(path -> api.fetch("GET", path).statusCode()))
                    .containsExactly(200, 200, 404);
        }
    }

    @Test
    void aPortInUseIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> WebRole.start(pipeline, WebSettings.loopback(taken.getLocalPort())))
                    .isInstanceOf(EnvironmentException.class)
                    .hasMessageContaining("port " + taken.getLocalPort())
                    .hasMessageContaining("--port");
        }
    }

    private static WebSettings settings(Tokens tokens, Optional<WebSettings.Tls> tls) {
        return new WebSettings(InetAddress.getLoopbackAddress(), 0, tokens, Set.of("proxy.example"), tls);
    }

    private static ApiClient bearer(ApiClient client, String token) {
        return client.with("Authorization", "Bearer " + token);
    }

    private static String statusLine(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }

    private static String run(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
