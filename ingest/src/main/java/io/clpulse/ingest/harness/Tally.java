package io.clpulse.ingest.harness;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Our count of what one of the harness's summaries covers, by the harness's own rules. */
public final class Tally {
    private long tests;
    private long passed;
    private long failed;
    private long skipped;

    public void add(Status status) {
        add(status, 1);
    }

    public void add(Status status, long count) {
        tests += count;
        if (Statuses.isPass(status)) {
            passed += count;
        } else if (Statuses.isUnexpectedFailure(status)) {
            failed += count;
        } else if (status == Status.SKIP) {
            skipped += count;
        }
    }

    public long tests() {
        return tests;
    }

    public long passed() {
        return passed;
    }

    public long failed() {
        return failed;
    }

    public Tally withoutSkips() {
        Tally rest = new Tally();
        rest.tests = tests - skipped;
        rest.passed = passed;
        rest.failed = failed;
        return rest;
    }

    /** Empty when the totals agree. Missed failures fail the run, and missed tests keep it from passing. */
    Optional<Notice> differenceFrom(Totals stated) {
        List<String> differences = new ArrayList<>();
        compare("tests", stated.getTests(), tests, differences);
        compare("passed", stated.getPassed(), passed, differences);
        compare("failed", stated.getFailed(), failed, differences);
        compare("skipped", stated.getSkipped(), skipped, differences);
        if (differences.isEmpty()) {
            return Optional.empty();
        }
        long statedSkips = Objects.requireNonNullElse(stated.getSkipped(), skipped);
        Severity severity = Severity.WARNING;
        if (stated.getFailed() != null && stated.getFailed() > failed) {
            severity = Severity.FAILURE;
        } else if (stated.getTests() != null && stated.getTests() > tests + Math.max(0, statedSkips - skipped)) {
            severity = Severity.INCOMPLETE;
        }
        return Optional.of(Payloads.notice(
                severity, "the harness's totals differ from its results: " + String.join("; ", differences)));
    }

    private static void compare(String what, @Nullable Long stated, long found, List<String> differences) {
        if (stated != null && stated != found) {
            differences.add("%s: %d stated, %d found".formatted(what, stated, found));
        }
    }
}
