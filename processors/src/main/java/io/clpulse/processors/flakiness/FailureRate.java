package io.clpulse.processors.flakiness;

/** The share of executions that failed, with Wilson's 95% interval. With no executions it is anywhere in 0 to 1. */
public record FailureRate(long failures, long executions) {
    private static final double Z = 1.959964;

    public FailureRate {
        if (failures < 0 || failures > executions) {
            throw new IllegalArgumentException(
                    "cannot have %d failures in %d executions".formatted(failures, executions));
        }
    }

    public double rate() {
        return executions == 0 ? 0 : (double) failures / executions;
    }

    public double low() {
        return failures == 0 ? 0 : bound(-1);
    }

    public double high() {
        return failures == executions ? 1 : bound(1);
    }

    private double bound(int side) {
        double centre = failures + Z * Z / 2;
        double halfWidth = Z * Math.sqrt(failures * (1 - rate()) + Z * Z / 4);
        return (centre + side * halfWidth) / (executions + Z * Z);
    }
}
