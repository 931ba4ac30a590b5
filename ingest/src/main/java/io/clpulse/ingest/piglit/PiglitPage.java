package io.clpulse.ingest.piglit;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Limits;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A test's page from piglit's HTML summary, saved or copied as text: a result, then a table of details. */
public final class PiglitPage implements LineReader {
    private static final Pattern TITLE = Pattern.compile("Results for (\\S.*)");
    private static final Pattern RESULT = Pattern.compile("Result: ([a-z-]+)");
    private static final Pattern RETURN_CODE = Pattern.compile("Returncode[ |\\t]++(?:-?\\d++|None)");
    private static final Pattern ROW = Pattern.compile(
            "(Returncode|Time|Images|Stdout|Stderr|Environment|Command|Exception|Traceback|dmesg)(?:[ |\\t]++(.*))?");
    private static final Pattern CLOCK = Pattern.compile("(\\d{1,4}):(\\d\\d):(\\d\\d(?:\\.\\d{1,9})?)");

    /** Where cl-program-tester's lines begin, in a page that has folded them into one. */
    private static final Pattern FOLD = Pattern.compile(" (?=# |> Running kernel test:|>> |Using kernel |Program has "
            + "|Setting kernel arguments|Running the kernel|Validating results|Argument \\d++: |Expecting |Error at "
            + "|Failed to |Could not |No kernel_name|Build log for |Trying to run |CL_[A-Z_]++:)");

    private final Results results;
    private final Map<String, StringBuilder> rows = new HashMap<>();
    private @Nullable String title;
    private @Nullable String result;
    private @Nullable StringBuilder row;
    private boolean complete = true;

    public PiglitPage(Results results) {
        this.results = results;
        results.facts().harness("piglit", "piglit");
    }

    public static boolean opens(String line) {
        return line.stripLeading().startsWith("Returncode")
                && RETURN_CODE.matcher(line.strip()).matches();
    }

    @Override
    public void read(String bordered) {
        String line = StringUtils.strip(bordered, " |");
        Matcher detail = ROW.matcher(line);
        if (detail.matches()
                && (row != null || detail.group(1).equals("Returncode"))
                && !rows.containsKey(detail.group(1))) {
            row = new StringBuilder(Objects.toString(detail.group(2), "")).append('\n');
            rows.put(detail.group(1), row);
            if (detail.group(1).equals("dmesg")) {
                endPage(true);
            }
        } else if (row == null) {
            readTop(line);
        } else if (row.length() < Limits.LINE_BYTES && results.line().terminated()) {
            row.append(line).append('\n');
        }
    }

    @Override
    public boolean isBetweenPrograms() {
        return row == null;
    }

    @Override
    public boolean claims(String line) {
        return true;
    }

    @Override
    public boolean finish(Status fate) {
        if (row != null) {
            endPage(rows.containsKey("Command") && results.line().terminated());
        }
        return complete && result == null;
    }

    private void readTop(String line) {
        Matcher named = TITLE.matcher(line);
        Matcher ended = RESULT.matcher(line);
        if (named.matches()) {
            title = named.group(1).replace('/', '@');
        } else if (ended.matches()) {
            result = ended.group(1);
        }
    }

    private void endPage(boolean whole) {
        complete &= whole;
        StoredOutput output = new StoredOutput(FOLD.matcher(row("Stdout")).replaceAll("\n"), row("Stderr"), results);
        String name = Optional.ofNullable(title)
                .or(() -> PiglitNames.ofCommand(List.of(StringUtils.split(row("Command")))))
                .or(() -> output.heading().map(Heading::test))
                .orElse("(unnamed)");
        results.facts().selection(name);
        Execution test = results.next(name);
        Status status = PiglitStatus.of(Objects.toString(result, ""));
        output.emitLaunches(test, true);
        output.emitApparentSubtests(test, status);
        Verdict verdict = output.verdict(test, status);
        verdict.setDurationNs(durationNs(row("Time")));
        verdict.setRerun(status == Status.PASS ? null : StringUtils.trimToNull(row("Command")));
        results.emit(verdict);
        rows.clear();
        row = null;
        title = null;
        result = null;
    }

    private String row(String name) {
        return Objects.toString(rows.get(name), "").strip();
    }

    private static @Nullable Long durationNs(String time) {
        Matcher clock = CLOCK.matcher(time);
        if (!clock.matches()) {
            return Times.secondsAsNs(time);
        }
        long minutes = Long.parseLong(clock.group(1)) * 60 + Long.parseLong(clock.group(2));
        return Math.round((minutes * 60 + Double.parseDouble(clock.group(3))) * Times.SECOND_NS);
    }
}
