package io.clpulse.cli.execute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.cli.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class ResumeIT {
    @TempDir
    Path folder;

    @Test
    void aSuiteThatWasKilledRunsOnlyWhatIsLeftAndCanPass() throws IOException {
        write("true");
        stop("KILL", "--out", "a.avro", "--revision", "r1");
        Files.createFile(folder.resolve("go"));

        Launcher.Result other = run("--resume", "--out", "b.avro", "--revision", "r2");
        Launcher.Result resumed = run("--resume", "--out", "b.avro", "--revision", "r1");
        Launcher.Result again = run("--resume", "--out", "c.avro", "--revision", "r1");

        assertThat(other.status()).isEqualTo(2);
        assertThat(other.err()).contains("--revision was 'r1', and is now 'r2'");
        assertThat(resumed.status()).as(resumed.err()).isZero();
        assertThat(started()).containsExactly("first", "waits", "waits", "last");
        assertThat(Recorded.in(folder.resolve("b.avro")).statuses())
                .isEqualTo(Map.of("first", "pass", "waits", "pass", "last", "pass"));
        assertThat(again.status()).isEqualTo(2);
        assertThat(again.err()).contains("nothing to resume");
    }

    @Test
    void aFailureBeforeTheInterruptionIsNotExcusedByItsOwnEarlierRun() throws IOException {
        Files.writeString(folder.resolve("printed"), """
                [==========] Running 2 tests from 1 test suite.
                [ RUN      ] A.good
                [       OK ] A.good (0 ms)
                [ RUN      ] A.bad
                [  FAILED  ] A.bad (0 ms)
                [==========] 2 tests from 1 test suite ran. (0 ms total)
                [  PASSED  ] 1 test.
                [  FAILED  ] 1 test, listed below:
                [  FAILED  ] A.bad
                """);
        write("cat printed && false");
        assertThat(stop("INT", "--fail-on", "regression").err()).contains("--resume");
        Files.createFile(folder.resolve("go"));

        Launcher.Result resumed = run("--resume", "--fail-on", "regression");

        assertThat(resumed.status()).as(resumed.err()).isEqualTo(1);
        assertThat(resumed.out()).contains("first@A.bad", "Gate failed: 1 regression");
        assertThat(started()).containsOnlyOnce("first");
    }

    @Test
    void aTestThatWasRunningAtTwoDeathsIsGivenUpAndKeepsTheRunFromPassing() throws IOException {
        write("true");
        stop("KILL", "--out", "run.avro");
        stop("KILL", "--out", "run.avro", "--resume");

        Launcher.Result resumed = run("--out", "run.avro", "--resume");

        assertThat(resumed.status()).as(resumed.err()).isEqualTo(1);
        assertThat(Recorded.in(folder.resolve("run.avro")).statuses())
                .isEqualTo(Map.of("first", "pass", "waits", "incomplete", "last", "pass"));
    }

    private void write(String first) throws IOException {
        Files.writeString(folder.resolve("started"), "");
        Files.writeString(folder.resolve("suite.yaml"), """
                entries:
                - name: first
                  command: echo first >> started && %s
                - name: waits
                  command: echo waits >> started && test -e go || exec sleep 600
                - name: last
                  command: echo last >> started
                """.formatted(first));
    }

    /** Sends the signal once the entry that waits has started. */
    private Launcher.Result stop(String signal, String... options) throws IOException {
        int before = started().size();
        try (Launcher.Running running = start(options)) {
            await().atMost(Launcher.PATIENCE)
                    .until(() -> started().stream().skip(before).anyMatch("waits"::equals));
            List<ProcessHandle> programs = running.process().descendants().toList();
            running.signal(signal);
            Launcher.Result result = running.finish();
            programs.forEach(ProcessHandle::destroyForcibly);
            return result;
        }
    }

    private Launcher.Result run(String... options) {
        try (Launcher.Running running = start(options)) {
            return running.finish();
        }
    }

    private Launcher.Running start(String... options) {
        return Launcher.in(folder)
                .start(Stream.concat(Stream.of("suite", "suite.yaml"), Stream.of(options))
                        .toArray());
    }

    private List<String> started() throws IOException {
        return Files.readAllLines(folder.resolve("started"));
    }
}
