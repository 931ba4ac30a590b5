package io.clpulse.executor.wrap;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Deals one program's tests to jobs, the longest first. Batches shrink as the end nears, so that jobs end together, but
 * never so far that starting the program costs much of one.
 */
final class Batches {
    private static final long FIRST_GUESS_NS = Duration.ofSeconds(1).toNanos();
    private static final long LEAST_START_NS = Duration.ofMillis(20).toNanos();

    /** How many starts of the program a batch must be worth, while other work waits and when none does. */
    private static final int CROWDED_STARTS = 20;

    private static final int LAST_STARTS = 3;

    private final int jobs;
    private final Map<String, Long> knownNs = new HashMap<>();
    private final Set<String> left;
    private long startNs;
    private long measuredNs;
    private long measuredTests;

    /** A listing is the first measure of a start. */
    Batches(List<String> tests, Function<String, @Nullable Duration> known, int jobs, long listingNs) {
        this.jobs = jobs;
        this.startNs = listingNs;
        for (String test : tests) {
            Duration duration = known.apply(test);
            if (duration != null) {
                knownNs.put(test, duration.toNanos());
            }
        }
        List<String> order = new ArrayList<>(tests);
        order.sort(Comparator.comparingLong(test -> -knownNs.getOrDefault(test, Long.MAX_VALUE)));
        this.left = new LinkedHashSet<>(order);
    }

    /** Empty when all are dealt. */
    synchronized List<String> next(boolean crowded) {
        long leftNs = left.stream().mapToLong(this::estimateNs).sum();
        long leastNs = Math.max(startNs, LEAST_START_NS) * (crowded ? CROWDED_STARTS : LAST_STARTS);
        long shareNs = Math.max(leftNs / (2L * jobs), leastNs);
        List<String> batch = new ArrayList<>();
        long batchNs = 0;
        for (String test : left) {
            if (batchNs >= shareNs && leftNs - batchNs >= leastNs / 2) {
                break;
            }
            batch.add(test);
            batchNs += estimateNs(test);
        }
        batch.forEach(left::remove);
        return batch;
    }

    /** Takes what a process ran, which may be more than it was asked to, and how long it took to its first test. */
    synchronized void measure(Collection<String> ran, long toFirstTestNs, long wholeNs) {
        ran.forEach(left::remove);
        startNs = measuredTests == 0 ? toFirstTestNs : Math.min(startNs, toFirstTestNs);
        measuredNs += wholeNs - toFirstTestNs;
        measuredTests += ran.size();
    }

    synchronized List<String> takeAll() {
        List<String> all = List.copyOf(left);
        left.clear();
        return all;
    }

    private long estimateNs(String test) {
        return knownNs.getOrDefault(test, measuredTests == 0 ? FIRST_GUESS_NS : measuredNs / measuredTests);
    }
}
