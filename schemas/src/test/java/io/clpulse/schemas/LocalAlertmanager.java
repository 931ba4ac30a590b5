package io.clpulse.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Debian's Alertmanager on a loopback port. It tells nobody of its alerts. */
public final class LocalAlertmanager implements AutoCloseable {
    private final URI url;
    private final Process process;

    public LocalAlertmanager(Path folder) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            url = URI.create("http://127.0.0.1:" + free.getLocalPort());
        }
        Path config = Files.writeString(
                folder.resolve("alertmanager.yml"), "{route: {receiver: nobody}, receivers: [{name: nobody}]}");
        process = new ProcessBuilder(
                        "prometheus-alertmanager",
                        "--config.file=" + config,
                        "--storage.path=" + folder.resolve("alertmanager"),
                        "--web.listen-address=" + url.getAuthority(),
                        "--cluster.listen-address=")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("alertmanager.log").toFile())
                .start();
        try {
            await().atMost(Duration.ofMinutes(3)).ignoreExceptions().until(() -> firing().startsWith("["));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public URI url() {
        return url;
    }

    /** As a JSON array. */
    public String firing() throws IOException {
        try (InputStream in = url.resolve("/api/v2/alerts").toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
