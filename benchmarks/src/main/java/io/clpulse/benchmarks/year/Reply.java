package io.clpulse.benchmarks.year;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.benchmarks.web.Server;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a command or a route answered, and how soon. One that failed took for ever, and its text says why.
 *
 * @param wrong the server found fault with the question, or with itself, other than being busy
 */
record Reply(String text, double seconds, boolean wrong) {
    static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final Set<Integer> BUSY = Set.of(429, 503, 504);
    private static final ObjectMapper JSON = new ObjectMapper();

    static Reply ofCommand(Path data, Map<String, String> variables, List<String> arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("./clpulse"));
        command.addAll(arguments);
        command.addAll(List.of("--data", data.toString()));
        Path output = Files.createTempFile("clpulse-answer", null);
        try {
            ProcessBuilder builder = new ProcessBuilder(command);
            builder.environment().putAll(variables);
            long startNs = System.nanoTime();
            Process process = builder.redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                process.destroyForcibly().waitFor();
                return failed("stopped after " + PATIENCE.toSeconds() + " s");
            }
            double seconds = Scorecard.secondsSince(startNs);
            String text = Files.readString(output);
            return process.exitValue() == 0 ? new Reply(text, seconds, false) : failed(text);
        } finally {
            Files.delete(output);
        }
    }

    static Reply ofRoute(Server server, String route) {
        return ofRoute(server, route, null, PATIENCE);
    }

    /** With a body it is a POST. When the patience is up, the client closes its connection. */
    static Reply ofRoute(Server server, String route, @Nullable String body, Duration patience) {
        long startNs = System.nanoTime();
        try {
            HttpURLConnection connection = (HttpURLConnection)
                    URI.create(server.url() + "/api/v1" + route).toURL().openConnection();
            connection.setConnectTimeout((int) patience.toMillis());
            connection.setReadTimeout((int) patience.toMillis());
            if (body != null) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "text/plain");
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(body.getBytes(UTF_8));
                }
            }
            int status = connection.getResponseCode();
            if (status >= HttpURLConnection.HTTP_BAD_REQUEST) {
                connection.disconnect();
                return new Reply("status " + status + " for " + route, Scorecard.NEVER, !BUSY.contains(status));
            }
            try (InputStream in = connection.getInputStream()) {
                return new Reply(new String(in.readAllBytes(), UTF_8), Scorecard.secondsSince(startNs), false);
            }
        } catch (IOException e) {
            return failed(e.toString());
        }
    }

    boolean succeeded() {
        return seconds < Scorecard.NEVER;
    }

    /** A missing node if it failed. */
    JsonNode json() {
        try {
            return succeeded() ? JSON.readTree(text) : JSON.missingNode();
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("the answer is no JSON: " + text, e);
        }
    }

    private static Reply failed(String why) {
        return new Reply(why.strip(), Scorecard.NEVER, false);
    }
}
