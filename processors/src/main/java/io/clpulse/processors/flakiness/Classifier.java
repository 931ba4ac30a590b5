package io.clpulse.processors.flakiness;

import java.util.List;

/**
 * Follows one test through its runs, oldest first. A streak is a row of runs in which every execution failed. It is a
 * break unless the test's earlier flakiness explains it; a streak that ends without having been a break, or after a
 * single execution, becomes evidence of flakiness.
 */
public final class Classifier {
    /** A streak or a row of passes that is less likely than this is no chance. */
    private static final double UNLIKELY = 1e-3;

    /** A beta prior on a flaky test's failure rate: most flakes are rare. */
    private static final double PRIOR_FAILURES = 0.5;

    private static final double PRIOR_PASSES = 3;

    /** A test that was stable for long can turn very flaky, so few of its passes until then count. */
    private static final int PASSES_COUNTED_BEFORE_FIRST_FLAKE = 10;

    private static final int LONGEST_FLAKY_STREAK_RUNS = 10;
    private static final int LONGEST_FLAKY_STREAK_EXECUTIONS = 20;
    private static final int LONGEST_SHORT_BREAK_RUNS = 3;

    /** One failure between passes may be a reverted change. It takes two, or one with no change around it. */
    private static final int PROOF = 2;

    private int index = -1;
    private long failures;
    private long executions;

    private int evidence;
    private int firstFlake;
    private long flakeFailures;
    private long flakePasses;
    private boolean survivedFailedRetries;
    private int shortBreaks;

    private int streakStart;
    private int streakRuns;
    private long streakFailures;
    private boolean streakRetried;
    private boolean streakBeganOnSameBuild;

    private int passingSince;
    private long passesSince;

    /** Follows the failures of one cause. Those of others say nothing about it. */
    public static Classifier ofCause(List<Executions> history, long cause) {
        Classifier classifier = new Classifier();
        boolean sameCode = true;
        for (Executions run : history) {
            int failures = run.causes().contains(cause) ? run.failures() : 0;
            sameCode &= run.sameCode();
            classifier.add(new Executions(run.passes(), failures, run.retried(), sameCode, run.causes()));
            sameCode |= run.passes() + failures > 0;
        }
        return classifier;
    }

    public void add(Executions run) {
        index++;
        failures += run.failures();
        executions += run.failures() + run.passes();
        if (run.passes() == 0) {
            if (run.failures() > 0) {
                extendStreak(run);
            }
            return;
        }
        if (streakRuns > 0) {
            endStreak(run.sameCode());
        }
        if (run.failures() > 0) {
            addEvidence(PROOF, index, run.failures());
            passesSince = 0;
        } else {
            passingSince = passesSince == 0 ? index : passingSince;
            passesSince += run.passes();
        }
        flakePasses += run.passes();
    }

    public Classification classification() {
        FailureRate rate = new FailureRate(failures, executions);
        if (failures == 0) {
            return new Classification(TestClass.STABLE, 0, rate);
        }
        if (streakRuns > 0 && streakIsBreak()) {
            return new Classification(TestClass.BROKEN, streakStart, rate);
        }
        if (streakRuns > 0 || (evidence >= PROOF && !stoppedFlaking())) {
            return new Classification(TestClass.FLAKY, firstFlake, rate);
        }
        return new Classification(TestClass.FIXED, passingSince, rate);
    }

    /** Whether it has come back from its failures often enough, or with no change, for chance to be their cause. */
    public boolean isProvenFlaky() {
        return evidence >= PROOF;
    }

    /** The number of failures in a row that its flakiness no longer explains. */
    public int failuresThatShowABreak() {
        int inARow = 1;
        while (inARow < LONGEST_FLAKY_STREAK_EXECUTIONS && explains(inARow, 0)) {
            inARow++;
        }
        return inARow;
    }

    /** Whether its flakiness so far makes at least this many failures likely enough among these executions. */
    public boolean explains(int failed, int passed) {
        double failing = PRIOR_FAILURES + flakeFailures;
        double passing = PRIOR_PASSES + flakePasses;
        int tries = failed + passed;
        // The beta-binomial chance of k failures, from k = tries downwards.
        double logChance = 0;
        for (int seen = 0; seen < tries; seen++) {
            logChance += Math.log((failing + seen) / (failing + passing + seen));
        }
        double tail = Math.exp(logChance);
        for (int k = tries; k > failed; k--) {
            logChance += Math.log(k * (passing + tries - k) / ((tries - k + 1) * (failing + k - 1)));
            tail += Math.exp(logChance);
        }
        return tail >= UNLIKELY;
    }

    private void extendStreak(Executions run) {
        if (streakRuns++ == 0) {
            streakStart = index;
            streakFailures = 0;
            streakRetried = false;
            streakBeganOnSameBuild = run.sameCode() && executions > run.failures();
        }
        streakFailures += run.failures();
        streakRetried |= run.retried();
        passesSince = 0;
    }

    private void endStreak(boolean onSameBuild) {
        boolean isShort = streakRuns <= LONGEST_SHORT_BREAK_RUNS;
        boolean unexplained = isShort && (onSameBuild || streakBeganOnSameBuild || shortBreaks >= PROOF);
        boolean lone = streakRuns == 1 && (streakFailures == 1 || (streakRetried && evidence >= PROOF));
        if (unexplained || lone || !streakIsBreak()) {
            survivedFailedRetries |= streakRetried;
            addEvidence(unexplained ? PROOF : 1, streakStart, streakFailures);
        } else if (isShort) {
            shortBreaks++;
        }
        streakRuns = 0;
    }

    private void addEvidence(int weight, int run, long failed) {
        if (evidence == 0) {
            firstFlake = run;
            flakePasses = Math.min(flakePasses, PASSES_COUNTED_BEFORE_FIRST_FLAKE);
        }
        evidence += weight;
        flakeFailures += failed;
    }

    private boolean streakIsBreak() {
        return evidence == 0
                || (streakRetried && !survivedFailedRetries)
                || streakRuns >= LONGEST_FLAKY_STREAK_RUNS
                || streakFailures >= LONGEST_FLAKY_STREAK_EXECUTIONS
                || isUnlikely(streakFailures, PRIOR_FAILURES + flakeFailures, PRIOR_PASSES + flakePasses);
    }

    private boolean stoppedFlaking() {
        return isUnlikely(
                passesSince, PRIOR_PASSES + Math.max(0, flakePasses - passesSince), PRIOR_FAILURES + flakeFailures);
    }

    /** By the beta-binomial chance of this many results of one kind in a row, after those seen of it and the other. */
    private static boolean isUnlikely(long inARow, double same, double other) {
        double chance = 1;
        for (long seen = 0; seen < inARow && chance >= UNLIKELY; seen++) {
            chance *= (same + seen) / (same + other + seen);
        }
        return chance < UNLIKELY;
    }
}
