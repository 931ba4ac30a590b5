package io.clpulse.executor.rerun;

import static java.util.stream.Collectors.toSet;

import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** The reruns that a run still owes: flakes first, then timings. Tests take turns, so a busy moment hits no one twice. */
public final class RerunQueue {
    private final Map<String, Integer> flakes = new LinkedHashMap<>();
    private final Map<String, Integer> timings = new LinkedHashMap<>();
    private final Set<String> failed;
    private final Duration budget;
    private final LongSupplier clockNs;
    private long startNs;

    /**
     * One fresh process, which executes each of these tests once.
     *
     * @param retried those whose verdicts are retries. Timing a test that has failed is a repeat, so that its pass
     *     makes up for nothing.
     */
    public record Turn(List<String> tests, Set<String> retried) {}

    RerunQueue(RerunPlan plan, Set<String> failed, Duration budget, LongSupplier clockNs) {
        new TreeMap<>(plan.flakes())
                .forEach((test, times) -> owe(flakes, test, Math.min(times, RerunPolicy.MAX_EXECUTIONS)));
        new TreeMap<>(plan.timings())
                .forEach((test, times) ->
                        owe(timings, test, Math.min(times, RerunPolicy.MAX_EXECUTIONS - flakes.getOrDefault(test, 0))));
        this.failed = new HashSet<>(failed);
        this.budget = budget;
        this.clockNs = clockNs;
        this.startNs = clockNs.getAsLong();
    }

    /** Keeps the wait for the machine out of the budget. */
    public void restartClock() {
        startNs = clockNs.getAsLong();
    }

    /** The tests that are still owed an execution, the next one first. */
    public List<String> tests() {
        return Stream.concat(flakes.keySet().stream(), timings.keySet().stream())
                .distinct()
                .toList();
    }

    /**
     * Empty when nothing is owed, or the time is up.
     *
     * @param together whether the next test's process runs that other test too, as a program does that cannot select
     */
    public Optional<Turn> next(BiPredicate<String, String> together) {
        List<String> owed = tests();
        if (owed.isEmpty() || clockNs.getAsLong() - startNs >= budget.toNanos()) {
            return Optional.empty();
        }
        List<String> tests = owed.stream()
                .filter(test -> test.equals(owed.get(0)) || together.test(owed.get(0), test))
                .toList();
        Set<String> retried = tests.stream()
                .filter(test -> flakes.containsKey(test) || !failed.contains(test))
                .collect(toSet());
        return Optional.of(new Turn(tests, retried));
    }

    /** Takes what came of a turn. A test may have neither passed nor failed. */
    public void settle(Turn turn, Set<String> passedNow, Set<String> failedNow) {
        failed.addAll(failedNow);
        for (String test : turn.tests()) {
            boolean flake = flakes.containsKey(test);
            Map<String, Integer> owed = flake ? flakes : timings;
            int left = owed.getOrDefault(test, 0) - 1;
            owed.remove(test);
            owe(owed, test, flake && passedNow.contains(test) ? 0 : left);
        }
    }

    /** What the run must say about the reruns that the time did not allow. */
    public List<Notice> shortfall() {
        String seconds =
                BigDecimal.valueOf(budget.toMillis(), 3).stripTrailingZeros().toPlainString();
        String text =
                "the rerun budget of " + seconds + " s ran out before %s %s (%d more to go); raise --rerun-budget";
        List<Notice> notices = new ArrayList<>();
        flakes.forEach((test, left) -> notices.add(new Notice(
                Severity.INCOMPLETE, text.formatted(test, "passed or used up its reruns", left), test, null)));
        timings.forEach((test, left) -> notices.add(
                new Notice(Severity.WARNING, text.formatted(test, "was timed often enough", left), test, null)));
        return notices;
    }

    private static void owe(Map<String, Integer> owed, String test, int times) {
        if (times > 0) {
            owed.put(test, times);
        }
    }
}
