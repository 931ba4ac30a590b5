package io.clpulse.executor.wrap;

import io.clpulse.executor.schedule.Job;
import io.clpulse.ingest.read.Format;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gets a program's tests executed, in as many processes as its crashes make necessary. Several jobs may
 * {@link #work} at once; all else is for one at a time.
 */
final class ProgramDriver {
    /** After this many processes in a row that ran nothing, the fault is in no one fixture. */
    private static final int MAX_FRUITLESS = 3;

    private final Program program;
    private final ProcessSlots slots;
    private final ProcessMerger merger;
    private final Predicate<String> skipped;
    private final Starter starter;
    private final Invocation whole;
    private Optional<Format> format = Optional.empty();
    private @Nullable Suite suite;
    private boolean listed;
    private int unfinishedRounds;

    /** Runs one process, and gives its results to the run. */
    interface Starter {
        Attempt.Result start(Job job, Invocation invocation, Set<String> retried)
                throws IOException, InterruptedException;
    }

    ProgramDriver(
            Program program, ProcessSlots slots, ProcessMerger merger, Predicate<String> skipped, Starter starter) {
        this.program = program;
        this.slots = slots;
        this.merger = merger;
        this.skipped = skipped;
        this.starter = starter;
        this.whole = new Invocation(program.command());
    }

    /** The user's own command. */
    Invocation whole() {
        return whole;
    }

    Optional<Format> format() {
        return format;
    }

    Optional<Suite> suite() {
        return Optional.ofNullable(suite);
    }

    /** False while a round stopped short, and no later process of the whole program made up for it. */
    boolean isComplete() {
        return unfinishedRounds == 0;
    }

    /** Runs the user's command, and then the tests that it did not reach. Returns what the first process did. */
    Attempt.Result runWhole(Job job, Set<String> retried) throws IOException, InterruptedException {
        Attempt.Result result = starter.start(job, whole, retried);
        format = format.or(result::format);
        boolean resumable =
                !result.complete() && (result.died() || !result.executions().isEmpty());
        if (resumable && !slots.isCancelled()) {
            listByOutput(job);
        }
        if (resumable && suite != null && holdsAny(suite, result.executions().keySet())) {
            OwedExecutions backlog = new OwedExecutions(
                    suite.tests().stream().filter(skipped.negate()).toList(), suite.times());
            backlog.settle(result.executions());
            work(job, suite, backlog, retried, result.diedOutsideTests());
        } else if (!result.complete()) {
            unfinishedRounds++;
            if (resumable && !slots.isCancelled()) {
                merger.notice(
                        Severity.WARNING,
                        "any remaining tests did not run: resuming needs pytest, a GoogleTest"
                                + " or CTS program, or a script that passes its arguments to one");
            }
        }
        return result;
    }

    /** Gives the skipped ones their verdicts, and returns the others. */
    List<String> leaveOutSkipped(List<String> tests) {
        tests.stream().filter(skipped).forEach(test -> merger.leaveOut(test, Status.SKIP, null));
        return tests.stream().filter(skipped.negate()).toList();
    }

    /** Whether these tests can run without the others. */
    boolean selects(Job job, Collection<String> tests) throws IOException, InterruptedException {
        listByOutput(job);
        return suite != null && Set.copyOf(suite.tests()).containsAll(tests);
    }

    /** Without a suite to select them from, the tests run with all the others. */
    void again(Job job, Collection<String> tests, Set<String> retried) throws IOException, InterruptedException {
        if (selects(job, tests) && suite != null) {
            work(job, suite, new OwedExecutions(tests, 1), retried, false);
        } else if (starter.start(job, whole, retried).complete()) {
            makeUpForARound();
        }
    }

    void makeUpForARound() {
        unfinishedRounds = Math.max(0, unfinishedRounds - 1);
    }

    void work(Job job, Suite known, OwedExecutions backlog, Set<String> retried, boolean suspectFixture)
            throws IOException, InterruptedException {
        boolean oneFixture = suspectFixture;
        int fruitless = 0;
        while (!backlog.isEmpty() && !slots.isCancelled()) {
            OwedExecutions.Batch batch = backlog.next(oneFixture);
            Attempt.Result result = starter.start(job, known.selector().select(batch.tests(), batch.times()), retried);
            boolean progressed = backlog.settle(result.executions());
            if (progressed) {
                fruitless = 0;
            } else if (oneFixture && !slots.isCancelled()) {
                giveUp(backlog, ++fruitless < MAX_FRUITLESS ? batch.tests() : backlog.tests());
            }
            oneFixture = !progressed || result.diedOutsideTests();
        }
    }

    /** Asks the program for its tests, unless it has been asked. */
    void list(Job job, Optional<Harness> harness) throws IOException, InterruptedException {
        if (!listed && harness.isPresent() && harness.get().canSelect()) {
            listed = true;
            suite = Listing.ask(harness.get(), slots.of(job).supervisor()).orElse(null);
        }
    }

    private void giveUp(OwedExecutions backlog, List<String> tests) {
        tests.forEach(test -> merger.leaveOut(test, Status.NOT_RUN, "the program ends before it reaches this test"));
        backlog.drop(tests);
    }

    private void listByOutput(Job job) throws IOException, InterruptedException {
        list(job, format.flatMap(shown -> Harness.of(shown, program)));
    }

    /** A listing that has none of the tests which ran is no listing of them. */
    private static boolean holdsAny(Suite known, Set<String> ran) {
        return ran.isEmpty() || known.tests().stream().anyMatch(ran::contains);
    }
}
