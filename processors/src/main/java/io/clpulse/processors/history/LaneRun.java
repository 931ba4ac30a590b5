package io.clpulse.processors.history;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunReference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The facts that place a run among the others of its lane.
 *
 * @param info with only the properties that {@link SetupChange} compares
 * @param ending null while the run is open
 * @param launched it has a launch
 * @param results the number of its test and timing summaries, which is what it weighs in a window
 */
public record LaneRun(
        String runId,
        RunInfo info,
        Instant startedAt,
        @Nullable Ending ending,
        boolean failedOutsideTests,
        boolean launched,
        long results) {
    /** The order of a lane. Runs without a position come first, or one of them would be the newest for ever. */
    public static final Comparator<LaneRun> ORDER = comparing(
                    LaneRun::position, nullsFirst(Comparator.<Long>naturalOrder()))
            .thenComparing(LaneRun::startedAt)
            .thenComparing(LaneRun::runId, naturalOrder());

    public LaneRun {
        info = RunInfos.merge(info, new RunInfo());
        info.setProperties(SetupChange.comparedAmong(info.getProperties()));
    }

    public Lane lane() {
        return Lane.of(info);
    }

    public @Nullable Long position() {
        return info.getPosition();
    }

    public @Nullable String revision() {
        return info.getRevision();
    }

    public @Nullable String selection() {
        return info.getSelection();
    }

    /** It proposes a change, by its base or its branch, and so leaves history and alerts alone. */
    public boolean isChange() {
        return Branches.isChange(info);
    }

    boolean hasMainBranchName() {
        return Branches.isOnMain(info);
    }

    /** Later runs are compared with it. */
    public boolean isHistory() {
        return ending != null && ending != Ending.LOST && !isChange();
    }

    /** Its harness reached its end. */
    public boolean completed() {
        return ending == Ending.COMPLETED;
    }

    /** Whether a test of the same name is the same test in both. Arguments that were not recorded match any. */
    public boolean hasArguments(@Nullable String arguments) {
        return arguments == null || info.getArguments() == null || arguments.equals(info.getArguments());
    }

    public LaneRun withResults(long count) {
        return new LaneRun(runId, info, startedAt, ending, failedOutsideTests, launched, count);
    }

    /** Changes have no order among each other but that of time. */
    public LaneRun withoutPosition() {
        RunInfo unplaced = RunInfos.merge(info, new RunInfo());
        unplaced.setPosition(null);
        return new LaneRun(runId, unplaced, startedAt, ending, failedOutsideTests, launched, results);
    }

    /** For a person: its revision, else its position, else its id. */
    String label() {
        String revision = revision();
        if (revision != null) {
            return Titles.oneLine(revision);
        }
        return position() == null ? "run " + runId : "position " + position();
    }

    public boolean isBefore(LaneRun other) {
        return ORDER.compare(this, other) < 0;
    }

    public RunReference reference() {
        return new RunReference(runId, position(), revision());
    }

    /** It shows which tests the suite has. */
    boolean isWholeSuite() {
        return completed() && selection() == null;
    }

    /** What else than the revision can explain a different result. */
    List<String> changesSince(LaneRun earlier) {
        List<String> changes = new ArrayList<>();
        note(changes, "driver", earlier, RunInfo::getDriverVersion);
        note(changes, "suite version", earlier, RunInfo::getSuiteVersion);
        note(changes, "platform", earlier, RunInfo::getPlatform);
        note(changes, "host", earlier, RunInfo::getHost);
        changes.addAll(SetupChange.describe(SetupChange.between(List.of(earlier), List.of(this))));
        return changes;
    }

    private void note(List<String> changes, String name, LaneRun earlier, Function<RunInfo, @Nullable String> fact) {
        String from = fact.apply(earlier.info);
        String to = fact.apply(info);
        if (!Objects.equals(from, to)) {
            changes.add("%s: %s -> %s"
                    .formatted(name, requireNonNullElse(from, "unknown"), requireNonNullElse(to, "unknown")));
        }
    }
}
