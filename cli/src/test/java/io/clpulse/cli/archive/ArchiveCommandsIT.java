package io.clpulse.cli.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.cli.Launcher;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.storage.Archive;
import io.clpulse.storage.PartitionWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class ArchiveCommandsIT {
    private static final Instant NOW = Instant.now();

    private Launcher clpulse;

    @BeforeEach
    void fill(@TempDir Path folder) {
        clpulse = Launcher.in(folder);
        Archive archive = Archive.open(clpulse.data().resolve("archive"));
        Codec<Event> events = Codec.events();
        store(
                archive.writer(Topic.EVENTS, "topic", 0),
                events.encode(new Event("run-1", 0L, NOW.minus(Duration.ofDays(40)), launch("old"))),
                events.encode(new Event("run-2", 0L, NOW, launch("new"))),
                events.encode(new Event("run-2", 1L, NOW, Payloads.verdict("=größe()", null, 1, Status.FAIL))));
        store(
                archive.writer(Topic.SUMMARIES, "topic", 0),
                summary("run-1", Outcome.PASSED, Map.of("pass", 2L, "warn", 1L), "on"),
                summary("run-2", Outcome.FAILED, Map.of("fail", 1L, "not_run", 4L), "no layer support"));
    }

    @Test
    void runsListsTheNewestFirstAndTellsUntracedFromIdle() {
        assertThat(clpulse.ask("runs", "--format", "json").rows())
                .map(run -> "%s %s %s %s %s"
                        .formatted(
                                run.get("run_id"),
                                run.get("good"),
                                run.get("bad"),
                                run.get("unfinished"),
                                run.get("launches")))
                .containsExactly("run-2 0 1 4 null", "run-1 3 0 0 0");
        assertThat(clpulse.ask("runs", "--outcome", "passed").out())
                .contains("run-1")
                .doesNotContain("run-2", "revision");
    }

    @Test
    void aQueryFileWithAByteOrderMarkAndCrLfIsRead() throws IOException {
        try (Launcher.Running sql = clpulse.start("sql", "-", "--format", "csv")) {
            try (OutputStream in = sql.process().getOutputStream()) {
                in.write("\uFEFF-- größe\r\nSELECT test\r\nFROM verdicts;\r\n".getBytes(UTF_8));
            }

            assertThat(sql.finish().out()).isEqualTo("test\n'=größe()\n");
        }
    }

    @Test
    void aFailedExportExitsWithTwoAndLeavesTheOldFile() throws IOException {
        Path file = Files.writeString(clpulse.folder().resolve("out.csv"), "old");

        Launcher.Result result = clpulse.run("export", "--sql", "SELECT kernel::INT FROM launches", "--out", file);

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).hasLineCount(1).contains("Could not convert string");
        assertThat(file).hasContent("old");
        assertThat(clpulse.folder()).isDirectoryNotContaining("glob:**/.clpulse-*");
    }

    @Test
    void anExportedParquetFileReadsBack() {
        clpulse.run("export", "--sql", "SELECT test FROM verdicts; -- all", "--out", "it's.parquet");

        assertThat(clpulse.sql("FROM '%s/it''s.parquet'".formatted(clpulse.folder())))
                .containsExactly(Map.of("test", "=größe()"));
    }

    @Test
    void theLatestRunIsExportedAsATrace() throws IOException {
        assertThat(new ObjectMapper().readTree(clpulse.run("export").out()).findValuesAsText("name"))
                .contains("new", "=größe()")
                .doesNotContain("old");
    }

    @Test
    void pruneDeletesWhatADryRunForesaw() {
        List<Map<String, Object>> foreseen = clpulse.run(
                        "prune", "--older-than", "30d", "--dry-run", "--format", "json")
                .rows();

        assertThat(clpulse.run("prune", "--older-than", "30d", "--format", "json")
                        .rows())
                .hasSize(1)
                .isEqualTo(foreseen);
        assertThat(clpulse.sql("SELECT kernel FROM launches")).containsExactly(Map.of("kernel", "new"));
    }

    @Test
    void verifyPassesABackupAndNamesAStrayFileInIt() throws IOException {
        assertThat(clpulse.run("backup", "copy").status()).isZero();
        assertThat(clpulse.run("verify", "--archive", "copy").status()).isZero();
        Files.writeString(clpulse.folder().resolve("copy/verdicts/mine.parquet"), "");

        Launcher.Result result = clpulse.run("verify", "--archive", "copy", "--format", "json");

        assertThat(result.status()).isOne();
        assertThat(new ObjectMapper().readTree(result.out()).findValuesAsText("path"))
                .containsExactly("verdicts/mine.parquet");
    }

    @Test
    void pruneDoesNotGuessAUnit() {
        Launcher.Result result = clpulse.run("prune", "--older-than", "3m");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("takes days such as 90d");
    }

    private static Launch launch(String kernel) {
        Launch launch = Payloads.launch("test", null, 1, Payloads.KERNEL_COMMAND);
        launch.setKernel(kernel);
        launch.setReportedNs(1000L);
        return launch;
    }

    private static byte[] summary(String runId, Outcome outcome, Map<String, Long> counts, String trace) {
        RunInfo info = new RunInfo();
        info.setProperties(Map.of("trace", trace));
        RunSummary run = new RunSummary(info, outcome, null, 1L, NOW, counts, Map.of(), 0L, 0L, 0L, List.of(), null);
        return Codec.summaries().encode(new Summary(runId, 3L, 0, 1, NOW, run));
    }

    private static void store(PartitionWriter writer, byte[]... values) {
        try (writer) {
            for (byte[] value : values) {
                writer.append(writer.nextOffset(), value);
            }
            writer.commit();
        }
    }
}
