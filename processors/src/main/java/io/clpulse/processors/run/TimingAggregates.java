package io.clpulse.processors.run;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummary;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's timing series. Memory grows with the series, up to a limit, and not with the launches. */
final class TimingAggregates {
    static final int MOST_SERIES = 300_000;

    private static final int MOST_RECENT = 16;

    private final Map<Key, Series> series = new LinkedHashMap<>();
    /** A series mostly ends with its test, so only the latest are kept ready for more values. */
    private final List<Series> recent = new ArrayList<>();

    private boolean overflowed;

    void add(Launch launch) {
        Series target = seriesOf(new Key(
                launch.getTest(),
                TimingSource.LAUNCH,
                requireNonNullElse(launch.getKernel(), launch.getCommand()),
                launch.getGlobalSize(),
                launch.getLocalSize(),
                launch.getSizeBytes(),
                Payloads.NANOSECONDS));
        Long deviceNs = Payloads.deviceTimeNs(launch);
        if (target != null && deviceNs != null && launch.getError() == null) {
            target.add(
                    new Sample(
                            deviceNs.doubleValue(),
                            Payloads.between(launch.getQueuedNs(), launch.getSubmitNs()),
                            Payloads.between(launch.getSubmitNs(), launch.getStartNs())),
                    launch.getWarmup());
        }
    }

    void add(Measurement measurement) {
        Series target = seriesOf(new Key(
                measurement.getTest(),
                TimingSource.MEASUREMENT,
                measurement.getName(),
                null,
                null,
                null,
                measurement.getUnit()));
        if (target != null) {
            target.add(new Sample(measurement.getValue(), null, null), measurement.getWarmup());
        }
    }

    /** Whether some series were left out. */
    boolean overflowed() {
        return overflowed;
    }

    Stream<TimingSummary> summaries() {
        return series.entrySet().stream().map(entry -> entry.getValue().summary(entry.getKey()));
    }

    private @Nullable Series seriesOf(Key key) {
        Series found = series.get(key);
        if (found == null) {
            if (series.size() == MOST_SERIES) {
                overflowed = true;
                return null;
            }
            found = new Series();
            series.put(key, found);
        }
        if (found.shrunk) {
            if (recent.size() == MOST_RECENT) {
                recent.forEach(Series::shrink);
                recent.clear();
            }
            recent.add(found);
            found.shrunk = false;
        }
        found.count++;
        return found;
    }

    private record Key(
            @Nullable String test,
            TimingSource source,
            String name,
            @Nullable String globalSize,
            @Nullable String localSize,
            @Nullable Long sizeBytes,
            String unit) {}

    private record Sample(
            double value, @Nullable Long queueNs, @Nullable Long submitNs) {}

    /** The first sample pays for cold caches, so it stands only until a second comes. A marked warm-up takes its place. */
    private static final class Series {
        private long count;
        private boolean warm;
        private boolean shrunk = true;
        private @Nullable Sample first;
        private @Nullable Statistics later;

        void add(Sample sample, boolean warmup) {
            if (warm && !warmup) {
                if (later == null) {
                    later = new Statistics();
                }
                later.add(sample);
            } else if (!warmup) {
                first = sample;
            }
            warm = true;
        }

        void shrink() {
            shrunk = true;
            if (later != null) {
                later.values.shrink();
                later.queueNs.shrink();
                later.submitNs.shrink();
            }
        }

        TimingSummary summary(Key key) {
            Statistics statistics = later != null ? later : new Statistics();
            if (later == null && first != null) {
                statistics.add(first);
            }
            return new TimingSummary(
                    key.test(),
                    key.source(),
                    key.name(),
                    key.globalSize(),
                    key.localSize(),
                    key.sizeBytes(),
                    key.unit(),
                    count,
                    statistics.values.count(),
                    statistics.values.median(),
                    statistics.values.p95(),
                    statistics.queueNs.median(),
                    statistics.submitNs.median());
        }
    }

    private static final class Statistics {
        private final Distribution values = new Distribution();
        private final Distribution queueNs = new Distribution();
        private final Distribution submitNs = new Distribution();

        void add(Sample sample) {
            values.add(sample.value());
            if (sample.queueNs() != null) {
                queueNs.add(sample.queueNs().doubleValue());
            }
            if (sample.submitNs() != null) {
                submitNs.add(sample.submitNs().doubleValue());
            }
        }
    }
}
