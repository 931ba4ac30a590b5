package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.clpulse.ingest.text.RawLog;
import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.problem.InputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlainProgramTest {
    @ParameterizedTest
    @CsvSource({"exit 0, pass", "exit 3, fail", "exit 77, skip", "kill -SEGV $$, crash"})
    void theExitStatusGivesTheOneVerdict(String script, String status) throws InterruptedException {
        assertThat(new Exec().untraced().run("sh", "-c", script).verdicts()).containsExactly("sh#1 " + status);
    }

    @Test
    void bothStreamsArePassedThroughAndKeptInOrder() throws Exception {
        Exec.Run run = new Exec().untraced().run("sh", "-c", "echo one; echo two >/dev/stderr; printf three; exit 1");

        assertThat(run.output()).isEqualTo("one\ntwo\nthree");
        assertThat(new String(storedLog(run.sink()), UTF_8)).isEqualTo(run.output());
        assertThat(run.verdict("sh").getOutput()).isEqualTo(run.output());
    }

    @Test
    void megabytesOfBinaryOutputStillGiveAVerdict() throws Exception {
        Exec.Run run = new Exec().untraced().run("head", "-c", "20000000", "/dev/zero");

        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
        assertThat(storedLog(run.sink()).length).isEqualTo(20_000_000);
    }

    @Test
    void aLogPastItsLimitKeepsItsStartAndItsEnd() throws IOException {
        CollectingSink sink = new CollectingSink();
        RawLog log = new RawLog(sink, 100_000, 0);
        byte[] noise = new byte[50_000];
        Random random = new Random(1);
        log.append("start".getBytes(UTF_8), 5);
        for (int count = 0; count < 40; count++) {
            random.nextBytes(noise);
            log.append(noise, noise.length);
        }
        log.append("end".getBytes(UTF_8), 3);
        log.finish();

        assertThat(storedLog(sink).length).isLessThan(500_000);
        assertThat(new String(storedLog(sink), UTF_8))
                .startsWith("start")
                .contains("left out")
                .endsWith("end");
        assertThat(sink.all(Notice.class)).hasSize(1);
    }

    @Test
    void aTimeoutEndsEvenOrphansInASessionOfTheirOwn() throws InterruptedException {
        Exec.Run run = new Exec()
                .untraced()
                .timeout(Duration.ofSeconds(1))
                .run("sh", "-c", "(setsid sleep 600 & echo $!); env -i sleep 600 & echo $!; while :; do sleep 1; done");

        assertThat(run.verdicts()).containsExactly("sh#1 timeout");
        assertThat(run.output().lines()).hasSize(2).allSatisfy(pid -> await().until(() -> hasEnded(pid)));
    }

    @Test
    void aRetryRunsTheWholeProgramAgain(@TempDir Path folder) throws InterruptedException {
        String failsOnce = "test -d \"$0\" || { mkdir \"$0\"; exit 1; }";

        Exec.Run run = new Exec()
                .untraced()
                .retry(5)
                .run("sh", "-c", failsOnce, folder.resolve("ran").toString());

        assertThat(run.verdicts()).containsExactly("sh#1 fail", "sh#2 pass retry");
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void theSuiteIsTheProgramAndNotWhatStartsIt(@TempDir Path folder) throws IOException {
        String script = Files.writeString(folder.resolve("it's.sh"), "").toString();

        assertThat(Program.of(List.of("env", "A=1", "nice", "-n", "5", "ls", "cat"))
                        .defaults()
                        .getSuite())
                .isEqualTo("ls");
        assertThat(Program.of(List.of("sh", script)).defaults().getSuite()).isEqualTo("it's.sh");
        assertThat(Program.of(List.of("sh", script)).defaults().getSource()).endsWith("/it'\\''s.sh'");
    }

    @Test
    void aCommandThatCannotStartIsRefusedWithTheReason(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("tests"), "").toString();

        assertThatThrownBy(() -> Program.of(List.of(file)))
                .isInstanceOf(InputException.class)
                .hasMessageEndingWith("it is not executable; use chmod +x.");
        assertThatThrownBy(() -> Program.of(List.of("pom.xml")))
                .hasMessage("cannot run 'pom.xml': it is not on PATH; write ./pom.xml.");
    }

    /** A container's first process may never reap an orphan, which stays as a zombie with no command. */
    private static boolean hasEnded(String pid) {
        return ProcessHandle.of(Long.parseLong(pid))
                .flatMap(process -> process.info().command())
                .isEmpty();
    }

    private static byte[] storedLog(CollectingSink sink) throws IOException {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        sink.all(LogChunk.class)
                .forEach(chunk -> members.writeBytes(chunk.getGzip().array()));
        return new GZIPInputStream(new ByteArrayInputStream(members.toByteArray())).readAllBytes();
    }
}
