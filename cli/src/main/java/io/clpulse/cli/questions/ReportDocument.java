package io.clpulse.cli.questions;

import static io.clpulse.cli.questions.document.Document.row;
import static java.util.stream.Collectors.joining;

import io.clpulse.cli.questions.AnswerOptions.Format;
import io.clpulse.cli.questions.document.Document;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.RunDetails;
import io.clpulse.query.questions.RunTimings;
import io.clpulse.query.questions.StoredBuild;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A run's report for people: what needs attention comes first. */
final class ReportDocument {
    private static final int ROWS_SHOWN = 20;
    private static final int GROUPS_SHOWN = 10;
    private static final int TESTS_IN_A_GROUP = 10;
    private static final int TESTS_ON_A_PAGE = 10_000;

    private final Questions questions;
    private final Run run;
    private final AnswerOptions answer;
    private final Document document = new Document();
    private final EvidenceView evidence;

    ReportDocument(Questions questions, Run run, QueryOptions query, AnswerOptions answer) {
        this.questions = questions;
        this.run = run;
        this.answer = answer;
        this.evidence = new EvidenceView(document, questions, query, answer);
    }

    /** The whole lists every test only on a page, where that does not push the rest out of sight. */
    Document of(@Nullable ReportSection section) {
        RunDetails details = questions.details(run);
        addHead(document, details);
        if (section == null) {
            addNews(document, details, answer.limit(ROWS_SHOWN));
            evidence.addFindingsOf(run.runId());
            addFailures();
            addDoubts(details);
            evidence.addStacks(run.runId());
            evidence.addBuilds(run.runId(), StoredBuild.Which.FAILED);
            evidence.addApiErrors(run.runId());
            evidence.addBuilds(run.runId(), StoredBuild.Which.SUSPECT);
            addTiming();
            if (answer.format == Format.HTML) {
                add(ReportSection.TESTS);
            }
        } else {
            add(section);
        }
        return document;
    }

    private void add(ReportSection section) {
        switch (section) {
            case GROUPS -> addFailures();
            case TIMING -> addTiming();
            case TESTS -> addTests(answer.limit == null ? TESTS_ON_A_PAGE : answer.limit(0));
            case KERNEL_FINDINGS -> evidence.addFindingsOf(run.runId());
            case STACKS -> evidence.addStacks(run.runId());
            case BUILDS -> evidence.addBuilds(run.runId(), StoredBuild.Which.ALL);
            case API_ERRORS -> evidence.addApiErrors(run.runId());
        }
    }

    static void addHead(Document document, RunDetails details) {
        Run run = details.run();
        String outcome = run.outcome().substring(0, 1).toUpperCase(Locale.ROOT)
                + run.outcome().substring(1);
        document.heading(1, outcome + ": " + Wording.lane(run.suite(), run.device()));
        document.facts(facts(details));
    }

    private static Map<String, String> facts(RunDetails details) {
        Run run = details.run();
        Map<String, String> facts = new LinkedHashMap<>();
        long executions = details.testCounts().values().stream()
                .mapToLong(Long::longValue)
                .sum();
        boolean repeated = details.distinctTests() > 0 && details.distinctTests() < executions;
        put(facts, "Tests", repeated ? details.distinctTests() : null);
        facts.put(repeated ? "Executions" : "Tests", executions == 0 ? "none" : counts(details.testCounts()));
        put(facts, "Subtests", details.subtestCounts().isEmpty() ? null : counts(details.subtestCounts()));
        put(
                facts,
                "Lenient passes",
                details.lenientPasses() == 0 ? null : details.lenientPasses() + " (--strict fails them)");
        put(facts, "Launches", details.launches() == 0 ? null : details.launches());
        put(facts, "Ending", "completed".equals(run.ending()) ? null : run.ending());
        put(facts, "Regressions", details.regressions());
        facts.put("Run", run.runId());
        put(facts, "Source", run.source());
        facts.put("Started", Wording.time(run.startedAt()));
        put(facts, "Revision", run.revision());
        put(facts, "Position", run.position());
        put(facts, "Branch", run.branch());
        put(facts, "Base", base(details));
        put(facts, "Job", run.job());
        put(facts, "Selection", details.selection());
        put(facts, "Arguments", "".equals(details.arguments()) ? null : details.arguments());
        put(facts, "Seed", details.seed());
        put(facts, "Suite version", run.suiteVersion());
        put(facts, "Host", details.host());
        put(facts, "Platform", details.platform());
        put(facts, "Driver", run.driverVersion());
        String resolution = details.properties().get("timer_resolution_ns");
        put(facts, "Timer resolution", resolution == null ? null : resolution + " ns");
        put(facts, "Launch trace", details.properties().get("trace"));
        return facts;
    }

    private static @Nullable String base(RunDetails details) {
        if (details.judgedBase() != null) {
            return details.judgedBase().label();
        }
        return details.base();
    }

    static void addNews(Document document, RunDetails details, int mostFindings) {
        details.notes().forEach(document::paragraph);
        if (!details.notices().isEmpty()) {
            document.heading(2, "Notices");
            document.table(
                    List.of("severity", "test", "location", "message"),
                    details.notices().stream()
                            .map(notice -> row(
                                    Names.of(notice.severity()), notice.test(), notice.location(), notice.message()))
                            .toList());
        }
        if (!details.findings().isEmpty()) {
            List<List<String>> rows = details.findings().stream()
                    .limit(mostFindings)
                    .map(finding -> row(finding.kind(), finding.alertId(), finding.title()))
                    .toList();
            document.heading(2, "New against history");
            document.table(List.of("kind", "alert", "what"), rows);
            Wording.noteRest(document, rows.size(), details.findings().size());
        }
    }

    private void addFailures() {
        GroupsView.addTo(
                document,
                "Failures",
                questions.failures(run, answer.limit(GROUPS_SHOWN)),
                answer.limit(TESTS_IN_A_GROUP));
    }

    private void addDoubts(RunDetails details) {
        String incomplete = Names.of(Status.INCOMPLETE);
        if (details.testCounts().containsKey(incomplete)
                || details.subtestCounts().containsKey(incomplete)) {
            GroupsView.addTo(
                    document,
                    "Unfinished",
                    questions.unfinished(run, answer.limit(GROUPS_SHOWN)),
                    answer.limit(TESTS_IN_A_GROUP));
        }
        if (details.flakyTests() > 0) {
            document.heading(2, "Flaky in this run");
            ClassesView.addTo(
                    document, questions.classesWithin(run, Set.of(TestClass.FLAKY), null, answer.limit(ROWS_SHOWN)));
        }
    }

    private void addTiming() {
        RunTimings timings = questions.timings(run, answer.limit(ROWS_SHOWN));
        if (timings.launches().listed().stream().anyMatch(timing -> timing.median() != null)) {
            document.heading(2, "Launches: medians, the most device time first");
            document.table(
                    List.of(
                            "test",
                            "kernel or transfer",
                            "count",
                            "queue to submit",
                            "submit to start",
                            "start to end",
                            "p95"),
                    timings.launches().listed().stream()
                            .map(timing -> row(
                                    Wording.name(timing.series().test(), null),
                                    timing.series().label(),
                                    timing.count(),
                                    Wording.duration(timing.queueToSubmitNs()),
                                    Wording.duration(timing.submitToStartNs()),
                                    Wording.duration(timing.median()),
                                    Wording.duration(timing.p95())))
                            .toList());
            Wording.noteRest(
                    document,
                    timings.launches().listed().size(),
                    timings.launches().total());
        }
        if (timings.measurements().total() > 0) {
            document.heading(2, "Measurements");
            document.table(
                    List.of("test", "measurement", "count", "median", "p95"),
                    timings.measurements().listed().stream()
                            .map(timing -> row(
                                    Wording.name(timing.series().test(), null),
                                    timing.series().label(),
                                    timing.count(),
                                    Wording.quantity(timing.median(), timing.unit()),
                                    Wording.quantity(timing.p95(), timing.unit())))
                            .toList());
            Wording.noteRest(
                    document,
                    timings.measurements().listed().size(),
                    timings.measurements().total());
        }
    }

    private void addTests(int limit) {
        List<List<String>> rows = new ArrayList<>();
        questions.forEachResult(
                run,
                limit,
                result -> rows.add(row(
                        Wording.name(result.test(), result.subtest()),
                        Names.of(result.standing().status()),
                        result.executions() > 1 ? result.failures() + " of " + result.executions() : null,
                        Wording.duration(result.durationNs()),
                        Wording.gist(result.message()))));
        document.heading(2, "Tests");
        document.table(List.of("test", "status", "failed", "duration", "message"), rows);
        if (rows.size() == limit) {
            Wording.noteRest(
                    document,
                    limit,
                    questions.resultCounts(run).values().stream()
                            .mapToLong(Long::longValue)
                            .sum());
        }
    }

    static String counts(Map<String, Long> byStatus) {
        return byStatus.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(joining(", "));
    }

    private static void put(Map<String, String> facts, String name, @Nullable Object value) {
        if (value != null) {
            facts.put(name, value.toString());
        }
    }
}
