package io.clpulse.cli.questions;

import static java.util.stream.Collectors.joining;

import io.clpulse.cli.questions.document.XmlWriter;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.RunDetails;
import io.clpulse.query.questions.TestResult;
import io.clpulse.query.questions.TestResult.Standing;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run as JUnit XML, with a case for each test and subtest. It holds a failure or an error unless the run passed. */
final class JunitReport {
    private final Questions questions;
    private final Run run;
    private final PrintWriter out;
    private final XmlWriter xml;

    /** What a case holds. */
    private enum Mark {
        PASSED(""),
        FAILURE("failure"),
        ERROR("error"),
        SKIPPED("skipped"),
        /** Surefire's element for a failure that a later pass made up for. */
        FLAKY("flakyFailure");

        final String element;

        Mark(String element) {
            this.element = element;
        }

        static Mark of(Standing standing) {
            Status status = standing.status();
            if (standing.failsRun()) {
                return status == Status.CRASH || status == Status.TIMEOUT ? ERROR : FAILURE;
            }
            if (Statuses.isUnfinished(status)) {
                return ERROR;
            }
            if (standing.flaky()) {
                return FLAKY;
            }
            return Statuses.isPass(status) ? PASSED : SKIPPED;
        }
    }

    JunitReport(Questions questions, Run run, PrintWriter out) {
        this.questions = questions;
        this.run = run;
        this.out = out;
        this.xml = new XmlWriter(out);
    }

    void print() {
        RunDetails details = questions.details(run);
        Map<Mark, Long> counts = new EnumMap<>(Mark.class);
        questions.resultCounts(run).forEach((standing, count) -> counts.merge(Mark.of(standing), count, Long::sum));
        String problem =
                problemOutsideTests(details, counts.containsKey(Mark.FAILURE) || counts.containsKey(Mark.ERROR));
        if (problem != null) {
            counts.merge(Mark.ERROR, 1L, Long::sum);
        }
        out.println("<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
        open("testsuites", counts).newline();
        open("testsuite", counts)
                .attribute("skipped", counts.getOrDefault(Mark.SKIPPED, 0L))
                .attribute(
                        "timestamp",
                        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(LocalDateTime.ofInstant(
                                run.startedAt().truncatedTo(ChronoUnit.SECONDS), ZoneOffset.UTC)))
                .attribute("hostname", details.host())
                .newline();
        writeProperties();
        if (problem != null) {
            xml.open("testcase").attribute("classname", run.suite()).attribute("name", "(the run as a whole)");
            xml.open("error")
                    .attribute("type", run.outcome())
                    .attribute("message", Wording.gist(problem))
                    .text(problem)
                    .end()
                    .end()
                    .newline();
        }
        // A run that ended since it was looked up has results that its outcome here does not cover.
        if (run.ending() != null) {
            questions.forEachResult(run, Integer.MAX_VALUE, this::write);
        }
        xml.end().newline().end().newline().flush();
    }

    private XmlWriter open(String element, Map<Mark, Long> counts) {
        return xml.open(element)
                .attribute("name", run.suite())
                .attribute(
                        "tests",
                        counts.values().stream().mapToLong(Long::longValue).sum())
                .attribute("failures", counts.getOrDefault(Mark.FAILURE, 0L))
                .attribute("errors", counts.getOrDefault(Mark.ERROR, 0L));
    }

    private @Nullable String problemOutsideTests(RunDetails details, boolean someCaseIsRed) {
        String notices = details.notices().stream()
                .filter(notice -> notice.severity() == Severity.FAILURE || notice.severity() == Severity.INCOMPLETE)
                .map(RunDetails.Notice::message)
                .collect(joining("\n"));
        if (!notices.isEmpty()) {
            return notices;
        }
        if (!"completed".equals(run.ending())) {
            return Wording.unfinished(run);
        }
        return run.outcome().equals("passed") || someCaseIsRed
                ? null
                : "the run is " + run.outcome() + ": no test passed, or an execution did not finish";
    }

    private void writeProperties() {
        xml.open("properties").newline();
        property("run_id", run.runId());
        property("outcome", run.outcome());
        property("device", run.device());
        property("driver_version", run.driverVersion());
        property("suite_version", run.suiteVersion());
        property("revision", run.revision());
        property("position", run.position());
        property("job", run.job());
        xml.end().newline();
    }

    private void property(String name, @Nullable Object value) {
        if (value != null) {
            xml.open("property")
                    .attribute("name", name)
                    .attribute("value", value)
                    .end()
                    .newline();
        }
    }

    private void write(TestResult result) {
        Long durationNs = result.durationNs();
        xml.open("testcase")
                .attribute("classname", result.subtest() == null ? run.suite() : result.test())
                .attribute("name", result.subtest() == null ? result.test() : result.subtest())
                .attribute(
                        "time",
                        durationNs == null
                                ? null
                                : BigDecimal.valueOf(durationNs / 1000, 6).toPlainString());
        Mark mark = Mark.of(result.standing());
        if (mark != Mark.PASSED) {
            Status status = result.standing().status();
            String gist = Wording.gist(result.message());
            if (mark == Mark.SKIPPED) {
                String reason = Statuses.isUnexpectedFailure(status) ? "a declared flake failed" : Names.of(status);
                xml.open(mark.element)
                        .attribute("message", gist.isEmpty() ? reason : reason + ": " + gist)
                        .end();
            } else {
                xml.open(mark.element)
                        .attribute("type", Names.of(status))
                        .attribute("message", gist.isEmpty() ? Names.of(status) : gist)
                        .text(body(result))
                        .end();
            }
        }
        if (result.output() != null) {
            xml.open("system-out").text(result.output()).end();
        }
        xml.end().newline();
    }

    private static String body(TestResult result) {
        String iterations = result.executions() > 1 && result.failures() > 0
                ? "Failed %d of %d times, in iterations %s"
                        .formatted(result.failures(), result.executions(), Wording.numbers(result.failedIterations()))
                : null;
        return Stream.of(result.message(), result.location(), iterations, result.rerun())
                .filter(Objects::nonNull)
                .collect(joining("\n"));
    }
}
