package io.clpulse.query.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.processors.history.HistoryStore;
import io.clpulse.processors.run.LabelRules;
import io.clpulse.query.amend.Amended;
import io.clpulse.query.amend.Amender;
import io.clpulse.query.amend.Relabelling;
import io.clpulse.query.amend.Relabelling.Field;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("long")
class AmendedLaneTest {
    private static final int RUNS = 75;
    private static final int RUNS_BETWEEN_AMENDMENTS = 22;
    private static final String OPEN_ALERTS = "SELECT DISTINCT first_bad_run_id FROM alerts WHERE state = 'open'";

    @TempDir
    Path folder;

    private final List<HistoryStage> stages = new ArrayList<>();

    @AfterEach
    void close() {
        stages.forEach(HistoryStage::close);
    }

    /** With three partitions, the two devices' lanes have different owners. */
    @ParameterizedTest
    @CsvSource({"1, 1", "3, 3"})
    void aLaneAmendedAfterwardsEqualsTheLaneThatWasAlwaysSo(long seed, int partitions) {
        Random random = new Random(seed);
        List<List<Summary>> runs =
                Stream.generate(new RandomRuns(seed)::next).limit(RUNS).toList();
        Map<String, List<Summary>> truth = new HashMap<>();
        for (List<Summary> run : runs) {
            infoOf(run).setDevice("gpu");
            truth.put(run.get(0).getRunId(), run);
        }
        HistoryStage amended = stage(partitions, LabelRules.DEFAULT);

        for (int arrived = 1; arrived <= RUNS; arrived++) {
            amended.receive(runs.get(arrived - 1));
            if (arrived % RUNS_BETWEEN_AMENDMENTS == 0) {
                amended.settle();
                for (int count = 0; count < 3; count++) {
                    String runId = runs.get(arrived - 1 - random.nextInt(count == 0 ? arrived : 20))
                            .get(0)
                            .getRunId();
                    amendAtRandom(amended.amender, runId, truth, random);
                }
                if (random.nextBoolean()) {
                    amended.settle();
                }
                if (random.nextBoolean()) {
                    amended.restartFromTheFirstOffset();
                }
            }
        }
        amended.settle();
        HistoryStage alwaysSo = stage(partitions, LabelRules.DEFAULT);
        runs.stream()
                .map(run -> run.get(0).getRunId())
                .distinct()
                .filter(truth::containsKey)
                .forEach(runId -> alwaysSo.receive(truth.get(runId)));
        alwaysSo.settle();

        assertThat(amended.rows("FROM alert_versions WHERE withdrawn")).isNotEmpty();
        for (String view : List.of("runs", "test_summaries", "judgements", "marks", "alerts", "speedups")) {
            String query = "SELECT COLUMNS(lambda c: c NOT LIKE 'summary_%' AND c <> 'version') FROM " + view;
            assertThat(amended.rows(query)).as(view).containsExactlyInAnyOrderElementsOf(alwaysSo.rows(query));
        }
    }

    @Test
    void aRemovedFailureExcusesNothingAndItsResentSummaryDoesNotBringItBack() {
        HistoryStage stage = stage(1, LabelRules.DEFAULT);
        stage.judge(HistoryStage.run("run-1", "gpu", Status.PASS, Ending.COMPLETED));
        List<Summary> mistake = HistoryStage.run("run-2", "gpu", Status.FAIL, Ending.COMPLETED);
        stage.judge(mistake);

        Amended removal = stage.amender.remove(List.of("latest"));
        assertThat(stage.amender.isReplayed(removal)).isFalse();
        stage.judge(mistake);
        assertThat(stage.amender.isReplayed(removal)).isTrue();
        assertThat(stage.rows("FROM alerts")).isEmpty();
        stage.judge(HistoryStage.run("run-3", "gpu", Status.FAIL, Ending.COMPLETED));

        assertThat(stage.rows("SELECT run_id, regressions FROM judgements")).containsOnly("[run-1, 0]", "[run-3, 1]");
        assertThat(stage.rows(OPEN_ALERTS)).containsExactly("[run-3]");
        assertThat(stage.rows("SELECT first_offset FROM replays")).containsExactly("[3]");
    }

    @Test
    void alertsThatWereHeldBackAreRaisedEvenIfAFormerOwnerStoresItsReplayFirst() {
        HistoryStage stage = stage(1, LabelRules.DEFAULT);
        stage.judge(HistoryStage.run("run-1", "gpu", Status.PASS, Ending.COMPLETED));
        stage.judge(HistoryStage.run("run-2", "gpu", Status.PASS, Ending.COMPLETED));
        Amended removal = stage.amender.remove(List.of("run-2"));

        stage.receive(HistoryStage.run("run-3", "gpu", Status.FAIL, Ending.COMPLETED));
        try (LaneReplay late = LaneReplay.start(
                stage.archive, removal.lanes().get(0), removal.amendment(), new HistoryStore.Place("topic", 0, 4))) {
            assertThat(late.step(4)).isTrue();
        }
        stage.settle();

        assertThat(stage.rows(OPEN_ALERTS)).containsExactly("[run-3]");
    }

    @Test
    void aRemovedFixOpensItsAlertAgain() {
        HistoryStage stage = stage(1, LabelRules.DEFAULT);
        stage.judge(HistoryStage.run("run-1", "gpu", Status.PASS, Ending.COMPLETED));
        stage.judge(HistoryStage.run("run-2", "gpu", Status.FAIL, Ending.COMPLETED));
        stage.judge(HistoryStage.run("run-3", "gpu", Status.PASS, Ending.COMPLETED));
        assertThat(stage.rows(OPEN_ALERTS)).isEmpty();

        stage.amender.remove(List.of("run-3"));
        stage.settle();

        assertThat(stage.rows(OPEN_ALERTS)).containsExactly("[run-2]");
    }

    @Test
    void theRestOfALostRunFollowsItsAmendmentAndIsJudgedSoThatItsSenderGoesOn() {
        HistoryStage stage = stage(3, LabelRules.DEFAULT);
        stage.judge(HistoryStage.run("run-1", "other", Status.PASS, Ending.COMPLETED));
        stage.judge(HistoryStage.run("run-2", "gpu", Status.FAIL, Ending.LOST));
        stage.judge(HistoryStage.run("run-3", "gpu", Status.FAIL, Ending.LOST));
        stage.amender.relabel(List.of("run-2"), new Relabelling(Map.of(Field.DEVICE, "other"), Set.of()));
        stage.amender.remove(List.of("run-3"));
        stage.settle();

        for (String runId : List.of("run-2", "run-3")) {
            List<Summary> whole = HistoryStage.run(runId, "gpu", Status.FAIL, Ending.COMPLETED);
            stage.judge(whole);
            assertThat(stage.archive.isJudged(runId, whole.get(0).getVersion())).isTrue();
        }

        assertThat(stage.rows("SELECT run_id, device, ending FROM runs"))
                .containsOnly("[run-1, other, completed]", "[run-2, other, completed]");
        assertThat(stage.rows("SELECT DISTINCT kind, device FROM alerts WHERE state = 'open'"))
                .containsExactly("[new_failure, other]");
    }

    @ParameterizedTest
    @CsvSource({"old, new", "new, old"})
    void anAliasJoinsTheStoredRunsOfTwoNamesInEitherDirection(String reported, String lane) {
        HistoryStage stage = stage(3, new LabelRules(Set.of("main"), Map.of(reported, lane)));
        stage.judge(HistoryStage.run("run-1", "old", Status.FAIL, Ending.COMPLETED));
        stage.judge(HistoryStage.run("run-2", "new", Status.FAIL, Ending.COMPLETED));

        assertThat(stage.amender.applyAliases().lanes())
                .containsOnly(new Lane("suite", "old"), new Lane("suite", "new"));
        stage.settle();

        assertThat(stage.rows("SELECT device, properties['reported_device'] FROM runs"))
                .containsOnly("[%s, null]".formatted(lane), "[%s, %s]".formatted(lane, reported));
        assertThat(stage.rows("SELECT run_id, mark FROM marks")).containsOnly("[run-1, new]", "[run-2, known]");
        assertThat(stage.amender.applyAliases().runIds()).isEmpty();
    }

    @Test
    void nothingIsAmendedUnlessEveryWordNamesOneJudgedRun() {
        HistoryStage stage = stage(1, LabelRules.DEFAULT);
        stage.judge(HistoryStage.run("run-1", "gpu", Status.PASS, Ending.COMPLETED));
        stage.judge(HistoryStage.run("run-2", "gpu", Status.PASS, Ending.COMPLETED));
        stage.judge(HistoryStage.run("run-3", "gpu", Status.PASS, null));
        stage.amender.remove(List.of("run-2"));

        Map.of(
                        "run-3", "the run run-3 is still running",
                        "run-2", "the run run-2 has been removed",
                        "run-9", "no run has the id run-9",
                        "run-", "fits the ids of 2 runs",
                        "1", "too short")
                .forEach((word, reason) -> assertThatThrownBy(() -> stage.amender.remove(List.of("run-1", word)))
                        .hasMessageContaining(reason));
        assertThat(stage.rows("FROM removed_runs")).containsExactly("[run-2]");
    }

    private static void amendAtRandom(Amender amender, String runId, Map<String, List<Summary>> truth, Random random) {
        List<Summary> parts = truth.get(runId);
        if (parts == null) {
            return;
        }
        Map<Field, Object> values = List.<Map<Field, Object>>of(
                        Map.of(),
                        Map.of(),
                        Map.of(Field.DEVICE, "other"),
                        Map.of(Field.POSITION, (long) random.nextInt(RUNS), Field.REVISION, "moved"),
                        Map.of(Field.BASE, "position:20"))
                .get(random.nextInt(5));
        if (values.isEmpty()) {
            amender.remove(List.of(runId));
            truth.remove(runId);
            return;
        }
        amender.relabel(List.of(runId), new Relabelling(values, Set.of()));
        List<Summary> relabelled =
                parts.stream().map(part -> Summary.newBuilder(part).build()).toList();
        RunInfo info = infoOf(relabelled);
        values.forEach((field, value) -> info.put(Names.of(field), value));
        truth.put(runId, relabelled);
    }

    private static RunInfo infoOf(List<Summary> parts) {
        return ((RunSummary) parts.get(parts.size() - 1).getPayload()).getInfo();
    }

    private HistoryStage stage(int partitions, LabelRules rules) {
        stages.add(new HistoryStage(folder.resolve("archive-" + stages.size()), partitions, rules));
        return stages.get(stages.size() - 1);
    }
}
