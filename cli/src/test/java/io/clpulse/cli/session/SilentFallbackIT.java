package io.clpulse.cli.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.cli.Launcher;
import io.clpulse.cli.Launcher.Result;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.WebRole;
import io.clpulse.server.web.WebSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real program that computes on the CPU when it must, and whose kernel is confidential, beside a server. */
@Tag("long")
class SilentFallbackIT {
    @TempDir
    static Path folder;

    private static Launcher atServer;
    private static Launcher remote;
    private static Pipeline server;
    private static WebRole web;
    private static Path program;

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        program = folder.resolve("doubles");
        try (InputStream source = SilentFallbackIT.class.getResourceAsStream("doubles.c")) {
            Files.copy(source, folder.resolve("doubles.c"));
        }
        assertThat(new ProcessBuilder("cc", "-Werror", program + ".c", "-o", program.toString(), "-lOpenCL")
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
        atServer = Launcher.in(folder);
        server = TestPipeline.start(atServer.data());
        web = WebRole.start(server, WebSettings.loopback(0));
        remote = atServer.with("CLPULSE_DATA", folder.resolve("remote").toString())
                .with("CLPULSE_SERVER", web.url().toString());
    }

    @AfterAll
    static void stop() {
        web.close();
        server.close();
    }

    @Test
    void aKernelThatStopsBuildingFailsTheGateThoughItsTestPasses() throws IOException {
        Launcher gated = remote.with("CLPULSE_FAIL_ON", "regression,fallback").with("CLPULSE_SUITE", "gated");
        for (int position = 1; position <= 3; position++) {
            Result good = gated.run("exec", "--position", position, "--", program);
            assertThat(good.status()).as(good.err()).isZero();
            assertThat(good.out()).contains("not checked for fallbacks", "3 earlier traced builds");
        }

        Result bad = gated.with("DOUBLES_TAIL", "no_such_function()")
                .run("exec", "--position", 4, "--junit", "r.xml", "--summary", "r.md", "--", program);
        String line = "doubles passes without kernel twice: clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE";
        assertThat(bad.status()).as(bad.out() + bad.err()).isOne();
        assertThat(bad.out()).containsSubsequence("Failed builds", line, "PASSED", "Gate failed: 1 fallback.");
        assertThat(folder.resolve("r.xml")).content().contains(line, "errors=\"1\"");
        assertThat(folder.resolve("r.md")).content().contains("Gate failed: 1 fallback", "without kernel twice");
        assertThat(atServer.sql("SELECT kind, state, test, kernel FROM alerts WHERE suite = 'gated'"))
                .containsExactly(Map.of("kind", "fallback", "state", "open", "test", "doubles", "kernel", "twice"));

        Result noDriver = gated.with(
                        "OCL_ICD_VENDORS",
                        Files.createDirectory(folder.resolve("none")).toString())
                .run("exec", "--position", 5, "--", program);
        assertThat(noDriver.status()).as(noDriver.out() + noDriver.err()).isOne();
        assertThat(noDriver.out()).containsSubsequence("The run passes without the device", "PASSED", "Gate failed");
    }

    @Test
    void aSourceReachesAnotherMachineOnlyWithSendEvidence() throws IOException {
        Launcher recording = atServer.with("CLPULSE_SUITE", "secret");
        assertThat(recording
                        .with("DOUBLES_TAIL", "/* trade secret */")
                        .run("exec", "--out", "run.avro", "--", program)
                        .status())
                .isZero();

        assertThat(remote.run("ingest", "--position", 1, "run.avro").status()).isZero();
        assertThat(textsAtServer()).noneMatch(text -> text.contains("trade secret"));
        assertThat(atServer.sql("""
                        SELECT count(*) = max(seq) + 1 AS whole, count(*) FILTER (kind = 'evidence_chunk') > 0 AS told
                        FROM events SEMI JOIN (FROM runs WHERE suite = 'secret') USING (run_id)""")).containsExactly(Map.of("whole", true, "told", true));

        assertThat(remote.run("ingest", "--send-evidence", "--position", 2, "run.avro")
                        .status())
                .isZero();
        assertThat(textsAtServer()).anyMatch(text -> text.contains("trade secret"));
    }

    /** Each piece of evidence that the server's archive holds. */
    private static List<String> textsAtServer() throws IOException {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> files = Files.walk(atServer.data().resolve("archive/_evidence"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                texts.add(Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        } catch (NoSuchFileException e) {
            return List.of();
        }
        return texts;
    }
}
