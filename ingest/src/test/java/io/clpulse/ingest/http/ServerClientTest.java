package io.clpulse.ingest.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchIOException;

import com.sun.net.httpserver.HttpServer;
import io.clpulse.schemas.http.LoopbackProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServerClientTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String LONG_TEXT = "0123456789".repeat(100_000);

    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/api/v1/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(LONG_TEXT.getBytes(UTF_8));
            exchange.getResponseBody().flush();
            if (path.endsWith("/cut")) {
                throw new IOException("the server drops the connection");
            } else if (path.endsWith("/whole")) {
                exchange.close();
            }
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void anAnswerThatBreaksOffOrFallsSilentIsNeverTakenForWhole() {
        ServerClient client = client("http://127.0.0.1", Map.of());

        assertThatIOException().isThrownBy(() -> read(client, "/cut", PATIENCE));
        assertThatIOException().isThrownBy(() -> read(client, "/silent", Duration.ofMillis(300)));
    }

    @Test
    void aProxyGetsItsPasswordAndTheServerItsToken() throws IOException {
        try (LoopbackProxy proxy = new LoopbackProxy("Basic bWU6c2VjcmV0")) {
            ServerClient client =
                    client("http://lab.invalid", Map.of("http_proxy", "http://me:secret@" + proxy.address()));

            assertThat(read(client, "/whole", PATIENCE)).isEqualTo(LONG_TEXT);
            assertThat(read(client, "/whole", PATIENCE)).isEqualTo(LONG_TEXT);
            assertThat(proxy.heads())
                    .singleElement()
                    .asString()
                    .startsWith("GET " + client + "/api/v1/whole ")
                    .contains("Authorization: Bearer token");
        }
    }

    @Test
    void aRefusedTunnelNamesTheProxyAndShowsItNoToken() throws IOException {
        try (LoopbackProxy proxy = new LoopbackProxy("Basic other")) {
            ServerClient client = client("https://lab.invalid", Map.of("HTTPS_PROXY", "me:secret@" + proxy.address()));

            assertThat(client.unreachable(catchIOException(() -> read(client, "/whole", PATIENCE))))
                    .hasMessageContaining("wants a user and password")
                    .hasMessageContaining("through the proxy " + proxy.address() + " (HTTPS_PROXY)")
                    .hasMessageNotContaining("secret");
            assertThat(proxy.heads())
                    .singleElement()
                    .asString()
                    .startsWith("CONNECT lab.invalid:")
                    .contains("Proxy-Authorization: Basic bWU6c2VjcmV0")
                    .doesNotContain("Bearer");
        }
    }

    private ServerClient client(String host, Map<String, String> environment) {
        return new ServerClient(URI.create(host + ":" + server.getAddress().getPort()), "token", environment);
    }

    private static String read(ServerClient client, String path, Duration silence) throws IOException {
        try (ServerReply reply = client.send(client.request(path), silence)) {
            return new String(reply.body().readAllBytes(), UTF_8);
        }
    }
}
