package io.clpulse.cli.delivery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.clpulse.cli.Launcher;
import io.clpulse.cli.Launcher.Result;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which runs and tokens reach which of two servers. */
@Tag("long")
class FlushIT {
    private final Relay one = new Relay();
    private final Relay two = new Relay();
    private Launcher clpulse;
    private Path spools;

    FlushIT() throws IOException {}

    @BeforeEach
    void prepare(@TempDir Path folder) {
        clpulse = Launcher.in(folder);
        spools = clpulse.data().resolve("spool");
    }

    @AfterEach
    void stop() {
        one.server.stop(0);
        two.server.stop(0);
    }

    @Test
    void runWaitsForItsOwnServerWhileOtherCommandsComeAndGo() throws IOException {
        one.down = true;
        assertThat(exec(one, "token-of-one", 1).status()).isEqualTo(3);
        Spool waiting = Spool.list(spools).get(0);
        String unaddressed = leave(SpoolAddress.NONE);

        Result next = exec(two, "token-of-two", 60);
        assertThat(next.status()).as(next.err()).isZero();
        assertThat(next.err()).contains("1 run waits for the server " + one.url(), "clpulse flush");
        assertThat(two.runs).hasSize(2).contains(unaddressed).doesNotContain(waiting.runId());
        try (Stream<Path> files = Files.walk(clpulse.data())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("token-of");
            }
        }

        one.down = false;
        Result flushed = clpulse.with("CLPULSE_TOKEN", "token-of-one").run("flush");
        assertThat(flushed.out()).as(flushed.err()).isEqualTo("Flushed 1 run. Stored by " + one.url() + "\n");
        assertThat(one.runs).containsExactly(waiting.runId());
        assertThat(one.tokens).containsExactly("Bearer token-of-one");
        assertThat(two.tokens).containsExactly("Bearer token-of-two");
        assertThat(spools).isEmptyDirectory();
    }

    @Test
    void serverInTheConfigFileRedirectsNothingAndKeepsItsToken() throws IOException {
        String forOne = leave(one.address());
        String forTwo = leave(two.address());
        String unaddressed = leave(SpoolAddress.NONE);

        Files.writeString(
                clpulse.data().resolve("clpulse.yaml"),
                "options: {server: '%s', token: token-of-two}".formatted(two.url()));

        Result flushed = clpulse.run("flush");

        assertThat(flushed.status()).as(flushed.err()).isZero();
        assertThat(one.runs).containsExactly(forOne);
        assertThat(two.runs).containsExactlyInAnyOrder(forTwo, unaddressed);
        assertThat(one.tokens).containsExactly("null");
        assertThat(two.tokens).containsExactly("Bearer token-of-two");
    }

    @Test
    void tokenThatMayBeEithersGoesToNeitherAndOneFailureHoldsUpNoOther() {
        one.down = true;
        leave(one.address());
        String forTwo = leave(two.address());

        Result flushed = clpulse.run("flush", "--token", "whose", "--wait", 5);

        assertThat(flushed.status()).isEqualTo(3);
        assertThat(flushed.err()).contains("1 run waits for the server " + one.url(), "CLPULSE_SERVER");
        assertThat(two.runs).containsExactly(forTwo);
        assertThat(one.tokens).containsExactly("null");
        assertThat(two.tokens).containsExactly("null");
    }

    @Test
    void serverOnTheCommandLineTakesEverythingButAnothersToken() throws IOException {
        Set<String> runs = Set.of(leave(one.address()), leave(SpoolAddress.LOCAL), leave(SpoolAddress.UNKNOWN));

        Result flushed = clpulse.with("CLPULSE_SERVER", one.url())
                .with("CLPULSE_TOKEN", "token-of-one")
                .run("flush", "--server", two.url());

        assertThat(flushed.out()).as(flushed.err()).startsWith("Flushed 3 runs");
        assertThat(two.runs).isEqualTo(runs);
        assertThat(one.tokens).isEmpty();
        assertThat(two.tokens).containsExactly("null");
        assertThat(Spool.list(spools)).isEmpty();
    }

    private Result exec(Relay relay, String token, int waitSeconds) {
        return clpulse.run("exec", "--server", relay.url(), "--token", token, "--wait", waitSeconds, "--", "true");
    }

    private String leave(SpoolAddress address) {
        try (Publisher publisher = Publisher.spooling(spools, Clock.systemUTC(), address, spool -> {})) {
            OpenRun run = publisher.open(new RunInfo(), new RunInfo());
            run.finish(Ending.COMPLETED);
            return run.id();
        }
    }

    /** Takes every run as stored, and notes what it is sent. */
    private static final class Relay {
        final Set<String> runs = ConcurrentHashMap.newKeySet();
        final Set<String> tokens = ConcurrentHashMap.newKeySet();
        final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        volatile boolean down;

        Relay() throws IOException {
            server.createContext("/", exchange -> {
                tokens.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
                String path = exchange.getRequestURI().getPath();
                if (path.endsWith("/events") && !down) {
                    runs.add(path.replaceAll(".*/runs/|/events", ""));
                }
                byte[] answer = "{\"id\": \"topic\", \"regressions\": 0, \"findings\": []}".getBytes(UTF_8);
                exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(down ? 503 : 200, answer.length);
                exchange.getResponseBody().write(answer);
                exchange.close();
            });
            server.start();
        }

        String url() {
            return "http://127.0.0.1:" + server.getAddress().getPort();
        }

        SpoolAddress address() {
            return SpoolAddress.server(URI.create(url()));
        }
    }
}
