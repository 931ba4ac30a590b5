package io.clpulse.processors.run;

import org.jspecify.annotations.Nullable;

/**
 * A series' values in one process. The first pays for cold caches, so it stands only until a second comes. A marked
 * warm-up takes its place.
 */
final class Samples {
    private boolean warm;
    private @Nullable Sample first;
    private @Nullable Statistics later;

    record Sample(
            double value, @Nullable Long queueNs, @Nullable Long submitNs) {}

    record Statistics(Distribution values, Distribution queueNs, Distribution submitNs) {
        private Statistics() {
            this(new Distribution(), new Distribution(), new Distribution());
        }

        private void add(Sample sample) {
            values.add(sample.value());
            if (sample.queueNs() != null) {
                queueNs.add(sample.queueNs().doubleValue());
            }
            if (sample.submitNs() != null) {
                submitNs.add(sample.submitNs().doubleValue());
            }
        }
    }

    void add(Sample sample, boolean warmup) {
        if (warm && !warmup) {
            later().add(sample);
        } else if (!warmup) {
            first = sample;
        }
        warm = true;
    }

    /** As if the other's values had been added here, one by one. */
    void addAll(Samples other) {
        if (other.first != null) {
            add(other.first, false);
        }
        warm |= other.warm;
        if (other.later != null) {
            later().values().addAll(other.later.values());
            later().queueNs().addAll(other.later.queueNs());
            later().submitNs().addAll(other.later.submitNs());
        }
    }

    void shrink() {
        if (later != null) {
            later.values().shrink();
            later.queueNs().shrink();
            later.submitNs().shrink();
        }
    }

    Statistics statistics() {
        if (later != null) {
            return later;
        }
        Statistics statistics = new Statistics();
        if (first != null) {
            statistics.add(first);
        }
        return statistics;
    }

    private Statistics later() {
        if (later == null) {
            later = new Statistics();
        }
        return later;
    }
}
