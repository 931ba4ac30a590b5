package io.clpulse.query.history;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.clpulse.query.history.SimulatedLab.Job;
import io.clpulse.query.questions.Diff;
import io.clpulse.query.questions.FailureGroup;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Outcome;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the archive shows of a simulated lab's latest build.
 *
 * @param newInReport by run, the tests that its report marks as new
 * @param newInDiff the new failures in the diff of the latest build, among the tests that passed in the one before
 * @param alerted the tests that keep an alert about failures or flakes open
 * @param alertedAsBroken those that keep an alert about failures open
 */
record LabViews(
        List<Job> jobs,
        Outcome overview,
        Map<String, Set<String>> newInReport,
        Set<String> newInDiff,
        Set<String> alerted,
        Set<String> alertedAsBroken) {
    private static final int RUNS_REPORTED = 4;

    /** Each is true of any views of a lab. */
    enum Invariant {
        THE_OVERVIEW_SHOWS_THE_WORST_SHARD,
        A_REPORT_HAS_THE_GATES_MARKS,
        WHAT_IS_NEW_IN_THE_DIFF_WAS_RED,
        A_BROKEN_TEST_HAS_AN_ALERT,
        A_PASSING_TEST_IS_NOT_CALLED_BROKEN;

        boolean holds(LabViews views) {
            List<Job> build = views.latestBuild();
            return switch (this) {
                case THE_OVERVIEW_SHOWS_THE_WORST_SHARD ->
                    (views.overview == Outcome.PASSED)
                            == lastOfEachShard(build)
                                    .allMatch(job -> job.failed().isEmpty());
                case A_REPORT_HAS_THE_GATES_MARKS ->
                    views.jobs.stream()
                            .filter(job -> views.newInReport.containsKey(job.id()))
                            .allMatch(job -> newAtTheGate(job).equals(views.newInReport.get(job.id())));
                case WHAT_IS_NEW_IN_THE_DIFF_WAS_RED ->
                    views.newInDiff.stream()
                            .allMatch(test -> build.stream()
                                    .anyMatch(job ->
                                            newAtTheGate(job).contains(test) || views.overtookItsPredecessor(job)));
                case A_BROKEN_TEST_HAS_AN_ALERT ->
                    lastOfEachShard(build)
                            .allMatch(job -> job.failed().keySet().stream()
                                    .filter(test -> job.code().dead()
                                            || job.code().faults().containsKey(test))
                                    .allMatch(views.alerted::contains));
                case A_PASSING_TEST_IS_NOT_CALLED_BROKEN ->
                    lastOfEachShard(build)
                            .allMatch(job -> SimulatedLab.testsOf(job.shard()).stream()
                                    .allMatch(test ->
                                            job.failed().containsKey(test) || !views.alertedAsBroken.contains(test)));
            };
        }
    }

    static LabViews of(SimulatedLab lab, Questions questions) {
        List<Job> jobs = List.copyOf(lab.jobs);
        Map<String, Set<String>> newInReport = new HashMap<>();
        for (Job job : jobs.subList(jobs.size() - RUNS_REPORTED, jobs.size())) {
            newInReport.put(
                    job.id(),
                    questions.failures(questions.run(job.id()).orElseThrow(), 100).listed().stream()
                            .flatMap(group -> group.tests().stream())
                            .filter(test -> test.mark() == Mark.NEW)
                            .map(FailureGroup.FailedTest::test)
                            .collect(toSet()));
        }
        Set<String> newInDiff = questions
                .diff(null, "position:" + latestPosition(jobs), Scope.ALL, Diff.DEFAULT_THRESHOLD, Slice.first(100))
                .changes()
                .stream()
                .filter(change -> change.kind() == Diff.Kind.NEW_FAILURE && "pass".equals(change.before()))
                .map(Diff.Change::test)
                .collect(toSet());
        return new LabViews(
                jobs,
                questions.lanes(Slice.ALL).get(0).outcome(),
                newInReport,
                newInDiff,
                alerted(questions, AlertKind.NEW_FAILURE, AlertKind.NEW_FLAKE),
                alerted(questions, AlertKind.NEW_FAILURE));
    }

    private static Set<String> alerted(Questions questions, AlertKind... kinds) {
        return questions.alerts(Scope.ALL, StoredAlert.UNRESOLVED, Set.of(kinds), Slice.ALL).listed().stream()
                .flatMap(alert -> alert.tests().stream())
                .filter(test -> !test.recovered() && !test.gone())
                .map(StoredAlert.Test::test)
                .collect(toSet());
    }

    private List<Job> latestBuild() {
        int position = latestPosition(jobs);
        return jobs.stream()
                .filter(job -> !job.change() && job.position() == position)
                .toList();
    }

    /** The gate could not know of a run that came after it. */
    private boolean overtookItsPredecessor(Job job) {
        return jobs.subList(jobs.indexOf(job), jobs.size()).stream()
                .anyMatch(
                        other -> !other.change() && other.shard() == job.shard() && other.position() < job.position());
    }

    private static int latestPosition(List<Job> jobs) {
        return jobs.stream()
                .filter(job -> !job.change())
                .mapToInt(Job::position)
                .max()
                .orElseThrow();
    }

    private static Stream<Job> lastOfEachShard(List<Job> build) {
        return build.stream().collect(toMap(Job::shard, job -> job, (earlier, later) -> later)).values().stream();
    }

    private static Set<String> newAtTheGate(Job job) {
        return job.judged().getFirstMarks().stream()
                .filter(mark -> mark.getMark() == Mark.NEW)
                .map(FailureMark::getTest)
                .collect(toSet());
    }
}
