package io.clpulse.processors.timing;

/** How far a kind of time can be trusted, best first: the less, the larger and longer a step must be. */
public enum Precision {
    /** Stamps from the device's own clock. */
    DEVICE(1.03, 1.15, 2, 5),
    /** A benchmark's own figure. */
    MEASUREMENT(1.05, 1.25, 2, 5),
    /** A whole test's duration, which holds compilation, I/O and whatever else the host was doing. */
    WALL_CLOCK(1.3, 1.6, Double.POSITIVE_INFINITY, 8);

    private final double smallestRatio;
    private final double obviousRatio;
    private final double leapRatio;
    private final int fewestRuns;

    Precision(double smallestRatio, double obviousRatio, double leapRatio, int fewestRuns) {
        this.smallestRatio = smallestRatio;
        this.obviousRatio = obviousRatio;
        this.leapRatio = leapRatio;
        this.fewestRuns = fewestRuns;
    }

    /** The smallest step worth reporting. */
    double smallestRatio() {
        return smallestRatio;
    }

    /** The smallest gap between all values before and all after that needs no long history. */
    double obviousRatio() {
        return obviousRatio;
    }

    /** The smallest gap that a single run proves. */
    double leapRatio() {
        return leapRatio;
    }

    /** The runs that a step must have lasted. */
    int fewestRuns() {
        return fewestRuns;
    }
}
