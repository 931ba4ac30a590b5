package io.clpulse.processors.history;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.RunInfo;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run, set against its lane as it stood. It sees only the runs in which a test of the same name is the same test.
 * Only a run that joins the history changes alerts, and only for the subjects on which it has the last word.
 */
final class Trial {
    private final FinishedRun run;
    private final Window window;
    private final LaneChanges changes;
    private final AlertBook alerts;
    private final OtherDevices otherDevices;
    private final Placement placement;
    private final List<LaneRun> earlierRuns;
    private final boolean repeated;
    private final boolean seesEveryRun;
    private final boolean joinsHistory;
    private final boolean superseded;
    private @Nullable Set<String> overlappingRuns;
    private @Nullable Window ownChange;

    Trial(FinishedRun run, Window window, LaneChanges changes, AlertBook alerts, OtherDevices otherDevices) {
        this.run = run;
        this.window = window;
        this.changes = changes;
        this.alerts = alerts.seenFrom(run.facts());
        this.otherDevices = otherDevices;
        LaneRun facts = run.facts();
        List<LaneRun> history = window.runs().stream()
                .filter(other -> !other.runId().equals(facts.runId()))
                .toList();
        this.repeated = history.size() < window.runs().size();
        this.seesEveryRun = window.runs().stream().allMatch(this::sees);
        this.placement = Placement.of(facts, history, other -> sees(other) && overlaps(other));
        this.earlierRuns =
                placement.earlier().stream().filter(this::isComparable).toList();
        this.joinsHistory = facts.isHistory() && !repeated && window.hasRoomFor(facts);
        this.superseded = history.stream()
                .anyMatch(other -> facts.isBefore(other)
                        && other.isWholeSuite()
                        && !Build.isSame(facts, other)
                        && isComparable(other));
    }

    FinishedRun run() {
        return run;
    }

    LaneRun facts() {
        return run.facts();
    }

    Window window() {
        return window;
    }

    AlertBook alerts() {
        return alerts;
    }

    OtherDevices otherDevices() {
        return otherDevices;
    }

    Placement placement() {
        return placement;
    }

    boolean joinsHistory() {
        return joinsHistory;
    }

    /** It has been judged before, and is in the window already. */
    boolean isRepeated() {
        return repeated;
    }

    /** The subject's results under this run's arguments. */
    Track track(Subject subject) {
        Track track = window.track(subject);
        return seesEveryRun ? track : track.only(this::sees);
    }

    /** The subject's results in earlier runs of the same change. Empty on the main branch. */
    Track trackInChange(Subject subject) {
        if (!facts().isChange()) {
            return new Track();
        }
        Predicate<LaneRun> isOwn = other -> sees(other) && isSameChange(other);
        if (ownChange == null) {
            ownChange = changes.withResultsOf(isOwn);
        }
        return ownChange.track(subject).only(isOwn);
    }

    /** Oldest first. */
    List<LaneRun> earlierRuns() {
        return earlierRuns;
    }

    /** How many of the track's runs this one is compared with. */
    int countEarlier(Track track) {
        List<LaneRun> earlier = placement.earlier();
        return earlier.isEmpty() ? 0 : track.countThrough(earlier.get(earlier.size() - 1));
    }

    /** Shards end in any order, so this is asked of each subject. */
    boolean hasLastWordOn(Track track) {
        return joinsHistory && !superseded && track.countBefore(run.facts()) == track.size();
    }

    /** What was new in another run of this build is new in this one, or running a job again would turn it green. */
    boolean sharesBuildWith(LaneRun other) {
        return !facts().isChange() && Build.isSame(run.facts(), other);
    }

    /** Logs without a suite share a lane whatever their programs, which only their tests tell apart. */
    private boolean isComparable(LaneRun other) {
        return sees(other) && (!run.lane().suite().equals(Lane.UNKNOWN) || overlaps(other));
    }

    private boolean sees(LaneRun other) {
        return other.hasArguments(facts().info().getArguments())
                && !other.runId().equals(facts().runId());
    }

    private boolean overlaps(LaneRun other) {
        if (overlappingRuns == null) {
            overlappingRuns = new HashSet<>();
            for (JudgedTest test : run.tests()) {
                Track track = window.track(test.subject());
                for (int index = 0;
                        index < track.size()
                                && overlappingRuns.size() < window.runs().size();
                        index++) {
                    overlappingRuns.add(track.run(index).runId());
                }
            }
        }
        return overlappingRuns.contains(other.runId());
    }

    /** A fork's branch may be called as the main one is, and then only its base or its revision tells it. */
    private boolean isSameChange(LaneRun other) {
        RunInfo own = facts().info();
        return Objects.equals(own.getBranch(), other.info().getBranch())
                && (!facts().hasMainBranchName()
                        || Objects.equals(own.getBase(), other.info().getBase()))
                && (own.getBranch() != null || Objects.equals(own.getRevision(), other.revision()));
    }
}
