package io.clpulse.executor.wrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OtherHarnessesIT {
    @Test
    void piglitsNineSubtestsHaveOneTimedKernelLaunchEach() throws Exception {
        Exec.Run run =
                new Exec().run(piglit("bin/cl-program-tester"), piglit("tests/cl/program/execute/get-global-id.cl"));

        List<String> subtests = run.sink().all(Verdict.class).stream()
                .map(Verdict::getSubtest)
                .filter(subtest -> subtest != null)
                .toList();
        assertThat(subtests).hasSize(9);
        assertThat(run.launches())
                .filteredOn(launch -> launch.getKernel() != null)
                .allMatch(
                        launch -> launch.getEndNs() != null && launch.getTest().equals("program@execute@get-global-id"))
                .extracting(Launch::getSubtest)
                .isEqualTo(subtests);
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aPiglitCrashLandsOnItsSubtestWhoseNameWasStillInTheProgramsBuffer(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("stray.cl"), """
                /*!
                [config]
                kernel_name: store
                [test]
                name: near
                arg_out: 0 buffer int[1] 1
                arg_in: 1 long 0
                [test]
                name: far
                arg_out: 0 buffer int[1] 1
                arg_in: 1 long 17592186044416
                !*/
                kernel void store(global int *out, long at) { out[at] = 1; }
                """);

        Exec.Run run = new Exec().run(piglit("bin/cl-program-tester"), file.toString());

        assertThat(run.sink().all(Verdict.class))
                .extracting(Verdict::getTest, Verdict::getSubtest, Verdict::getStatus)
                .containsExactly(
                        tuple("stray", "near", Status.PASS),
                        tuple("stray", "far", Status.CRASH),
                        tuple("stray", null, Status.CRASH));
        assertThat(run.launches())
                .filteredOn(launch -> launch.getInFlight() && launch.getKernel() != null)
                .extracting(Launch::getSubtest)
                .containsExactly("far");
        assertThat(run.ending()).isEqualTo(Ending.COMPLETED);
    }

    @Test
    void wordsOfADeathAreHeldAgainstTheRealStatusAndCountOnce(@TempDir Path folder) throws Exception {
        String log = Files.writeString(folder.resolve("log"), """
                PIGLIT: {"result": "pass" }
                free(): invalid pointer
                """).toString();
        String death = "a program died outside any test: free(): invalid pointer";

        Exec.Run healthy = new Exec().run("cat", log);
        assertThat(healthy.notices()).contains(death);
        assertThat(healthy.outcome()).isEqualTo(Outcome.PASSED);
        assertThat(failures(new Exec().run("sh", "-c", "cat $0; exit 134", log)))
                .hasSize(1);
        assertThat(failures(new Exec().run("sh", "-c", "cat $0; exit 1", log))).containsExactly(death);
        assertThat(failures(new Exec().run("sh", "-c", "cat $0; true", log))).containsExactly(death);
        assertThat(failures(new Exec().run("sh", "-c", "cat $0; kill -ABRT $$", log)))
                .containsExactly("the program was ended by SIGABRT outside any test");
    }

    private static List<String> failures(Exec.Run run) {
        return run.sink().all(Notice.class).stream()
                .filter(notice -> notice.getSeverity() == Severity.FAILURE)
                .map(Notice::getMessage)
                .toList();
    }

    @Test
    void aCtsProgramResumesAndRetriesWithinItsSelection() throws InterruptedException {
        Exec.Run run = new Exec().retry(1).run(Samples.cts(), "copy_*", "cpu");

        assertThat(run.verdicts())
                .containsExactly(
                        "copy_first#1 pass",
                        "copy_crashes#1 crash",
                        "copy_fails#1 fail",
                        "copy_last#1 pass",
                        "copy_crashes#2 crash retry",
                        "copy_fails#2 fail retry");
        assertThat(run.launches())
                .extracting(launch -> launch.getTest() + " " + launch.getKernel())
                .containsExactly(
                        "copy_first fill",
                        "copy_crashes stray",
                        "copy_fails fill",
                        "copy_last fill",
                        "copy_crashes stray",
                        "copy_fails fill");
        assertThat(run.notices()).isEmpty();
    }

    @Test
    void aCtsWordSelectsOnlyIfItNamesATest() throws InterruptedException {
        RunInfo unbroken = new Exec()
                .run(Samples.cts(), "other", "use_pitches", "cpu")
                .sink()
                .info();
        RunInfo crashed = new Exec()
                .run(Samples.cts(), "copy_crashes", "other", "cpu")
                .sink()
                .info();

        assertThat(unbroken.getSelection()).isEqualTo("other");
        assertThat(unbroken.getArguments()).isEqualTo("use_pitches");
        assertThat(crashed.getSelection()).isEqualTo("copy_crashes other");
        assertThat(crashed.getArguments()).isEmpty();
    }

    @Test
    void withoutTheLayerTheLaunchesInTheTextAreKept() throws InterruptedException {
        Exec.Run run = new Exec().untraced().run(Samples.cts(), "other", "cpu");

        assertThat(run.launches()).extracting(Launch::getTest, Launch::getEndNs).containsExactly(tuple("other", 4L));
    }

    static String piglit(String file) throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("/usr/lib"))) {
            return folders.map(folder -> folder.resolve("piglit").resolve(file))
                    .filter(Files::exists)
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("install piglit"))
                    .toString();
        }
    }
}
