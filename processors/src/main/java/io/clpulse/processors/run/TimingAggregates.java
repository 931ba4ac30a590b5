package io.clpulse.processors.run;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's timing series. Memory grows with the series, up to a limit, and not with the launches. */
final class TimingAggregates {
    static final int MOST_SERIES = 300_000;

    /** Of one test. Further ones count as repeats. */
    static final int MOST_RERUNS = 20;

    private static final int MOST_RECENT = 16;

    private final Map<Key, Series> series = new LinkedHashMap<>();
    /** A series mostly ends with its test, so only the latest are kept ready for more values. */
    private final List<Series> recent = new ArrayList<>();

    private final Map<@Nullable String, Set<Integer>> rerunIterations = new HashMap<>();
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
            target.of(launch.getIteration())
                    .add(
                            new Samples.Sample(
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
            target.of(measurement.getIteration())
                    .add(new Samples.Sample(measurement.getValue(), null, null), measurement.getWarmup());
        }
    }

    /** This execution of the test ran in a process of its own, to time it again. */
    void markRerun(String test, int iteration) {
        Set<Integer> iterations = rerunIterations.computeIfAbsent(test, absent -> new HashSet<>());
        if (iterations.size() < MOST_RERUNS) {
            iterations.add(iteration);
        }
    }

    /** Whether some series were left out. */
    boolean overflowed() {
        return overflowed;
    }

    Stream<TimingSummary> summaries() {
        return series.values().stream().map(Series::summary);
    }

    private @Nullable Series seriesOf(Key key) {
        Series found = series.get(key);
        if (found == null) {
            if (series.size() == MOST_SERIES) {
                overflowed = true;
                return null;
            }
            found = new Series(key);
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

    /**
     * Only a test's verdict says that an execution was a rerun, and it may come after the launches. So the latest
     * execution after the first is kept apart until the next begins.
     */
    private final class Series {
        private final Key key;
        private final Samples ordinary = new Samples();
        private long count;
        private boolean shrunk = true;
        private int latestIteration;
        private @Nullable Samples latest;
        private @Nullable Map<Integer, Samples> reruns;

        Series(Key key) {
            this.key = key;
        }

        Samples of(int iteration) {
            if (iteration <= 1) {
                return ordinary;
            }
            if (latest != null && iteration == latestIteration) {
                return latest;
            }
            if (latest != null && isRerun(latestIteration)) {
                reruns = reruns == null ? new TreeMap<>() : reruns;
                latest.shrink();
                reruns.put(latestIteration, latest);
            } else if (latest != null) {
                ordinary.addAll(latest);
            }
            Samples resumed = reruns == null ? null : reruns.remove(iteration);
            latest = resumed == null ? new Samples() : resumed;
            latestIteration = iteration;
            return latest;
        }

        void shrink() {
            shrunk = true;
            ordinary.shrink();
            if (latest != null) {
                latest.shrink();
            }
        }

        TimingSummary summary() {
            Samples all = ordinary;
            Map<Integer, Samples> allReruns = new TreeMap<>(requireNonNullElse(reruns, Map.of()));
            if (latest != null && isRerun(latestIteration)) {
                allReruns.put(latestIteration, latest);
            } else if (latest != null) {
                all = new Samples();
                all.addAll(ordinary);
                all.addAll(latest);
            }
            List<Double> rerunMedians = allReruns.values().stream()
                    .map(rerun -> rerun.statistics().values().median())
                    .filter(Objects::nonNull)
                    .toList();
            Samples.Statistics statistics = all.statistics();
            return new TimingSummary(
                    key.test(),
                    key.source(),
                    key.name(),
                    key.globalSize(),
                    key.localSize(),
                    key.sizeBytes(),
                    key.unit(),
                    count,
                    statistics.values().count(),
                    statistics.values().median(),
                    statistics.values().p95(),
                    statistics.queueNs().median(),
                    statistics.submitNs().median(),
                    rerunMedians.isEmpty() ? null : rerunMedians);
        }

        private boolean isRerun(int iteration) {
            return rerunIterations.getOrDefault(key.test(), Set.of()).contains(iteration);
        }
    }
}
