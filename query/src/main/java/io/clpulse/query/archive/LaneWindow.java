package io.clpulse.query.archive;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Scope;
import io.clpulse.schemas.Lane;
import io.clpulse.storage.Database;
import java.util.List;

/**
 * The runs of one lane that classes and trends are read from, oldest first.
 *
 * @param database narrowed to these runs
 */
record LaneWindow(Lane lane, Database database, StoredRuns stored, List<LaneRun> runs) {
    /** It is empty for a lane with no history. */
    static LaneWindow of(Database database, Lane lane) {
        StoredRuns stored = StoredRuns.in(database, Scope.of(lane));
        List<LaneRun> runs = stored.window(lane);
        return new LaneWindow(lane, database.ofRuns(StoredRuns.ids(runs)), stored, runs);
    }

    static LaneWindow ofOneRun(Database database, Run run) {
        List<String> ids = List.of(run.runId());
        StoredRuns stored = StoredRuns.among(database, ids, Scope.ALL);
        return new LaneWindow(run.lane(), database.ofRuns(ids), stored, List.of(stored.facts(run.runId())));
    }

    List<String> ids() {
        return StoredRuns.ids(runs);
    }

    List<Run> shown() {
        return runs.stream().map(stored::shown).toList();
    }
}
