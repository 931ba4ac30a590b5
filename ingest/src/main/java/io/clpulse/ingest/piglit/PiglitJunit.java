package io.clpulse.ingest.piglit;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Tally;
import io.clpulse.ingest.junit.Dialect;
import io.clpulse.ingest.junit.Element;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** piglit's JUnit report. With --junit-subtests, a test is a suite within the suite. */
public final class PiglitJunit implements Dialect {
    private static final String ROOT = "piglit.";
    private static final Pattern TRAILER = Pattern.compile("\npid: .*+\nstart time: ([\\d.]{1,30})\nend time: ");

    private final Results results;
    private final Map<String, Status> subtests = new LinkedHashMap<>();
    private Tally tally = new Tally();
    private boolean inTest;

    public PiglitJunit(Results results) {
        this.results = results;
        results.facts().harness("piglit", "piglit");
    }

    @Override
    public void openSuite(Element suite) {
        inTest = suite.attribute("name").startsWith(ROOT);
    }

    @Override
    public void testCase(Element test) {
        if (inTest) {
            subtests.put(test.attribute("name"), status(test));
        } else {
            emit(test.attribute("classname") + "." + test.attribute("name"), test, status(test));
        }
    }

    @Override
    public void closeSuite(Element suite) {
        if (inTest) {
            Status worst = subtests.values().stream().reduce(Status.SKIP, Statuses::worse);
            boolean interrupted = !suite.children("failure").isEmpty();
            emit(suite.attribute("name"), suite, interrupted ? Status.INCOMPLETE : worst);
            subtests.clear();
            inTest = false;
        } else if (suite.count("tests") != null) {
            results.reconcile(new Totals(suite.count("tests"), null, null, null), tally);
            tally = new Tally();
        }
    }

    private void emit(String dottedName, Element element, Status stated) {
        String stdout = element.textOf("system-out");
        String command = stdout.lines().findFirst().orElse("");
        String stderr = element.textOf("system-err");
        Matcher trailer = TRAILER.matcher(stderr);
        if (trailer.find()) {
            Times.epoch(NumberUtils.toDouble(trailer.group(1))).ifPresent(results.facts()::startedAt);
            stderr = stderr.substring(0, trailer.start());
        }
        StoredOutput output = new StoredOutput(stdout.substring(command.length()), stderr, results);
        Execution test = results.next(name(dottedName, command));
        // A test with subtests has no status of its own, so only its output shows that it died.
        Status status = inTest && output.stopsShort() ? Statuses.worse(stated, Status.INCOMPLETE) : stated;
        output.emitLaunches(test, inTest);
        subtests.forEach((subtest, ended) -> output.emitSubtest(test, subtest, ended));
        Verdict verdict = output.verdict(test, status);
        verdict.setDurationNs(element.durationNs(results));
        verdict.setRerun(status == Status.PASS ? null : StringUtils.trimToNull(command));
        tally.add(status);
        results.emit(verdict);
    }

    /** The report turns the dots in a name into underscores; the command still has them. */
    private static String name(String dotted, String command) {
        String name = dotted.substring(dotted.startsWith(ROOT) ? ROOT.length() : 0)
                .replace('.', '@')
                .replaceAll("(?<=^|@)(api|search)_(?=@|$)", "$1");
        return PiglitNames.ofCommand(List.of(StringUtils.split(command)))
                .filter(exact -> exact.replace('.', '_').equals(name))
                .orElse(name);
    }

    private static Status status(Element test) {
        boolean failed = !test.children("failure", "error").isEmpty();
        boolean skipped = !test.children("skipped").isEmpty();
        if (test.attribute("status").isEmpty()) {
            return failed ? Status.FAIL : skipped ? Status.SKIP : Status.PASS;
        }
        Status stated = PiglitStatus.of(test.attribute("status"));
        if (skipped && stated != Status.SKIP) {
            return Status.EXPECTED_FAIL;
        }
        if (failed && test.attribute("status").equals("dmesg-warn")) {
            return Status.FAIL;
        }
        return failed && (Statuses.isPass(stated) || stated == Status.SKIP) ? Status.UNEXPECTED_PASS : stated;
    }
}
