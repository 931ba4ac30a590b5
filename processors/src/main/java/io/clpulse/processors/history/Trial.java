package io.clpulse.processors.history;

import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run, set against its lane as it stood. Every run is compared with what comes before it in lane order. Only a
 * run that joins the history changes alerts, and only for the subjects on which it has the last word.
 */
final class Trial {
    private static final Logger LOG = LoggerFactory.getLogger(Trial.class);

    private final FinishedRun run;
    private final Window window;
    private final AlertBook alerts;
    private final boolean joinsHistory;
    private final boolean superseded;
    private final boolean comparedWithNewest;
    private final List<LaneRun> earlierRuns;

    Trial(FinishedRun run, Window window, AlertBook alerts) {
        this.run = run;
        this.window = window;
        this.alerts = alerts;
        LaneRun facts = run.facts();
        List<LaneRun> runs = window.runs();
        boolean repeated = window.find(facts.runId()).isPresent();
        boolean laneHasPositions = runs.stream().anyMatch(other -> other.position() != null);
        this.joinsHistory = run.isOnMainBranch() && !run.isLost() && !repeated && window.hasRoomFor(facts);
        this.superseded = runs.stream()
                .anyMatch(other -> facts.isBefore(other) && other.isWholeSuite() && !Build.isSame(facts, other));
        this.comparedWithNewest = facts.position() == null && (laneHasPositions || !run.isOnMainBranch());
        this.earlierRuns = comparedWithNewest
                ? runs
                : runs.stream().filter(other -> other.isBefore(facts)).toList();
        if (comparedWithNewest && joinsHistory) {
            LOG.warn(
                    "Run {} has no position, though its lane does; it raises no alert without --position",
                    facts.runId());
        }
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

    boolean joinsHistory() {
        return joinsHistory;
    }

    /** The subject's results under this run's arguments. */
    Track track(Subject subject) {
        return window.track(subject);
    }

    /** The subject's results in earlier runs of the same change. Empty on the main branch. */
    Track trackInChange(Subject subject) {
        return new Track();
    }

    /** Oldest first. */
    List<LaneRun> earlierRuns() {
        return earlierRuns;
    }

    /** How many of the track's runs this one is compared with. */
    int countEarlier(Track track) {
        return comparedWithNewest ? track.size() : track.countBefore(run.facts());
    }

    /** Shards end in any order, so this is asked of each subject. */
    boolean hasLastWordOn(Track track) {
        return joinsHistory && !superseded && track.countBefore(run.facts()) == track.size();
    }

    /** What was new in another run of this build is new in this one, or running a job again would turn it green. */
    boolean sharesBuildWith(LaneRun other) {
        return run.isOnMainBranch() && Build.isSame(run.facts(), other);
    }
}
