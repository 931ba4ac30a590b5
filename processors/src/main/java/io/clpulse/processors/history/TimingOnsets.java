package io.clpulse.processors.history;

import static java.util.Comparator.comparingInt;

import io.clpulse.processors.timing.Dating;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.AlertKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts steps of one kind by when they began. Steps go together only if one build may be the first bad one of them all.
 * A sharp step then dates the others. Without one, the onset spans the likeliest builds of all.
 */
final class TimingOnsets {
    private final AlertKind kind;
    private final TimingTable table;
    private final List<Cluster> clusters = new ArrayList<>();
    private final List<Found> found = new ArrayList<>();

    private record Found(AffectedTest series, Dating dating) {}

    TimingOnsets(AlertKind kind, TimingTable table) {
        this.kind = kind;
        this.table = table;
    }

    void add(AffectedTest series, Dating dating) {
        found.add(new Found(series, dating));
    }

    boolean isEmpty() {
        return found.isEmpty();
    }

    /**
     * An open alert, which new steps may join.
     *
     * @param firstBad its first bad run
     * @param members its series; none if this run lacks some, as a shard does, and then it keeps its onset
     */
    void addKnown(Incident incident, LaneRun firstBad, List<Dating> members) {
        table.buildOf(incident.firstBad()).ifPresent(build -> {
            Cluster cluster = new Cluster(incident);
            members.stream().sorted(comparingInt(this::width)).forEachOrdered(member -> {
                if (cluster.allows(member)) {
                    cluster.add(member);
                }
            });
            if (members.isEmpty()) {
                cluster.fixed = new Symptom.Onset(null, firstBad);
                cluster.first = build;
                cluster.last = build;
            }
            clusters.add(cluster);
        });
    }

    /** The symptoms of the new steps. Each alert takes the onset that all its series now give. */
    List<Symptom> settle() {
        found.sort(comparingInt(step -> width(step.dating())));
        for (Found step : found) {
            Cluster cluster = clusters.stream()
                    .filter(known -> known.allows(step.dating()))
                    .min(comparingInt(known -> known.distanceTo(step.dating())))
                    .orElseGet(() -> {
                        clusters.add(new Cluster(null));
                        return clusters.get(clusters.size() - 1);
                    });
            cluster.add(step.dating());
            cluster.joined.add(step.series());
        }
        return clusters.stream()
                .filter(cluster -> !cluster.datings.isEmpty())
                .flatMap(Cluster::settle)
                .toList();
    }

    private static void move(Incident incident, Symptom.Onset onset, Cause cause) {
        LaneRun lastGood = onset.lastGood();
        boolean stays = Build.isSame(onset.firstBad(), incident.firstBad())
                && lastGood != null
                && incident.lastGood()
                        .filter(known -> Build.isSame(lastGood, known))
                        .isPresent();
        if (!stays) {
            incident.setOnset(onset);
            incident.setDetail(cause.detail());
        }
    }

    private int earliest(Dating dating) {
        return Math.min(table.buildAt(dating.surelyGood()) + 1, table.buildAt(dating.firstBad()));
    }

    private int latest(Dating dating) {
        return table.buildAt(dating.surelyBad());
    }

    private int width(Dating dating) {
        return latest(dating) - earliest(dating);
    }

    /** Steps that may all have begun in any build from the first to the last. */
    private final class Cluster {
        private final @Nullable Incident incident;
        private final List<Dating> datings = new ArrayList<>();
        private final List<AffectedTest> joined = new ArrayList<>();
        private int first = 0;
        private int last = Integer.MAX_VALUE;

        /** The onset of an alert that must keep it. */
        private Symptom.@Nullable Onset fixed;

        Cluster(@Nullable Incident incident) {
            this.incident = incident;
        }

        boolean allows(Dating dating) {
            return earliest(dating) <= last && latest(dating) >= first;
        }

        int distanceTo(Dating dating) {
            int likeliest = table.buildAt(dating.firstBad());
            return Math.max(0, Math.max(first - likeliest, likeliest - last));
        }

        void add(Dating dating) {
            datings.add(dating);
            first = Math.max(first, earliest(dating));
            last = Math.min(last, latest(dating));
        }

        Stream<Symptom> settle() {
            List<Dating> sharp =
                    datings.stream().filter(dating -> width(dating) == 0).toList();
            List<Dating> deciding = sharp.isEmpty() ? datings : sharp;
            int lastGood = deciding.stream().mapToInt(Dating::lastGood).min().orElseThrow();
            int firstBad = deciding.stream().mapToInt(Dating::firstBad).max().orElseThrow();
            Symptom.Onset onset =
                    fixed != null ? fixed : new Symptom.Onset(table.runAt(lastGood), table.runAt(firstBad));
            int builds = table.buildAt(firstBad) - table.buildAt(lastGood);
            Cause cause = builds > 1 && fixed == null
                    ? new Cause(
                            Cause.SERIES.key(),
                            "it began in one of %d builds, which the times do not tell apart".formatted(builds))
                    : Cause.SERIES;
            if (incident != null && fixed == null) {
                move(incident, onset, cause);
            }
            Symptom.Weight weight = kind == AlertKind.SPEEDUP ? Symptom.Weight.NOTE : Symptom.Weight.REGRESSION;
            return joined.stream().map(series -> new Symptom(kind, cause, series, onset, weight, true));
        }
    }
}
