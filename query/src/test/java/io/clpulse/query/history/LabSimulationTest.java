package io.clpulse.query.history;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.processors.run.LabelRules;
import io.clpulse.query.archive.ArchiveQuestions;
import io.clpulse.query.history.LabViews.Invariant;
import io.clpulse.query.history.SimulatedLab.Answer;
import io.clpulse.query.history.SimulatedLab.Job;
import io.clpulse.query.questions.Questions;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Summary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class LabSimulationTest {
    private static final int LABS = Integer.getInteger("labs", 10);
    private static final int BUILDS = 100;

    @Test
    void noGuiltyRunIsGreenAndFewInnocentOnesAreRed() {
        List<Answer> answers = new ArrayList<>();
        for (int seed = 1; seed <= LABS; seed++) {
            SimulatedLab lab = new SimulatedLab(seed, new SimulatedLab.Listener() {});
            IntStream.range(0, BUILDS).forEach(build -> lab.nextBuild());
            answers.addAll(lab.answers);
        }
        List<Answer> guilty = answers.stream().filter(Answer::isGuilty).toList();
        List<Answer> innocent =
                answers.stream().filter(answer -> !answer.isGuilty()).toList();
        List<Answer> falseReds =
                innocent.stream().filter(answer -> answer.job().isRed()).toList();
        System.out.printf(
                "%d guilty runs, %d of them green behind a flake in the build before; %d of %d innocent runs red, for %s%n",
                guilty.size(),
                guilty.stream().filter(answer -> !answer.job().isRed()).count(),
                falseReds.size(),
                innocent.size(),
                falseReds.stream()
                        .flatMap(answer -> answer.job().judged().getFirstMarks().stream())
                        .filter(mark -> mark.getMark() == Mark.NEW)
                        .collect(groupingBy(FailureMark::getReason, counting())));

        assertThat(falseGreens(guilty, answer -> answer.job().isRed())).isEmpty();
        assertThat(falseReds.size()).isLessThan(innocent.size() / 20);
        assertThat(falseGreens(guilty, answer -> isRedByNameAlone(answer, answers)))
                .as("under a gate that goes by names")
                .isNotEmpty();
    }

    @Test
    void everyViewAgreesWithTheGateAndTheTruth(@TempDir Path folder) {
        List<LabViews> seen = new ArrayList<>();
        List<String> removed = new ArrayList<>();
        try (HistoryStage stage = new HistoryStage(folder, 1, LabelRules.DEFAULT);
                Questions questions = new ArchiveQuestions(stage.archive.openDatabase())) {
            SimulatedLab lab = new SimulatedLab(Long.getLong("seed", 1), new SimulatedLab.Listener() {
                @Override
                public void receive(List<Event> events, List<Summary> parts) {
                    stage.keep(events);
                    stage.receive(parts);
                }

                @Override
                public void remove(String runId) {
                    stage.settle();
                    stage.amender.remove(List.of(runId));
                    stage.settle();
                    removed.add(runId);
                }
            });
            for (int build = 1; build <= 60; build++) {
                lab.nextBuild();
                if (build % 5 == 0) {
                    stage.settle();
                    seen.add(LabViews.of(lab, questions));
                }
            }
        }

        assertThat(removed).isNotEmpty();
        for (Invariant invariant : Invariant.values()) {
            assertThat(IntStream.range(0, seen.size()).filter(index -> !invariant.holds(seen.get(index))))
                    .as("the checks at which %s fails", invariant)
                    .isEmpty();
            assertThat(seen.stream().anyMatch(views -> !invariant.holds(damaged(views, invariant))))
                    .as("%s can fail", invariant)
                    .isTrue();
        }
    }

    private static List<String> falseGreens(List<Answer> guilty, Predicate<Answer> isRed) {
        return guilty.stream()
                .filter(answer -> !answer.isDisguised() && !isRed.test(answer))
                .map(answer -> answer.job().judged() + " after "
                        + (answer.before() == null ? null : answer.before().failed()))
                .toList();
    }

    /** Excuses every test that failed in its shard's previous run of the main branch. */
    private static boolean isRedByNameAlone(Answer answer, List<Answer> all) {
        Job job = answer.job();
        for (int index = IntStream.range(0, all.size())
                                .filter(at -> all.get(at) == answer)
                                .findFirst()
                                .orElseThrow()
                        - 1;
                index >= 0;
                index--) {
            Job previous = all.get(index).job();
            if (!previous.change() && previous.shard() == job.shard()) {
                return !previous.failed().keySet().containsAll(job.failed().keySet());
            }
        }
        return true;
    }

    /** The views as a fault that this invariant is for would make them. */
    private static LabViews damaged(LabViews views, Invariant invariant) {
        Set<String> healthy = Set.of(SimulatedLab.testsOf(0).get(0));
        return new LabViews(
                views.jobs(),
                invariant == Invariant.THE_OVERVIEW_SHOWS_THE_WORST_SHARD ? Outcome.PASSED : views.overview(),
                invariant == Invariant.A_REPORT_HAS_THE_GATES_MARKS
                        ? views.newInReport().keySet().stream().collect(toMap(runId -> runId, runId -> Set.of()))
                        : views.newInReport(),
                invariant == Invariant.WHAT_IS_NEW_IN_THE_DIFF_WAS_RED ? healthy : views.newInDiff(),
                invariant == Invariant.A_BROKEN_TEST_HAS_AN_ALERT ? Set.of() : views.alerted(),
                invariant == Invariant.A_PASSING_TEST_IS_NOT_CALLED_BROKEN ? healthy : views.alertedAsBroken());
    }
}
