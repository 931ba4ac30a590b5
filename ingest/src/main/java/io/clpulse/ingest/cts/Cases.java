package io.clpulse.ingest.cts;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.avro.Status;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The sub-tests of two suites: the numbered rows of math_brute_force, and the cases of conversions. */
final class Cases {
    private static final Pattern ROW = Pattern.compile("\\d{1,4}: +\\w{1,40} +(fp\\d\\d(?: rlx)?)\\b");
    private static final Pattern CONVERSION = Pattern.compile(
            "(?:Building|Testing|\\*\\*\\*(?: \\d+\\))?) (convert_[a-z]{3,6}?)n?((?:_[a-z]{3}){0,2})\\( ?([a-z]{3,6}?)n? ?\\)");
    private static final Pattern PASSED =
            Pattern.compile("(?:^|[.\\s])(?:passed|Wimp pass)\\b(?:\\s++\\{?\\s*+(\\d{1,9}\\.\\d{1,9}))?");

    private final Results results;
    private @Nullable Execution open;
    private @Nullable String error;

    Cases(Results results) {
        this.results = results;
    }

    void read(String whole, Execution test) {
        String line = StringUtils.right(whole.replace("....", ""), 400);
        Matcher row = ROW.matcher(line);
        Matcher conversion = CONVERSION.matcher(line);
        if (row.lookingAt()) {
            open(test.subtest(row.group(1)));
        } else if (StringUtils.substringBefore(test.test(), " [").endsWith("conversions") && conversion.find()) {
            open(test.subtest("%s%s(%s)".formatted(conversion.group(1), conversion.group(2), conversion.group(3))));
        }
        if (open == null) {
            return;
        }
        Matcher passed = PASSED.matcher(line);
        if (line.contains("FAILED **")) {
            error = Objects.requireNonNullElse(error, line);
            end(Status.FAIL);
        } else if (passed.find()) {
            if (passed.group(1) != null) {
                results.emit(open.measurement("worst_error", Double.parseDouble(passed.group(1)), "ulp"));
            }
            results.emit(open.verdict(Status.PASS));
            open = null;
        } else if (error == null && (line.contains("ERROR") || line.contains("Error for vector size"))) {
            error = line;
        }
    }

    /** A case that never passed ends as its test does, or is left out if nothing was wrong with that. */
    void end(Status ofTest) {
        if (open != null && ofTest != Status.PASS && ofTest != Status.SKIP) {
            results.emit(open.verdict(ofTest, error));
        }
        open = null;
    }

    private void open(Execution next) {
        if (!next.equals(open)) {
            end(error == null ? Status.SKIP : Status.FAIL);
            open = next;
            error = null;
        }
    }
}
