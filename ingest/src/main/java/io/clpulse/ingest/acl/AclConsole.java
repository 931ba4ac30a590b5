package io.clpulse.ingest.acl;

import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Arm Compute Library's pretty output. A test ends where the next one or the summary begins. */
public final class AclConsole implements LineReader {
    private static final Pattern START = Pattern.compile("Running \\[\\d+] '(.*)'$");
    private static final Pattern HEADER = Pattern.compile("(\\w++) = (.+)");
    private static final Pattern ERROR = Pattern.compile("(EXPECTED )?ERROR: ?(.*)");
    private static final Pattern FIELD = Pattern.compile("\\b(AVG|MIN|MAX|MEDIAN)=([^\\s,]++) ?+([^,]*+)");
    private static final String INFO = "INFO: ";

    private record Reading(String number, String unit) {}

    private record OpenTest(AclExecution signs, Instruments instruments) {}

    private final Results results;
    private AclRun run;
    private @Nullable OpenTest open;
    private boolean running;
    private boolean complete = true;

    public AclConsole(Results results) {
        this.results = results;
        this.run = new AclRun(results);
    }

    public static boolean opens(String indented) {
        String line = indented.stripLeading();
        return opensProgram(line)
                || (line.startsWith("Running [") && START.matcher(line).lookingAt())
                || AclRun.isSummary(line);
    }

    @Override
    public void read(String indented) {
        String line = indented.strip();
        int opening = line.indexOf("Running [");
        Matcher start = START.matcher(line).region(Math.max(0, opening), line.length());
        if (opening >= 0 && start.lookingAt()) {
            close();
            running = true;
            AclExecution test = run.start(start.group(1));
            open = new OpenTest(test, new Instruments(results, test.execution()));
        } else if (AclRun.isSummary(line)) {
            close();
            run.summarise(line);
            results.origin().endProgram();
            run = new AclRun(results);
            running = false;
        } else if (open != null && !opensProgram(line)) {
            readInTest(open, line);
        } else {
            readHeader(line);
        }
    }

    @Override
    public boolean isBetweenPrograms() {
        return !running;
    }

    /** Measurements are printed when a test is over, so one that has them is not in flight. */
    @Override
    public boolean finish(Status fate) {
        results.origin().stopProgram();
        if (open != null && !open.signs().isMeasured()) {
            results.emit(open.signs().unfinished(fate));
            open = null;
        }
        close();
        run.finish();
        results.origin().endProgram();
        results.facts().harness("acl", "acl");
        complete &= !running;
        return complete;
    }

    private static boolean opensProgram(String line) {
        return line.startsWith("Version = arm_compute_version");
    }

    private void readHeader(String line) {
        if (opensProgram(line)) {
            if (running) {
                finish(Status.INCOMPLETE);
                run = new AclRun(results);
            }
            running = true;
        }
        Matcher header = HEADER.matcher(line);
        if (header.matches() && results.line().terminated()) {
            run.header(header.group(1), header.group(2));
        }
    }

    private void readInTest(OpenTest test, String line) {
        int average = line.indexOf(" AVG=");
        String key = average < 0 ? "" : line.substring(0, average).stripTrailing();
        if (key.endsWith(":")) {
            test.signs().measured();
            if (results.line().terminated()) {
                readReading(StringUtils.chop(key), Excerpt.clip(line.substring(average)), test.instruments());
            }
            return;
        }
        test.signs().print(line);
        Matcher error = ERROR.matcher(line);
        if (error.matches()) {
            test.signs().error(error.group(2), error.group(1) != null);
        } else if (line.startsWith(INFO)) {
            test.signs().info(line.substring(INFO.length()));
        }
    }

    /** Of several samples, the median takes the reading's own name. Each field has its own unit. */
    private void readReading(String key, String statistics, Instruments instruments) {
        Map<String, Reading> fields = new LinkedHashMap<>();
        FIELD.matcher(statistics)
                .results()
                .forEach(field -> fields.put(
                        field.group(1),
                        new Reading(field.group(2), field.group(3).strip())));
        Reading average = fields.get("AVG");
        if (average != null && fields.size() == 1) {
            instruments.samples(key, List.of(average.number()), average.unit());
            return;
        }
        instruments.countSamples(key, run.samples());
        if (fields.values().stream().map(Reading::unit).distinct().count() > 1) {
            results.notice(
                    Severity.WARNING,
                    "the average of %s mixes units and means nothing; ask for one scale of each instrument"
                            .formatted(Excerpt.clip(key)));
        }
        fields.forEach((field, reading) -> instruments.measure(
                field.equals("MEDIAN") ? key : key + " " + field.toLowerCase(Locale.ROOT),
                reading.number(),
                reading.unit()));
    }

    private void close() {
        if (open != null) {
            open.instruments().flush();
            run.end(open.signs());
            open = null;
        }
    }
}
