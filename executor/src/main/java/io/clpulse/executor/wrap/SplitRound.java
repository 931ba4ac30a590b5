package io.clpulse.executor.wrap;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.clpulse.executor.schedule.Job;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The tests of one program, run in batches by several jobs. What a batch's process would not even begin is left for one
 * job at the end, which falls back on the user's own command if no batch ran anything.
 */
final class SplitRound {
    /** More might not fit into one argument. */
    private static final int MOST_DISABLED = 500;

    private final EntryProgram program;
    private final Suite suite;
    private final Batches batches;
    private final boolean allTests;
    private final List<String> refused = new ArrayList<>();
    /** The disabled tests that no process has been asked for, by fixture. */
    private final Map<String, List<String>> unnamed = new HashMap<>();

    private int running;
    private boolean anyRan;

    /** A piece of the round. */
    interface Piece {
        void run(Job job) throws IOException, InterruptedException;
    }

    SplitRound(EntryProgram program, Suite suite, Batches batches, boolean allTests) {
        this.program = program;
        this.suite = suite;
        this.batches = batches;
        this.allTests = allTests;
        if (allTests) {
            unnamed.putAll(suite.disabled().stream().collect(groupingBy(OwedExecutions::fixture)));
        }
    }

    synchronized Optional<Piece> next(boolean crowded) {
        List<String> batch = batches.next(crowded);
        if (!batch.isEmpty()) {
            running++;
            return Optional.of(job -> runBatch(job, batch));
        }
        if (running > 0 || refused.isEmpty()) {
            return Optional.empty();
        }
        OwedExecutions rest = new OwedExecutions(refused, suite.times());
        refused.clear();
        return Optional.of(
                allTests && !anyRan
                        ? job -> program.driver().runWhole(job, Set.of())
                        : job -> program.driver().work(job, suite, rest, Set.of(), true));
    }

    private void runBatch(Job job, List<String> tests) throws IOException, InterruptedException {
        OwedExecutions backlog = new OwedExecutions(tests, suite.times());
        OwedExecutions.Batch first = backlog.next(false);
        long startNs = System.nanoTime();
        Attempt.Ended ended = program.start(
                job, suite.selector().select(withDisabled(first.tests()), first.times()), Set.of(), !hasAnyRun());
        Attempt.Result result = ended.result();
        boolean ran = backlog.settle(result.executions());
        if (ran) {
            batches.measure(result.executions().keySet(), ended.toFirstTestNs(), System.nanoTime() - startNs);
            program.driver().work(job, suite, backlog, Set.of(), result.diedOutsideTests());
        }
        end(ran, tests);
    }

    /** GoogleTest names a disabled test only beside one of its fixture that runs, and history would miss it. */
    private synchronized List<String> withDisabled(List<String> tests) {
        List<String> all = new ArrayList<>(tests);
        for (String test : tests) {
            all.addAll(requireNonNullElse(unnamed.remove(OwedExecutions.fixture(test)), List.of()));
        }
        return all.subList(0, Math.min(all.size(), tests.size() + MOST_DISABLED));
    }

    private synchronized boolean hasAnyRun() {
        return anyRan;
    }

    private synchronized void end(boolean ran, List<String> tests) {
        running--;
        anyRan |= ran;
        if (!ran) {
            refused.addAll(tests);
            refused.addAll(anyRan || running > 0 ? List.of() : batches.takeAll());
        }
    }
}
