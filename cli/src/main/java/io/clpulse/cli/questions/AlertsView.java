package io.clpulse.cli.questions;

import static io.clpulse.cli.questions.document.Document.row;
import static io.clpulse.cli.terminal.TerminalText.count;

import io.clpulse.cli.questions.document.Document;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.RunLabel;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.query.questions.StoredAlert.State;
import io.clpulse.query.questions.StoredAlert.Test;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Payloads;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Alerts, for programs and for people. */
final class AlertsView {
    private static final int DETAIL_LINES = 20;

    /** An alert names a measurement's series with its unit, as in {@code bandwidth [GB/s]}. */
    private static final Pattern MEASURED_IN = Pattern.compile("\\[([^\\[]+)]$");

    private static final Columns<Test> TESTS = new Columns<Test>()
            .add("test", Test::test)
            .add("subtest", Test::subtest)
            .add("series", Test::series)
            .add("before", Test::before)
            .add("after", Test::after)
            .add("recovered", Test::recovered)
            .add("gone", Test::gone)
            .add("kernel", Test::kernel)
            .add("finding", Test::finding);

    static final Columns<StoredAlert> COLUMNS = new Columns<StoredAlert>()
            .add("alert_id", StoredAlert::alertId)
            .add("kind", StoredAlert::kind)
            .add("state", StoredAlert::state)
            .add("suite", StoredAlert::suite)
            .add("device", StoredAlert::device)
            .add("title", StoredAlert::title)
            .add("detail", StoredAlert::detail)
            .add("last_good_position", StoredAlert::lastGood, RunLabel::position)
            .add("last_good_revision", StoredAlert::lastGood, RunLabel::revision)
            .add("last_good_run_id", StoredAlert::lastGood, RunLabel::runId)
            .add("first_bad_position", alert -> alert.firstBad().position())
            .add("first_bad_revision", alert -> alert.firstBad().revision())
            .add("first_bad_run_id", alert -> alert.firstBad().runId())
            .add("raised_position", alert -> alert.raised().position())
            .add("raised_at", StoredAlert::raisedAt)
            .add("changes", StoredAlert::changes)
            .add("muted_until", StoredAlert::mutedUntil)
            .add("note", StoredAlert::note)
            .add("test_count", StoredAlert::testCount)
            .add("tests", alert -> TESTS.table(alert.tests()).objects());

    private AlertsView() {}

    static Document list(Found<StoredAlert> found) {
        Document document = new Document();
        List<StoredAlert> alerts = found.listed();
        boolean manyLanes = alerts.stream().map(AlertsView::lane).distinct().count() > 1;
        document.heading(
                1,
                count(found.total(), "alert") + (alerts.isEmpty() || manyLanes ? "" : " for " + lane(alerts.get(0))));
        document.table(
                List.of("id", "kind", "state", "tests", "first bad", "lane", "title"),
                alerts.stream()
                        .map(alert -> row(
                                alert.alertId(),
                                Names.of(alert.kind()),
                                state(alert),
                                alert.testCount(),
                                alert.firstBad().label(),
                                manyLanes ? lane(alert) : null,
                                Wording.gist(alert.title())))
                        .toList());
        Wording.noteRest(document, alerts.size(), found.total());
        return document;
    }

    static Document inFull(List<StoredAlert> alerts, Questions questions, QueryOptions query, AnswerOptions answer) {
        Document document = new Document();
        EvidenceView evidence = new EvidenceView(document, questions, query, answer);
        for (StoredAlert alert : alerts) {
            document.heading(1, alert.title());
            document.facts(facts(alert));
            document.excerpt(Objects.requireNonNullElse(alert.detail(), ""), DETAIL_LINES);
            document.table(
                    List.of("test", "finding", "kernel", "series", "before", "after", "change", "now"),
                    alert.tests().stream()
                            .map(test -> row(
                                    Wording.name(test.test(), test.subtest()),
                                    test.finding(),
                                    test.kernel(),
                                    test.series(),
                                    Wording.quantity(test.before(), unitOf(test)),
                                    Wording.quantity(test.after(), unitOf(test)),
                                    Wording.change(test.before(), test.after()),
                                    test.gone() ? "gone" : test.recovered() ? "recovered" : null))
                            .toList());
            Wording.noteRest(document, alert.tests().size(), alert.testCount());
            evidence.addBehind(alert);
        }
        return document;
    }

    private static Map<String, String> facts(StoredAlert alert) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Alert", alert.alertId());
        facts.put("Kind", Names.of(alert.kind()));
        facts.put("State", state(alert));
        if (alert.note() != null) {
            facts.put("Note", alert.note());
        }
        facts.put("Lane", lane(alert));
        if (alert.lastGood() != null) {
            facts.put("Last good", alert.lastGood().label());
        }
        facts.put("First bad", alert.firstBad().label());
        if (!alert.changes().isEmpty()) {
            facts.put("Also changed", String.join("; ", alert.changes()));
        }
        facts.put(
                "Raised",
                Wording.time(alert.raisedAt()) + " by " + alert.raised().label());
        return facts;
    }

    private static String unitOf(Test test) {
        Matcher unit = MEASURED_IN.matcher(Objects.requireNonNullElse(test.series(), ""));
        return unit.find() ? unit.group(1) : Payloads.NANOSECONDS;
    }

    private static String state(StoredAlert alert) {
        return alert.state() == State.MUTED && alert.mutedUntil() != null
                ? "muted until " + Wording.time(alert.mutedUntil())
                : Names.of(alert.state());
    }

    private static String lane(StoredAlert alert) {
        return Wording.lane(alert.suite(), alert.device());
    }
}
