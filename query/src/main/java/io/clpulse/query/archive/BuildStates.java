package io.clpulse.query.archive;

import static java.util.stream.Collectors.toMap;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.BuildState;
import io.clpulse.query.questions.BuildState.Awaited;
import io.clpulse.query.questions.BuildState.GateState;
import io.clpulse.query.questions.BuildState.Judged;
import io.clpulse.query.questions.BuildState.Part;
import io.clpulse.query.questions.ListedRun;
import io.clpulse.query.questions.RunFilter;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Says how a build stands across its lanes. */
final class BuildStates {
    private static final Sql JUDGEMENTS = Sql.load(BuildStates.class, "build-judgements.sql");
    private static final int MOST_OTHER_BUILDS = 10;

    private BuildStates() {}

    static BuildState of(Database database, BuildRuns build) {
        List<LaneRun> runs = build.all();
        Database own = database.ofRuns(StoredRuns.ids(runs));
        Map<String, ListedRun> listed = RunSearch.page(own, RunFilter.of(Scope.ALL), Slice.ALL).stream()
                .collect(toMap(ListedRun::runId, run -> run));
        Map<String, Judged> judged = new HashMap<>();
        own.forEach(JUDGEMENTS, row -> judged.put(StoredRuns.id(row), judged(row)));
        BuildOutcomes outcomes = build.outcomes(database);
        List<Part> parts = runs.stream()
                .flatMap(run -> Stream.ofNullable(listed.get(run.runId()))
                        .map(row -> new Part(
                                row,
                                outcomes.isReplaced(run),
                                build.stored().notices(run).stream()
                                        .map(Notice::getMessage)
                                        .toList(),
                                judged.get(run.runId()))))
                .toList();
        List<Awaited> awaited = AwaitedParts.of(database, build);
        Outcome worst = outcomes.outcome(outcomes.worst(runs));
        return new BuildState(
                build.stored().shown(build.anchor()),
                build.byJob(),
                build.anchor().isChange(),
                worst == Outcome.PASSED && !awaited.isEmpty() ? Outcome.INCOMPLETE : worst,
                gate(parts, awaited),
                parts,
                awaited,
                build.otherBuilds(MOST_OTHER_BUILDS));
    }

    private static GateState gate(List<Part> parts, List<Awaited> awaited) {
        GateState gate = awaited.isEmpty() ? GateState.PASSED : GateState.WAITING;
        for (Part part : parts.stream().filter(any -> !any.replaced()).toList()) {
            Judged judgement = part.judgement();
            if (judgement == null) {
                gate = GateState.WAITING;
            } else if (judgement.regressions() > 0) {
                return GateState.FAILED;
            }
        }
        return gate;
    }

    private static Judged judged(Row row) {
        return new Judged(
                row.number("regressions"),
                row.number("excused"),
                row.number("new_skips"),
                row.number("fallback_tests"),
                RunReports.findings(row),
                AnswerRows.texts(row, "notes"),
                AnswerRows.labelOrNull(row, "base"));
    }
}
