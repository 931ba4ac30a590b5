package io.clpulse.cli.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.cli.Launcher;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.storage.store.FolderStore;
import io.clpulse.storage.store.S3Server;
import io.clpulse.storage.store.StoreProxy;
import io.clpulse.storage.store.StoreProxy.Mishap;
import io.clpulse.storage.store.TestBucket;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands and a server, with their archive in a bucket. */
@Tag("long")
class BucketIT {
    private static final String PASSING = """
            [==========] Running 1 test from 1 test suite.
            [ RUN      ] Buffer.Maps
            [       OK ] Buffer.Maps (1 ms)
            [==========] 1 test from 1 test suite ran. (1 ms total)
            [  PASSED  ] 1 test.
            """;
    private static final String FAILING = """
            [==========] Running 2 tests from 1 test suite.
            [ RUN      ] Buffer.Copy
            [       OK ] Buffer.Copy (1 ms)
            [ RUN      ] Buffer.Maps
            [  FAILED  ] Buffer.Maps (1 ms)
            [==========] 2 tests from 1 test suite ran. (2 ms total)
            [  PASSED  ] 1 test.
            [  FAILED  ] 1 test, listed below:
            """;

    private final TestBucket bucket = S3Server.newBucket();
    private final String url = bucket.url("gpu lab/a+b");
    private StoreProxy proxy;
    private Launcher clpulse;

    @TempDir
    Path folder;

    @BeforeEach
    void reachTheBucketThroughAProxy() throws IOException {
        proxy = new StoreProxy(bucket.endpoint());
        clpulse = Launcher.in(folder);
        bucket.behind(proxy).environment().forEach((name, value) -> clpulse = clpulse.with(name, value));
        Files.writeString(folder.resolve("1.log"), PASSING);
        Files.writeString(folder.resolve("2.log"), FAILING);
    }

    @AfterEach
    void closeProxy() throws IOException {
        proxy.close();
    }

    @Test
    void anArchiveMovesIntoABucketIsUsedThereAndComesBack() throws IOException {
        succeed("ingest", "--suite", "api", "1.log");
        assertThat(proxy.takeRequests()).isEmpty();
        succeed("backup", url);
        FolderStore.delete(clpulse.data().resolve("archive"));
        Files.writeString(clpulse.data().resolve("clpulse.yaml"), "options: {archive: '" + url + "/'}");

        assertThat(clpulse.run("ingest", "--suite", "api", "2.log").out()).contains("Stored in " + url);
        succeed("compact");
        assertThat(succeed("report", "--data", "elsewhere", "--archive", url).out())
                .contains("Buffer.Maps");
        assertThat(folder.resolve("elsewhere/cache/files")).isNotEmptyDirectory();
        succeed("remove", "latest");
        succeed("prune", "--older-than", LocalDate.now(ZoneOffset.UTC).plusDays(1), "--tables", "logs");
        assertThat(succeed("verify").err()).contains("The archive is whole");
        succeed("backup", "back");

        String query =
                "SELECT (SELECT count(*) FROM runs) AS runs, (SELECT count(*) FROM logs) AS logs, count(*) AS verdicts FROM verdicts";
        assertThat(succeed("export", "--sql", query).out()).containsIgnoringNewLines("runs,logs,verdicts1,0,1");
        assertThat(succeed("export", "--archive", "back", "--sql", query).out()).contains("1,0,1");
        assertThat(clpulse.data().resolve("archive")).doesNotExist();
    }

    @Test
    void aServerIsNotReadyWhileTheStoreIsDownAndThenCatchesUp() {
        try (Launcher.Running server = clpulse.with("CLPULSE_ARCHIVE", url).start("serve", "--port", 0)) {
            server.awaitErr("Ready at ");
            String address = server.err().replaceFirst("(?s).*Ready at (http://[\\w.:]+).*", "$1");
            proxy.always(Mishap.OUTAGE);
            await().atMost(Launcher.PATIENCE)
                    .until(() -> get(address + "/health/ready").statusCode() == 503);
            assertThat(get(address + "/health/ready").body()).contains(url, "no answer from the store");
            assertThat(get(address + "/api/v1/runs").statusCode()).isEqualTo(503);

            proxy.heal();
            await().atMost(Launcher.PATIENCE)
                    .until(() -> get(address + "/health/ready").statusCode() == 200);
            for (String log : List.of("1.log", "2.log")) {
                clpulse.run("ingest", "--data", "client", "--server", address, "--suite", "api", log);
            }
            assertThat(get(address + "/api/v1/runs").body()).contains("1.log", "2.log");
            String alert = String.valueOf(succeed("alerts", "--archive", url, "--format", "json")
                    .rows()
                    .get(0)
                    .get("alert_id"));
            assertThat(succeed("alerts", "ack", alert, "--archive", url).out()).contains("acknowledged");
            assertThat(get(address + "/api/v1/alerts/" + alert).body()).contains("acknowledged");
        }
    }

    @Test
    void aStoreThatIgnoresTheConditionIsRefusedAndTheDoctorSaysSo() throws IOException {
        assertThat(clpulse.run("doctor", "--archive", url).out()).contains(url + " honours If-None-Match");
        proxy.always(Mishap.IGNORED_CONDITION);

        Launcher.Result doctor = clpulse.run("doctor", "--archive", url);
        Launcher.Result server = clpulse.run("serve", "--port", 0, "--archive", url);

        assertThat(doctor.out()).containsPattern("fail +bucket .* ignores If-None-Match");
        assertThat(server.err()).contains("ignores If-None-Match");
        assertThat(List.of(doctor.status(), server.status())).containsOnly(ExitStatus.ENVIRONMENT);
        assertThat(bucket.store("").list("")).isEmpty();
    }

    @Test
    void aWrongPlaceIsRefusedWithItsCause() {
        Launcher.Result scheme = clpulse.run("runs", "--archive", "https://key:hunter2@127.0.0.1/lab");
        Launcher.Result name = clpulse.run("ingest", "--archive", "s3://", "1.log");
        Launcher.Result missing = clpulse.run("runs", "--archive", "s3://missing/lab");

        assertThat(scheme.err()).contains("a folder or s3://BUCKET/PREFIX").doesNotContain("hunter2");
        assertThat(name.err()).contains("a bucket's name");
        assertThat(missing.err()).contains("Create the bucket 'missing'");
        assertThat(List.of(scheme.status(), name.status(), missing.status()))
                .containsExactly(ExitStatus.USAGE, ExitStatus.USAGE, ExitStatus.ENVIRONMENT);
    }

    private Launcher.Result succeed(Object... arguments) {
        Launcher.Result result = clpulse.run(arguments);
        assertThat(result.status()).as(result.err()).isZero();
        return result;
    }

    private static HttpResponse<String> get(String url) {
        return HttpClient.newHttpClient()
                .sendAsync(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
