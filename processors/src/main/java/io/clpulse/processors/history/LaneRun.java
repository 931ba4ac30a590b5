package io.clpulse.processors.history;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.avro.RunReference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A run's facts, as its lane's history keeps them.
 *
 * @param completed its harness reached its end
 * @param results the number of its test and timing summaries
 */
public record LaneRun(
        String runId,
        @Nullable Long position,
        Instant startedAt,
        @Nullable String revision,
        @Nullable String selection,
        Setup setup,
        boolean completed,
        boolean failedOutsideTests,
        long results) {

    /** Runs without a position come first. If they came last, one of them would be the newest for ever. */
    static final Comparator<LaneRun> ORDER = comparing(LaneRun::position, nullsFirst(Comparator.<Long>naturalOrder()))
            .thenComparing(LaneRun::startedAt)
            .thenComparing(LaneRun::runId, naturalOrder());

    /** What else than the revision can explain a change. */
    public record Setup(
            @Nullable String driverVersion,
            @Nullable String suiteVersion,
            @Nullable String platform,
            @Nullable String host) {

        List<String> changesSince(Setup earlier) {
            List<String> changes = new ArrayList<>();
            note(changes, "driver", earlier.driverVersion, driverVersion);
            note(changes, "suite version", earlier.suiteVersion, suiteVersion);
            note(changes, "platform", earlier.platform, platform);
            note(changes, "host", earlier.host, host);
            return changes;
        }

        private static void note(List<String> changes, String fact, @Nullable String from, @Nullable String to) {
            if (!Objects.equals(from, to)) {
                changes.add("%s: %s -> %s"
                        .formatted(fact, requireNonNullElse(from, "unknown"), requireNonNullElse(to, "unknown")));
            }
        }
    }

    public LaneRun withResults(long count) {
        return new LaneRun(
                runId, position, startedAt, revision, selection, setup, completed, failedOutsideTests, count);
    }

    boolean isBefore(LaneRun other) {
        return ORDER.compare(this, other) < 0;
    }

    /** It shows which tests the suite has. */
    boolean isWholeSuite() {
        return completed && selection == null;
    }

    /** Shards and reruns share a build. A run with neither position nor revision is a build of its own. */
    boolean isOfBuild(RunReference other) {
        return runId.equals(other.getRunId())
                || ((position != null || revision != null)
                        && Objects.equals(position, other.getPosition())
                        && Objects.equals(revision, other.getRevision()));
    }

    boolean isOfBuild(LaneRun other) {
        return isOfBuild(other.reference());
    }

    /** Nothing that is known changed between the two, so only chance explains different results. */
    boolean testsSameCodeAs(LaneRun other) {
        return (revision == null ? isOfBuild(other) : revision.equals(other.revision))
                && Objects.equals(setup.driverVersion, other.setup.driverVersion)
                && Objects.equals(setup.suiteVersion, other.setup.suiteVersion);
    }

    RunReference reference() {
        return new RunReference(runId, position, revision);
    }
}
