package io.clpulse.ingest.expectations;

import io.clpulse.schemas.avro.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The failures that Mesa's {@code *-fails.txt} files expect, by exact name. */
final class Baseline {
    /** The optional third column is the duration that a results.csv has. */
    private static final Pattern ROW = Pattern.compile("(.+),\\s*+([A-Za-z()]++)(?:,[\\d.]*+)?", Pattern.DOTALL);

    private final Map<String, Entry> entries = new HashMap<>();
    private final Map<String, Entry> byLowerCase = new HashMap<>();

    /** A listed failure. INCOMPLETE stands for deqp-runner's Missing. */
    record Entry(String name, Status status, String word, String place) {
        boolean expects(Status actual) {
            return actual == status || (status == Status.INCOMPLETE && actual == Status.NOT_RUN);
        }
    }

    /** A later file overrides an earlier one. */
    Baseline(List<List<ListLine>> files) {
        files.forEach(this::read);
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    @Nullable
    Entry find(String test, @Nullable String subtest) {
        String name = MesaNames.listed(MesaNames.joined(test, subtest));
        Entry exact = entries.get(name);
        if (exact != null || subtest == null) {
            return exact;
        }
        // piglit's own runner lower-cases subtests and deqp-runner does not, so either side may have lost its case.
        String lowerCase = lowerCase(name);
        return name.equals(lowerCase) ? byLowerCase.get(name) : entries.get(lowerCase);
    }

    private void read(List<ListLine> file) {
        Map<String, Integer> firstLines = new HashMap<>();
        for (ListLine line : file) {
            Matcher row = ROW.matcher(line.text());
            if (!row.matches()) {
                throw line.refused("expected NAME,STATUS, such as api@clbuildprogram,Fail, but found: %.120s"
                        .formatted(line.text()));
            }
            String name = MesaNames.listed(row.group(1));
            Integer firstLine = firstLines.putIfAbsent(name, line.number());
            if (firstLine != null) {
                throw line.refused(name + " is already listed on line " + firstLine + "; remove one of them");
            }
            Status status = failure(row.group(2), line);
            if (status == null) {
                entries.remove(name);
                byLowerCase.remove(lowerCase(name));
            } else {
                Entry entry = new Entry(name, status, row.group(2), line.place());
                entries.put(name, entry);
                byLowerCase.put(lowerCase(name), entry);
            }
        }
    }

    private static @Nullable Status failure(String word, ListLine line) {
        return switch (lowerCase(word)) {
            case "fail", "expectedfail", "unexpectedimprovement(fail)" -> Status.FAIL;
            case "crash" -> Status.CRASH;
            case "timeout" -> Status.TIMEOUT;
            case "missing" -> Status.INCOMPLETE;
            case "pass", "warn", "skip", "flake", "knownflake", "unexpectedpass" -> null;
            case "unexpectedimprovement(pass)", "unexpectedimprovement(skip)", "unexpectedimprovement(warn)" -> null;
            default -> throw line.refused("unknown status " + word + "; use Fail, Crash, Timeout or Missing");
        };
    }

    private static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
