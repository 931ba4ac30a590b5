package io.clpulse.executor.wrap;

import io.clpulse.executor.rerun.RerunQueue;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.read.Format;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which process comes next: the user's command, the tests that it did not reach, a retry or a rerun. */
final class Schedule {
    /** After this many processes in a row that ran nothing, the fault is in no one fixture. */
    private static final int MAX_FRUITLESS = 3;

    private final ExecContext context;
    private final Invocation whole;
    private final Set<String> everFailed = new HashSet<>();
    private final Set<String> passedInTurn = new HashSet<>();
    private Optional<Format> format = Optional.empty();
    private @Nullable Suite suite;
    private boolean listed;
    private boolean identified;
    private boolean passComplete;

    Schedule(ExecContext context) {
        this.context = context;
        this.whole = new Invocation(context.program().command());
    }

    Ending run() throws IOException, InterruptedException {
        if (context.settings().expectations().hasSkips()) {
            list(Harness.of(context.program()));
        }
        Suite narrowed = suite != null && suite.tests().stream().anyMatch(this::isSkipped) ? suite : null;
        if (narrowed != null) {
            context.merger().plan(narrowed);
            identify(Harness.of(context.program()), Set.of());
        }
        int unfinishedPasses = 0;
        for (int pass = 0; pass < context.settings().repeat() && !isCancelled(); pass++) {
            passComplete = true;
            Set<String> failed = narrowed == null ? runWhole() : runWithoutSkipped(narrowed);
            for (int retry = 0; retry < context.settings().retries() && !failed.isEmpty() && !isCancelled(); retry++) {
                failed = retry(failed);
            }
            unfinishedPasses += passComplete ? 0 : 1;
        }
        if (!isCancelled()) {
            unfinishedPasses -= rerun(context.settings().reruns().start(everFailed));
        }
        if (isCancelled()) {
            return Ending.INTERRUPTED;
        }
        return unfinishedPasses <= 0 ? Ending.COMPLETED : Ending.TRUNCATED;
    }

    /** Like every step, returns the tests that failed. */
    private Set<String> runWhole() throws IOException, InterruptedException {
        Attempt.Result result = attempt(whole, Set.of());
        format = format.or(result::format);
        Set<String> failed = new LinkedHashSet<>(result.failed());
        boolean resumable =
                !result.complete() && (result.died() || !result.executions().isEmpty());
        if ((resumable || (context.settings().retries() > 0 && !failed.isEmpty())) && !isCancelled()) {
            listByOutput();
        }
        if (!identified) {
            identify(harnessOfFirst(result), result.executions().keySet());
        }
        if (resumable && suite != null && holdsAny(suite, result.executions().keySet())) {
            OwedExecutions backlog = new OwedExecutions(withoutSkipped(suite), suite.times());
            backlog.settle(result.executions());
            failed.addAll(work(suite, backlog, Set.of(), result.diedOutsideTests()));
        } else if (!result.complete()) {
            passComplete = false;
            if (resumable && !isCancelled()) {
                context.merger()
                        .notice(
                                Severity.WARNING,
                                "any remaining tests did not run: resuming needs a GoogleTest"
                                        + " or CTS program, or a script that passes its arguments to one");
            }
        }
        return failed;
    }

    /** A program that dies before it prints anything is known by its file, so that its run is filed with its others. */
    private Optional<Harness> harnessOfFirst(Attempt.Result result) throws IOException, InterruptedException {
        if (format.isEmpty()) {
            return Harness.of(context.program());
        }
        Optional<Harness> harness = Harness.of(format.get(), context.program());
        if (format.get() == Format.CTS
                && result.executions().isEmpty()
                && !context.program().arguments().isEmpty()
                && !isCancelled()) {
            list(harness);
        }
        return harness;
    }

    private void identify(Optional<Harness> harness, Set<String> ran) {
        identified = true;
        Set<String> tests = new HashSet<>(ran);
        tests.addAll(suite == null ? List.of() : suite.tests());
        context.merger()
                .identify(harness.map(known -> known.command(tests::contains))
                        .orElseGet(() -> context.program()
                                .parse(format.map(Schedule::styleOf).orElse(OptionStyle.COMMON), tests::contains)));
    }

    private static OptionStyle styleOf(Format shown) {
        return switch (shown) {
            case ACL -> OptionStyle.ACL;
            case CTEST -> OptionStyle.CTEST;
            case PIGLIT -> OptionStyle.PIGLIT_TEST;
            default -> OptionStyle.COMMON;
        };
    }

    private Set<String> runWithoutSkipped(Suite known) throws IOException, InterruptedException {
        known.tests().stream()
                .filter(this::isSkipped)
                .forEach(test -> context.merger().leaveOut(test, Status.SKIP, null));
        return work(known, new OwedExecutions(withoutSkipped(known), known.times()), Set.of(), false);
    }

    private Set<String> retry(Set<String> failed) throws IOException, InterruptedException {
        return again(failed, failed, selecting(failed));
    }

    /** Returns how often the whole program reached its end, which makes up for as many passes that did not. */
    private int rerun(RerunQueue queue) throws IOException, InterruptedException {
        if (!queue.tests().isEmpty()) {
            listByOutput();
        }
        Suite known = selecting(queue.tests());
        int completed = 0;
        while (!isCancelled()) {
            Optional<RerunQueue.Turn> turn = queue.next(known == null);
            if (turn.isEmpty()) {
                queue.shortfall().forEach(context.merger()::emit);
                break;
            }
            passedInTurn.clear();
            passComplete = false;
            Set<String> failed = again(turn.get().tests(), turn.get().retried(), known);
            queue.settle(turn.get(), passedInTurn, failed);
            completed += passComplete ? 1 : 0;
        }
        return completed;
    }

    /** Without a suite to select them from, the tests run with all the others. */
    private Set<String> again(Collection<String> tests, Set<String> retried, @Nullable Suite known)
            throws IOException, InterruptedException {
        if (known != null) {
            return work(known, new OwedExecutions(tests, 1), retried, false);
        }
        Attempt.Result result = attempt(whole, retried);
        passComplete |= result.complete();
        return result.failed();
    }

    private @Nullable Suite selecting(Collection<String> tests) {
        return suite != null && Set.copyOf(suite.tests()).containsAll(tests) ? suite : null;
    }

    private Attempt.Result attempt(Invocation invocation, Set<String> retried)
            throws IOException, InterruptedException {
        Attempt.Result result = Attempt.run(invocation, retried, context);
        everFailed.addAll(result.failed());
        passedInTurn.addAll(result.passed());
        return result;
    }

    private Set<String> work(Suite known, OwedExecutions backlog, Set<String> retried, boolean suspectFixture)
            throws IOException, InterruptedException {
        Set<String> failed = new LinkedHashSet<>();
        boolean oneFixture = suspectFixture;
        int fruitless = 0;
        while (!backlog.isEmpty() && !isCancelled()) {
            OwedExecutions.Batch batch = backlog.next(oneFixture);
            Attempt.Result result = attempt(known.selector().select(batch.tests(), batch.times()), retried);
            failed.addAll(result.failed());
            boolean progressed = backlog.settle(result.executions());
            if (progressed) {
                fruitless = 0;
            } else if (oneFixture && !isCancelled()) {
                giveUp(backlog, ++fruitless < MAX_FRUITLESS ? batch.tests() : backlog.tests());
            }
            oneFixture = !progressed || result.diedOutsideTests();
        }
        return failed;
    }

    private void giveUp(OwedExecutions backlog, List<String> tests) {
        tests.forEach(test ->
                context.merger().leaveOut(test, Status.NOT_RUN, "the program ends before it reaches this test"));
        backlog.drop(tests);
    }

    private void listByOutput() throws IOException, InterruptedException {
        list(format.flatMap(shown -> Harness.of(shown, context.program())));
    }

    private void list(Optional<Harness> harness) throws IOException, InterruptedException {
        if (!listed && harness.isPresent() && harness.get().canSelect()) {
            listed = true;
            suite = Listing.ask(harness.get(), context.supervisor()).orElse(null);
        }
    }

    /** A listing that has none of the tests which ran is no listing of them. */
    private static boolean holdsAny(Suite known, Set<String> ran) {
        return ran.isEmpty() || known.tests().stream().anyMatch(ran::contains);
    }

    private List<String> withoutSkipped(Suite known) {
        return known.tests().stream().filter(test -> !isSkipped(test)).toList();
    }

    private boolean isSkipped(String test) {
        return context.settings().expectations().skips(test);
    }

    private boolean isCancelled() {
        return context.supervisor().isCancelled();
    }
}
