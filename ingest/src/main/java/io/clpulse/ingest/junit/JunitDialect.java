package io.clpulse.ingest.junit;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Tally;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JUnit XML as most tools write it, with Surefire's elements for retries. */
public final class JunitDialect implements Dialect {
    private static final Pattern COARSE_TIME = Pattern.compile("[\\d,]*+(?:\\.\\d{0,3})?");
    private static final Set<String> CTEST_CANNOT_START =
            Set.of("Unable to find executable", "Fixture dependency failed", "Required Files Missing");

    private final Results results;
    private final Deque<String> suites = new ArrayDeque<>();
    private Tally cases = new Tally();
    private Tally attempts = new Tally();
    private Totals ofInnermostSuites = new Totals();
    private boolean innermost;
    private boolean uncounted;

    public JunitDialect(Results results) {
        this.results = results;
        results.facts().harness("junit", "junit");
    }

    @Override
    public void openSuite(Element suite) {
        suites.push(suite.attribute("name"));
        innermost = true;
        Times.instant(suite.attribute("timestamp")).ifPresent(results.facts()::startedAt);
        results.facts().host(suite.attribute("hostname"));
    }

    @Override
    public void closeSuite(Element suite) {
        suites.pop();
        for (Element failure : suite.children("failure", "error")) {
            results.notice(
                    Severity.FAILURE,
                    "%s failed outside any test: %s"
                            .formatted(suite.attribute("name"), Objects.toString(message(failure), "no reason given")));
        }
        if (innermost) {
            uncounted |= suite.count("tests") == null;
            ofInnermostSuites = plus(ofInnermostSuites, suite);
        }
        innermost = false;
        if (suites.isEmpty()) {
            Totals ofParts = uncounted ? new Totals() : ofInnermostSuites;
            reconcile(suite.count("tests") == null ? ofParts : plus(new Totals(), suite));
        }
    }

    @Override
    public void testCase(Element test) {
        String name = name(test);
        List<Element> before = test.children("flakyFailure", "flakyError");
        List<Element> failures = test.children("failure", "error");
        for (int index = 0; index < before.size(); index++) {
            emit(failed(name, before.get(index), before.get(index)), index > 0);
        }
        Verdict verdict = failures.isEmpty() ? unfailed(name, test) : failed(name, failures.get(0), test);
        verdict.setDurationNs(test.durationNs(results));
        if (verdict.getDurationNs() != null
                && COARSE_TIME.matcher(test.attribute("time")).matches()) {
            verdict.setDurationResolutionNs(Times.MILLISECOND_NS);
        }
        if (verdict.getStatus() == Status.FAIL
                && test.count("line") != null
                && !test.attribute("file").isEmpty()) {
            verdict.setLocation(test.attribute("file") + ":" + test.count("line"));
        }
        boolean skipped = verdict.getStatus() == Status.DISABLED
                || !test.children("skipped").isEmpty();
        cases.add(skipped && failures.isEmpty() ? Status.SKIP : verdict.getStatus());
        emit(verdict, !before.isEmpty());
        test.children("rerunFailure", "rerunError").forEach(rerun -> emit(failed(name, rerun, rerun), true));
    }

    private String name(Element test) {
        String name = test.attribute("name").strip();
        String group = test.attributes()
                .getOrDefault("classname", Objects.toString(suites.peek(), ""))
                .strip();
        if (name.isEmpty()) {
            return (group + " (outside any test)").strip();
        }
        return group.isEmpty() || name.equals(group) || name.startsWith(group + ".") ? name : group + "." + name;
    }

    private Verdict failed(String name, Element failure, Element holderOfOutput) {
        Verdict verdict = results.next(name).verdict(Status.FAIL, message(failure));
        verdict.setOutput(Excerpt.ofOutput()
                .with(failure.text())
                .with(failure.textOf("stackTrace"))
                .with(holderOfOutput.textOf("system-out"))
                .with(holderOfOutput.textOf("system-err"))
                .text());
        return verdict;
    }

    private Verdict unfailed(String name, Element test) {
        List<Element> skips = test.children("skipped");
        if (!skips.isEmpty()) {
            return results.next(name).verdict(ofSkip(skips.get(0)), message(skips.get(0)));
        }
        return results.next(name)
                .verdict(
                        switch (test.attribute("status").toLowerCase(Locale.ROOT)) {
                            case "fail", "failed", "failure", "error" -> Status.FAIL;
                            case "crash" -> Status.CRASH;
                            case "timeout" -> Status.TIMEOUT;
                            case "incomplete" -> Status.INCOMPLETE;
                            case "skip", "skipped", "ignored", "pending" -> Status.SKIP;
                            case "notrun", "disabled" -> Status.DISABLED;
                            default -> test.attribute("result").equalsIgnoreCase("skipped") ? Status.SKIP : Status.PASS;
                        });
    }

    /** pytest writes an expected failure as a skip, and CTest a test that it could not start. */
    private static Status ofSkip(Element skip) {
        if (skip.attribute("type").equals("pytest.xfail")) {
            return Status.EXPECTED_FAIL;
        }
        return CTEST_CANNOT_START.contains(skip.attribute("message")) ? Status.NOT_RUN : Status.SKIP;
    }

    private void emit(Verdict verdict, boolean retry) {
        verdict.setRetry(retry);
        attempts.add(verdict.getStatus());
        results.emit(verdict);
    }

    /** Some writers count test cases and some count attempts; some leave out a count. */
    private void reconcile(Totals stated) {
        if (!stated.equals(new Totals())) {
            boolean countsAttempts = Objects.requireNonNullElse(stated.getTests(), 0L) > cases.tests()
                    || Objects.requireNonNullElse(stated.getFailed(), 0L) > cases.failed();
            results.reconcile(stated, countsAttempts ? attempts : cases);
        }
        cases = new Tally();
        attempts = new Tally();
        ofInnermostSuites = new Totals();
        uncounted = false;
    }

    private static Totals plus(Totals sum, Element suite) {
        return new Totals(
                plus(sum.getTests(), suite, "tests"),
                null,
                plus(sum.getFailed(), suite, "failures", "errors"),
                plus(sum.getSkipped(), suite, "skipped", "disabled"));
    }

    private static @Nullable Long plus(@Nullable Long sum, Element suite, String... attributes) {
        Long total = sum;
        for (String attribute : attributes) {
            Long count = suite.count(attribute);
            if (count != null) {
                total = Objects.requireNonNullElse(total, 0L) + count;
            }
        }
        return total;
    }

    private static @Nullable String message(Element report) {
        String message = report.attribute("message");
        return Excerpt.ofMessage()
                .with(message.isBlank() ? report.text() : message)
                .text();
    }
}
