package io.clpulse.cli.questions;

import static java.util.stream.Collectors.joining;

import io.clpulse.cli.questions.document.XmlWriter;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.RunDetails;
import io.clpulse.query.questions.TestResult;
import io.clpulse.query.questions.TestResult.Standing;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs as JUnit XML, with a suite for each and a case for each test and subtest. It holds a failure or an error unless
 * the ruling accepts them all.
 */
public final class JunitReport {
    private static final String OWN_SUITE = "clpulse";

    private final Ruling ruling;
    private final XmlWriter xml;

    /** What a case holds. */
    private enum Holds {
        NOTHING(""),
        FAILURE("failure"),
        ERROR("error"),
        SKIPPED("skipped"),
        /** Surefire's element for a failure that a later pass made up for. */
        FLAKY("flakyFailure");

        final String element;

        Holds(String element) {
            this.element = element;
        }
    }

    /** @param problem what went wrong that no test's case shows */
    private record Tallied(
            RunResults results,
            Map<Holds, Long> counts,
            @Nullable String problem) {}

    private JunitReport(Ruling ruling, PrintWriter out) {
        this.ruling = ruling;
        this.xml = new XmlWriter(out);
    }

    public static void print(List<? extends RunResults> runs, Ruling ruling, PrintWriter out) {
        out.println("<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
        new JunitReport(ruling, out).write(runs);
    }

    private void write(List<? extends RunResults> runs) {
        List<Tallied> suites = runs.stream().map(this::tally).toList();
        Map<Holds, Long> totals = new EnumMap<>(Holds.class);
        suites.forEach(suite -> suite.counts().forEach((holds, count) -> totals.merge(holds, count, Long::sum)));
        List<String> problems = new ArrayList<>(ruling.problems());
        if (ruling.gateFailed() && (!problems.isEmpty() || !isRed(totals))) {
            problems.add(ruling.gate());
            runs.forEach(run -> run.details().findings().forEach(finding -> problems.add(finding.title())));
        }
        if (!problems.isEmpty()) {
            totals.merge(Holds.ERROR, 1L, Long::sum);
        }
        open("testsuites", runs.size() == 1 ? runs.get(0).details().run().suite() : OWN_SUITE, totals)
                .newline();
        if (!problems.isEmpty()) {
            open("testsuite", OWN_SUITE, Map.of(Holds.ERROR, 1L))
                    .attribute("skipped", 0)
                    .newline();
            writeProblem(
                    OWN_SUITE, "(the command as a whole)", "failed", String.join("\n", new LinkedHashSet<>(problems)));
            xml.end().newline();
        }
        // Readers take cases of one class and name for one, and would let one device's pass hide another's failure.
        boolean severalLanes =
                runs.stream().map(run -> run.details().run().lane()).distinct().count() > 1;
        suites.forEach(suite -> write(suite, severalLanes));
        xml.end().newline().flush();
    }

    private Tallied tally(RunResults results) {
        RunDetails details = results.details();
        Map<Holds, Long> counts = new EnumMap<>(Holds.class);
        results.counts().forEach((standing, count) -> counts.merge(holds(standing, details), count, Long::sum));
        String problem = ruling.accepts(details) ? null : problemOutsideTests(details, isRed(counts));
        if (problem != null) {
            counts.merge(Holds.ERROR, 1L, Long::sum);
        }
        return new Tallied(results, counts, problem);
    }

    private static boolean isRed(Map<Holds, Long> counts) {
        return counts.containsKey(Holds.FAILURE) || counts.containsKey(Holds.ERROR);
    }

    private Holds holds(Standing standing, RunDetails run) {
        Status status = standing.status();
        boolean counts = standing.failsRun() || Statuses.isUnfinished(status);
        if (ruling.goesByMarks(run)) {
            counts = !ruling.accepts(run) && (standing.mark() == null ? counts : standing.mark() == Mark.NEW);
        }
        if (counts) {
            boolean died = status == Status.CRASH || status == Status.TIMEOUT || Statuses.isUnfinished(status);
            return died ? Holds.ERROR : Holds.FAILURE;
        }
        if (standing.flaky()) {
            return Holds.FLAKY;
        }
        return Statuses.isPass(status) && standing.mark() == null ? Holds.NOTHING : Holds.SKIPPED;
    }

    private static @Nullable String problemOutsideTests(RunDetails details, boolean someCaseIsRed) {
        Run run = details.run();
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
        if (someCaseIsRed) {
            return null;
        }
        return details.findings().isEmpty()
                ? "the run is " + run.outcome() + ": no test passed, or an execution did not finish"
                : details.findings().stream().map(RunDetails.Finding::title).collect(joining("\n"));
    }

    private XmlWriter open(String element, String name, Map<Holds, Long> counts) {
        return xml.open(element)
                .attribute("name", name)
                .attribute(
                        "tests",
                        counts.values().stream().mapToLong(Long::longValue).sum())
                .attribute("failures", counts.getOrDefault(Holds.FAILURE, 0L))
                .attribute("errors", counts.getOrDefault(Holds.ERROR, 0L));
    }

    private void write(Tallied suite, boolean severalLanes) {
        RunDetails details = suite.results().details();
        Run run = details.run();
        String name = severalLanes ? Wording.lane(run.suite(), run.device()) : run.suite();
        open("testsuite", name, suite.counts())
                .attribute("skipped", suite.counts().getOrDefault(Holds.SKIPPED, 0L))
                .attribute(
                        "timestamp",
                        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(LocalDateTime.ofInstant(
                                run.startedAt().truncatedTo(ChronoUnit.SECONDS), ZoneOffset.UTC)))
                .attribute("hostname", details.host())
                .newline();
        writeProperties(details);
        if (suite.problem() != null) {
            writeProblem(name, "(the run as a whole)", run.outcome(), suite.problem());
        }
        suite.results().forEachResult(result -> {
            String parent = severalLanes ? name + ": " + result.test() : result.test();
            write(result, result.subtest() == null ? name : parent, holds(result.standing(), details));
        });
        String news = Stream.concat(
                        details.notes().stream(), details.findings().stream().map(RunDetails.Finding::title))
                .collect(joining("\n"));
        if (!news.isEmpty()) {
            xml.open("system-out").text(news).end().newline();
        }
        xml.end().newline();
    }

    private void writeProblem(String className, String name, String type, String problem) {
        xml.open("testcase").attribute("classname", className).attribute("name", name);
        xml.open("error")
                .attribute("type", type)
                .attribute("message", Wording.gist(problem))
                .text(problem)
                .end()
                .end()
                .newline();
    }

    private void writeProperties(RunDetails details) {
        Run run = details.run();
        xml.open("properties").newline();
        property("run_id", run.runId());
        property("outcome", run.outcome());
        property("judged", details.regressions() != null);
        property("gate", ruling.gate());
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

    private void write(TestResult result, String className, Holds holds) {
        Long durationNs = result.durationNs();
        xml.open("testcase")
                .attribute("classname", className)
                .attribute("name", result.subtest() == null ? result.test() : result.subtest())
                .attribute(
                        "time",
                        durationNs == null
                                ? null
                                : BigDecimal.valueOf(durationNs / 1000, 6).toPlainString());
        String status = Names.of(result.standing().status());
        String gist = Wording.gist(result.message());
        if (holds == Holds.SKIPPED) {
            String reason = whySkipped(result);
            xml.open(holds.element)
                    .attribute("message", gist.isEmpty() ? reason : reason + ": " + gist)
                    .end();
        } else if (holds != Holds.NOTHING) {
            xml.open(holds.element)
                    .attribute("type", status)
                    .attribute("message", gist.isEmpty() ? status : gist)
                    .text(body(result))
                    .end();
        }
        if (result.output() != null) {
            xml.open("system-out").text(result.output()).end();
        }
        xml.end().newline();
    }

    private static String whySkipped(TestResult result) {
        Standing standing = result.standing();
        String mark = mark(result);
        if (mark != null) {
            return Names.of(standing.status()) + " (" + mark + ")";
        }
        if (standing.failsRun()) {
            return Names.of(standing.status()) + " (history excuses it)";
        }
        return Statuses.isUnexpectedFailure(standing.status())
                ? "a declared flake failed"
                : Names.of(standing.status());
    }

    private static @Nullable String mark(TestResult result) {
        Mark mark = result.standing().mark();
        return mark == null ? null : Names.of(mark) + ": " + result.explanation();
    }

    private static String body(TestResult result) {
        String iterations = result.executions() > 1 && result.failures() > 0
                ? "Failed %d of %d times, in iterations %s"
                        .formatted(result.failures(), result.executions(), Wording.numbers(result.failedIterations()))
                : null;
        return Stream.of(result.message(), result.location(), iterations, mark(result), result.rerun())
                .filter(Objects::nonNull)
                .collect(joining("\n"));
    }
}
