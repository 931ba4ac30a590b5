package io.clpulse.executor.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.executor.wrap.Exec;
import io.clpulse.executor.wrap.Samples;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However a program starts, ends or is built, tracing neither harms it nor misreports it. */
class UndisturbedIT {
    @Test
    void aLoaderThatIsClosedAndOpenedAgainLosesNoLaunch() throws InterruptedException {
        assertEnded(new Exec().run(Samples.reload()), "1", "2", "3");
    }

    @Test
    void aLoaderThatEndsTheLayerCanUnloadItsDriverAndStartAgain() throws InterruptedException {
        assertEnded(new Exec().run(Samples.reload(), "deinit"), "1", "2", "3");
    }

    @Test
    void aLaunchInAnExitHandlerIsSeenToEnd() throws InterruptedException {
        assertEnded(new Exec().run(Samples.layer(), "late"), "9", "2");
    }

    @ParameterizedTest
    @CsvSource({"thread, threads, 8000", "address, tidy, 1"})
    void aSanitizerFindsNothing(String sanitizer, String way, int launches) throws InterruptedException {
        // Fills PoCL's cache, because its compiler leaks.
        new Exec().untraced().run(Samples.layer(), way);

        Exec.Run run = new Exec().run(Samples.layer(sanitizer), way);

        assertThat(run.output()).doesNotContain("Sanitizer");
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
        assertThat(run.launches()).hasSize(launches);
    }

    @ParameterizedTest
    @CsvSource({
        "lines, kill, row 17|of puts|of cout|",
        "unsynced, _exit, of cout 17|",
        "unfinished, segv, row 17...",
        "hang, kill, row 17..."
    })
    void lastWordsSurvive(String way, String end, String words) throws InterruptedException {
        assertThat(new Exec().run(Samples.ending(), way, end).output()).isEqualTo("start\n" + words.replace('|', '\n'));
    }

    @Test
    void pythonsLastWordsSurviveEvenUntraced() throws InterruptedException {
        Exec.Run run = new Exec().untraced().run("/usr/bin/python3", "-c", "import os; print('row 17'); os._exit(3)");

        assertThat(run.output()).isEqualTo("row 17\n");
    }

    @ParameterizedTest
    @CsvSource({
        "wait, kill, SIGKILL, out-of-order",
        "read, kill, SIGKILL, in-order",
        "poll, kill, SIGKILL, out-of-order",
        "callback, kill, SIGKILL, in-order",
        "callback, abort, SIGABRT, out-of-order",
        "unseen, abort, SIGABRT, in-order",
        "unseen, segv, SIGSEGV, in-order"
    })
    void onlyUnfinishedKernelsAreInFlight(String way, String end, String signal, String order)
            throws InterruptedException {
        Exec.Run run = new Exec().run(Samples.ending(), way, end, order);

        assertThat(run.launches())
                .filteredOn(launch -> launch.getKernel() != null)
                .hasSize(42)
                .extracting(Launch::getKernel, Launch::getInFlight)
                .containsOnly(tuple("fill", false), tuple("spin", true));
        assertThat(run.verdict("ending_sample").getMessage())
                .isEqualTo("the program was ended by " + signal + "; in flight: kernel spin");
    }

    private static void assertEnded(Exec.Run run, String... sizes) {
        assertThat(run.outcome()).as(run.output()).isEqualTo(Outcome.PASSED);
        assertThat(run.launches())
                .allMatch(launch -> launch.getEndNs() != null)
                .extracting(Launch::getGlobalSize)
                .containsExactly(sizes);
    }
}
