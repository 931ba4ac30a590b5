package io.clpulse.cli.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.cli.Launcher;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class IngestIT {
    private static final String FAILING = """
            [==========] Running 1 test from 1 test suite.
            [ RUN      ] Buffer.Maps
            [  FAILED  ] Buffer.Maps (1 ms)
            [==========] 1 test from 1 test suite ran. (1 ms total)
            [  PASSED  ] 0 tests.
            [  FAILED  ] 1 test, listed below:
            """;

    @TempDir
    Path folder;

    @Test
    void eachGoodInputIsStoredOnceAndABadOneStopsNoOther() throws IOException {
        Launcher clpulse = Launcher.in(folder);
        Files.writeString(folder.resolve("failing.log"), FAILING);
        Files.writeString(folder.resolve("notes.txt"), "no results here\n");

        Launcher.Result first;
        try (Launcher.Running running =
                clpulse.start("ingest", "--device", "A1", "notes.txt", "failing.log", "-", "failing.log")) {
            try (OutputStream pipe = running.process().getOutputStream()) {
                pipe.write("#   Device: Other\nPIGLIT: {\"result\": \"pass\" }\n".getBytes(UTF_8));
            }
            first = running.finish();
        }
        Launcher.Result again = clpulse.run("ingest", "--device", "A1", "./failing.log");

        assertThat(first.status()).as(first.err()).isEqualTo(2);
        assertThat(first.err()).contains("cannot read notes.txt: its format is none that clpulse knows (tried gtest,");
        assertThat(again.status()).as(again.err()).isZero();
        assertThat(again.err()).contains("./failing.log adds nothing: it is already stored, as run ");
        assertThat(clpulse.sql("SELECT source, device, outcome FROM runs ORDER BY source"))
                .containsExactly(
                        Map.of("source", "-", "device", "A1", "outcome", "passed"),
                        Map.of("source", "failing.log", "device", "A1", "outcome", "failed"));
    }

    @Test
    void fileThatAServerHasAddsNothingAndStillFailsTheGate() throws IOException {
        Launcher clpulse = Launcher.in(folder);
        Files.writeString(folder.resolve("cut.log"), FAILING.substring(0, FAILING.indexOf("[  FAILED")));

        try (Launcher.Running server = clpulse.start("serve", "--port", "0")) {
            server.awaitErr("Ready at ");
            String url = server.err().replaceFirst("(?s).*Ready at (http://[\\w.:]+).*", "$1");
            Object[] ingest = {"ingest", "--data", "client", "--server", url, "--fail-on", "regression", "cut.log"};
            Launcher.Result first = clpulse.run(ingest);
            Launcher.Result again = clpulse.run(ingest);

            assertThat(first.status()).as(first.err()).isEqualTo(1);
            assertThat(again.status()).as(again.err()).isEqualTo(1);
            assertThat(again.err()).contains("cut.log adds nothing");
        }
    }

    @Test
    void logsOfAnArtifactAreOneBuildAndACutArtifactFailsTheGate() throws IOException {
        Launcher clpulse = Launcher.in(folder);
        String shard = """
                [==========] Running 2 tests from 1 test suite.
                [ RUN      ] Buffer.OWN
                [       OK ] Buffer.OWN (1 ms)
                [ RUN      ] Buffer.Maps
                [  FAILED  ] Buffer.Maps (1 ms)
                [==========] 2 tests from 1 test suite ran. (2 ms total)
                [  PASSED  ] 1 test.
                [  FAILED  ] 1 test, listed below:
                """;
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("ci.zip")))) {
            for (String name : List.of("One", "Two", "\033[2J")) {
                zip.putNextEntry(new ZipEntry(name + ".log"));
                zip.write((name.length() == 3 ? shard.replace("OWN", name) : "notes").getBytes(UTF_8));
            }
        }

        Launcher.Result first = clpulse.run("ingest", "--device", "A1", "--fail-on", "regression", "ci.zip");
        byte[] whole = Files.readAllBytes(folder.resolve("ci.zip"));
        Files.write(folder.resolve("ci.zip"), Arrays.copyOf(whole, whole.length - 30));
        Launcher.Result cut = clpulse.run("ingest", "--device", "A1", "--fail-on", "regression", "ci.zip");

        assertThat(first.status()).as(first.err()).isEqualTo(1);
        assertThat(first.err()).contains("Passed over ci.zip!/\\u001b[2J.log: its format is none");
        assertThat(first.out()).doesNotContain("missing", "has failed like this");
        assertThat(cut.status()).as(cut.err()).isEqualTo(2);
        assertThat(cut.err()).contains("ci.zip!/One.log adds nothing", "ci.zip!/Two.log adds nothing", "cut short");
        assertThat(cut.out()).contains("1 input could not be read");
        assertThat(clpulse.sql("SELECT job, count(*) AS runs FROM runs GROUP BY job"))
                .singleElement()
                .satisfies(row -> assertThat(row.toString()).contains("job=ci.zip@", "runs=2"));
    }

    @Test
    void unknownFormatIsWrongUsage() {
        Launcher.Result result = Launcher.in(folder).run("ingest", "--from", "tap", "a.log");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("unknown format 'tap'; use one of gtest,");
    }
}
