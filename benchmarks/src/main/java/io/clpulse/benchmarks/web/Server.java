package io.clpulse.benchmarks.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** A server in a process of its own, and a publisher that spools into its data folder as an executor does. */
public final class Server implements AutoCloseable {
    private static final String READY = "Ready at ";

    private final Path folder;
    private final boolean ownsFolder;
    private final Process process;
    private final Publisher publisher;
    private final String url;

    Server() throws IOException {
        this(Files.createTempDirectory("clpulse-web"), true, Map.of());
    }

    /** On a data folder that outlasts it. */
    public Server(Path folder) throws IOException {
        this(folder, Map.of());
    }

    public Server(Path folder, Map<String, String> variables) throws IOException {
        this(folder, false, variables);
    }

    private Server(Path folder, boolean ownsFolder, Map<String, String> variables) throws IOException {
        this.folder = folder;
        this.ownsFolder = ownsFolder;
        ProcessBuilder serve = new ProcessBuilder("./clpulse", "serve", "--port", "0", "--data", folder.toString());
        serve.environment().putAll(variables);
        process = serve.redirectErrorStream(true).start();
        url = process.inputReader(UTF_8)
                .lines()
                .filter(line -> line.startsWith(READY))
                .findFirst()
                .orElseThrow(() -> new IOException("the server did not start; see the log in " + folder))
                .substring(READY.length());
        // A full pipe would block the server.
        Thread drain = new Thread(() -> process.inputReader(UTF_8).lines().forEach(line -> {}));
        drain.setUncaughtExceptionHandler((thread, closedWithTheProcess) -> {});
        drain.start();
        publisher = Publisher.spooling(DataFolder.at(folder).spools(), Clock.systemUTC());
    }

    public String url() {
        return url;
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    public OpenRun open(RunInfo labels) {
        return publisher.open(labels, new RunInfo());
    }

    OpenRun open(long position) {
        RunInfo labels = new RunInfo();
        labels.setSuite("benchmark");
        labels.setDevice("gpu");
        labels.setPosition(position);
        return open(labels);
    }

    /** A verdict with a name of the length that OpenCL suites have. Every hundredth fails, for one of 20 causes. */
    static Verdict verdict(int index) {
        boolean fails = index % 100 == 0;
        Verdict verdict = Payloads.verdict(
                "OCL_Core/Arithm%d.Mat/%d".formatted(index / 500, index % 500),
                null,
                1,
                fails ? Status.FAIL : Status.PASS);
        verdict.setDurationNs((long) index);
        if (fails) {
            verdict.setMessage("Expected: (checkNorm(dst, udst)) <= (eps), actual: %d.5 vs 0.25".formatted(index));
            verdict.setLocation("test_arithm.cpp:" + (100 + index / 100 % 20));
        }
        return verdict;
    }

    void awaitSettled(String runId) throws IOException, InterruptedException {
        URL run = URI.create(url + "/api/v1/runs/" + runId).toURL();
        while (true) {
            HttpURLConnection connection = (HttpURLConnection) run.openConnection();
            if (connection.getResponseCode() == HttpURLConnection.HTTP_OK
                    && new ObjectMapper()
                            .readTree(connection.getInputStream())
                            .path("settled")
                            .asBoolean()) {
                return;
            }
            Thread.sleep(1000);
        }
    }

    @Override
    public void close() throws IOException {
        publisher.close();
        process.destroy();
        process.onExit().join();
        if (ownsFolder) {
            PathUtils.deleteDirectory(folder);
        }
    }
}
