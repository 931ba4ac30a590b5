package io.clpulse.cli.faults;

import io.clpulse.cli.Main;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A {@code clpulse serve} process with its HTTP port. */
record Server(Node node, int port) implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static Server start(Path folder, String name, List<?> options) {
        return start(folder, name, options, Map.of());
    }

    static Server start(Path folder, String name, List<?> options, Map<String, String> environment) {
        int port = Ports.free();
        List<Object> arguments = new ArrayList<>(List.of("serve", "--port", port, "--lost-after", 30));
        arguments.addAll(options);
        return new Server(new Node(folder, name, Main.class, line -> {}, arguments, environment), port);
    }

    String url() {
        return "http://" + Ports.HOST + ":" + port;
    }

    /** Empty while nothing answers. */
    Optional<HttpResponse<String>> get(String path, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url() + path)).timeout(Duration.ofSeconds(10));
        return HTTP.sendAsync(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofString())
                .handle((answer, failure) -> Optional.ofNullable(answer))
                .join();
    }

    /** The sum of the series whose name and labels start so. */
    double metric(String series, String... headers) {
        return get("/metrics", headers)
                .orElseThrow()
                .body()
                .lines()
                .filter(line -> line.startsWith(series))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    boolean answersReadiness(int status) {
        node.checkAlive();
        return get("/health/ready")
                .filter(answer -> answer.statusCode() == status)
                .isPresent();
    }

    void awaitReady() {
        Waits.until(url() + " is ready", () -> answersReadiness(200));
    }

    @Override
    public void close() {
        node.close();
    }
}
