package io.clpulse.ingest.gtest;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Tally;
import io.clpulse.ingest.junit.Dialect;
import io.clpulse.ingest.junit.Element;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.SourceLocation;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** The meaning of GoogleTest's XML and JSON reports, which hold the same things. */
public final class GtestReport implements Dialect {
    private static final Pattern COUNT = Pattern.compile("\\d{1,15}");

    private final Results results;
    private final Deque<String> suites = new ArrayDeque<>();
    private Tally tally = new Tally();

    public GtestReport(Results results) {
        this.results = results;
    }

    @Override
    public void openSuite(Element suite) {
        if (suites.isEmpty()) {
            describe(suite.attributes());
        }
        suites.push(suite.attribute("name"));
    }

    @Override
    public void closeSuite(Element suite) {
        suites.pop();
        if (suites.isEmpty()) {
            describe(RecordedProperties.of(suite));
            results.reconcile(new Totals(suite.count("tests"), null, suite.count("failures"), null), tally);
            tally = new Tally();
        }
    }

    @Override
    public void testCase(Element test) {
        Map<String, String> properties = RecordedProperties.of(test);
        String suite = test.attribute("classname").isEmpty()
                ? Objects.toString(suites.peek(), "")
                : test.attribute("classname");
        boolean nameless = test.attribute("name").isEmpty();
        Execution execution =
                results.next(nameless ? suite + " (outside any test)" : suite + "." + test.attribute("name"));
        Verdict verdict = execution.verdict(status(test, properties));
        if (!nameless) {
            tally.add(verdict.getStatus());
        }
        List<Element> reports = test.children(verdict.getStatus() == Status.FAIL ? "failure" : "skipped");
        if (!reports.isEmpty()) {
            explain(verdict, reports);
        }
        if (verdict.getStatus() != Status.DISABLED && verdict.getStatus() != Status.NOT_RUN) {
            verdict.setDurationNs(test.durationNs(results));
            verdict.setDurationResolutionNs(verdict.getDurationNs() == null ? null : Times.MILLISECOND_NS);
        }
        verdict.setParameters(properties.getOrDefault("value_param", properties.get("type_param")));
        PerfStatistics.ofProperties(properties, execution).forEach(results::emit);
        results.emit(verdict);
    }

    private void describe(Map<String, String> root) {
        String module = root.get("cv_module_name");
        String openCv = module == null ? "opencv" : "opencv-" + module;
        results.facts().harness("gtest", root.containsKey("cv_version") ? openCv : "gtest");
        Times.instant(root.getOrDefault("timestamp", "")).ifPresent(results.facts()::startedAt);
        if (COUNT.matcher(root.getOrDefault("random_seed", "")).matches()) {
            results.facts().seed(Long.parseLong(root.getOrDefault("random_seed", "")));
        }
        OpenCvFacts.describe(root, results);
    }

    private static Status status(Element test, Map<String, String> properties) {
        String status = test.attribute("status").toLowerCase(Locale.ROOT);
        if (!test.children("failure").isEmpty() || !test.children("error").isEmpty()) {
            return Status.FAIL;
        }
        if (status.equals("notrun")) {
            return Status.DISABLED;
        }
        if (test.attribute("result").equalsIgnoreCase("skipped")
                || !test.children("skipped").isEmpty()) {
            return Status.SKIP;
        }
        return switch (properties.getOrDefault("custom_status", "")) {
            case "skipped", "noimpl" -> Status.SKIP;
            case "disabled" -> Status.DISABLED;
            case "failed" -> Status.FAIL;
            // --gtest_list_tests writes the same report without having run anything.
            default -> status.isEmpty() && test.attribute("time").isEmpty() ? Status.NOT_RUN : Status.PASS;
        };
    }

    /** Each report is a line with the location, then the text. */
    private static void explain(Verdict verdict, List<Element> reports) {
        String first = reports.get(0).textOrMessage();
        String heading = first.lines().findFirst().orElse("");
        verdict.setLocation(SourceLocation.atEndOf(heading));
        boolean located = verdict.getLocation() != null || heading.equals("unknown file");
        verdict.setMessage(Excerpt.ofMessage()
                .with(located ? first.substring(heading.length()) : first)
                .text());
        if (verdict.getStatus() == Status.FAIL) {
            Excerpt output = Excerpt.ofOutput();
            reports.forEach(report -> output.with(report.textOrMessage()));
            verdict.setOutput(output.text());
        }
    }
}
