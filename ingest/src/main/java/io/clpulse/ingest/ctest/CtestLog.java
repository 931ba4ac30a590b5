package io.clpulse.ingest.ctest;

import io.clpulse.ingest.command.CommandWords;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Origin;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Unfinished;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * CTest's console. With -V each process's lines carry its number, and go to a reader of their own. A process in which
 * no harness shows a test gets one verdict, under CTest's name for it.
 */
public final class CtestLog implements LineReader {
    private static final Pattern PREFIX = Pattern.compile(" *+(\\d{1,7}):(?: |$)");
    private static final Pattern START = Pattern.compile(" *+Start ++(\\d{1,7}): (.+)");
    private static final Pattern RESULT =
            Pattern.compile(" *+(?:(\\d{1,7})/(\\d{1,7}) ++)?Test ++#(\\d{1,7}): (.+?) \\.*+ *+"
                    + "(Passed|(?:\\*\\*\\*|(?<=\\.)[A-Z]).+?)(?: ++([\\d.]{1,12}) sec| Regex=\\[.*)");
    private static final Pattern SUMMARY =
            Pattern.compile("\\d{1,3}% tests passed(?:, (\\d{1,7}) tests? failed)? out of ");
    private static final String COMMAND = "Test command: ";
    private static final int LONGEST_RESULT = 1000;
    private static final int MOST_PROCESSES = 1024;

    /** One process, with what its reader has found so far. */
    private static final class Child {
        final LineReader reader;
        final Excerpt output = Excerpt.ofOutput();

        @Nullable
        String name;

        Origin origin;
        long verdicts;
        long failures;

        Child(LineReader reader, Origin origin) {
            this.reader = reader;
            this.origin = origin;
        }
    }

    /** With --output-on-failure, a process's output follows its result. */
    private record Failure(Verdict verdict, Excerpt output) {}

    private final Results results;
    private final Supplier<LineReader> readers;
    private final Map<String, Child> children = new LinkedHashMap<>();
    private final SortedSet<Integer> numbers = new TreeSet<>();
    private boolean narrowed;
    private @Nullable Failure failure;
    private long failedProcesses;
    private boolean resultsDue;
    private boolean summarised;
    private boolean complete = true;

    public CtestLog(Results results, Supplier<LineReader> readers) {
        this.results = results;
        this.readers = readers;
    }

    /** The predicate tells the first line of a harness. */
    public static boolean opens(String line, Predicate<String> opensHarness) {
        if (line.isEmpty()
                || !(line.charAt(0) == ' ' || Character.isDigit(line.charAt(0)) || line.startsWith("Start "))) {
            return false;
        }
        Matcher prefix = PREFIX.matcher(line);
        if (prefix.lookingAt()) {
            String rest = line.substring(prefix.end());
            return rest.startsWith(COMMAND) || opensHarness.test(rest);
        }
        return (line.startsWith("  ") && START.matcher(line).matches()) || result(line) != null;
    }

    @Override
    public void read(String line) {
        Matcher prefix = PREFIX.matcher(line);
        if (failure == null && prefix.lookingAt()) {
            Child child = child(prefix.group(1));
            String text = line.substring(prefix.end());
            if (text.startsWith(COMMAND) && child.output.text() == null) {
                child.origin = originOf(CommandWords.split(text.substring(COMMAND.length())));
            }
            child.output.add(text);
            track(child, () -> child.reader.read(text));
            return;
        }
        Matcher start = START.matcher(line);
        Matcher result = result(line);
        Matcher summary = SUMMARY.matcher(line);
        if (start.matches() && results.line().terminated()) {
            flushFailure();
            abandon(start.group(1));
            Child child = child(start.group(1));
            child.name = start.group(2);
            child.origin = new Origin(child.name, null);
            resultsDue = true;
            summarised = false;
        } else if (result != null) {
            readResult(result);
        } else if (summary.lookingAt()) {
            readSummary(Long.parseLong(Objects.toString(summary.group(1), "0")));
        } else if (failure != null) {
            failure.output().add(line);
        }
    }

    @Override
    public boolean isBetweenPrograms() {
        return summarised;
    }

    @Override
    public boolean claims(String line) {
        return true;
    }

    @Override
    public boolean finish(Status fate) {
        flushFailure();
        List.copyOf(children.keySet()).forEach(this::abandon);
        results.facts().harness("ctest", "ctest");
        if (narrowed) {
            results.facts()
                    .selection(numbers.stream()
                            .map(String::valueOf)
                            .collect(Collectors.joining(",", "CTest entries ", "")));
        }
        return complete && !resultsDue;
    }

    /** A result that quotes a regular expression has its time on a later line. */
    private static @Nullable Matcher result(String line) {
        Matcher result = RESULT.matcher(line);
        return line.contains(" #") && line.length() < LONGEST_RESULT && result.matches() ? result : null;
    }

    private Child child(String number) {
        if (children.size() >= MOST_PROCESSES && !children.containsKey(number)) {
            abandon(children.keySet().iterator().next());
        }
        numbers.add(Integer.valueOf(number));
        return children.computeIfAbsent(
                number, key -> new Child(readers.get(), new Origin(numbers.size() > 1 ? "#" + number : null, null)));
    }

    /** Entries that differ only in GoogleTest's flags, as those of gtest_discover_tests do, are one program. */
    private static Origin originOf(List<String> command) {
        String program =
                command.stream().filter(word -> !word.startsWith("--gtest_")).collect(Collectors.joining(" "));
        return new Origin(
                program,
                TestCommand.of(command, OptionStyle.COMMON, word -> false).arguments());
    }

    private void track(Child child, Runnable reading) {
        long verdicts = results.verdicts();
        long failures = results.failures();
        results.from(child.origin, reading);
        child.verdicts += results.verdicts() - verdicts;
        child.failures += results.failures() - failures;
    }

    private void readResult(Matcher result) {
        flushFailure();
        summarised = false;
        resultsDue = result.group(1) == null ? resultsDue : !result.group(1).equals(result.group(2));
        // Entries keep their numbers under -R and the like, while the total counts only those chosen.
        narrowed |= result.group(2) != null && Integer.parseInt(result.group(3)) > Integer.parseInt(result.group(2));
        String words = StringUtils.normalizeSpace(result.group(5).replace("***", " "));
        Status status = status(words);
        boolean failed = status == Status.NOT_RUN || Statuses.isUnexpectedFailure(status);
        failedProcesses += failed ? 1 : 0;
        Child child = child(result.group(3));
        children.remove(result.group(3));
        boolean verbose = child.output.text() != null;
        track(child, () -> {
            boolean whole = child.reader.finish(
                    status == Status.CRASH || status == Status.TIMEOUT ? status : Status.INCOMPLETE);
            complete &= whole || child.verdicts == 0 || status == Status.SKIP;
        });
        if (child.verdicts > 0) {
            if (failed && child.failures == 0) {
                results.notice(
                        Severity.FAILURE,
                        "CTest reports %s for %s, though none of its tests failed".formatted(words, result.group(4)));
            }
            return;
        }
        Verdict verdict = results.next(result.group(4)).verdict(status, status == Status.PASS ? null : words);
        verdict.setProgram(result.group(4));
        verdict.setDurationNs(Times.secondsAsNs(Objects.toString(result.group(6), "")));
        verdict.setDurationResolutionNs(verdict.getDurationNs() == null ? null : 10 * Times.MILLISECOND_NS);
        if (failed && !verbose) {
            failure = new Failure(verdict, child.output);
        } else {
            verdict.setOutput(failed ? child.output.text() : null);
            results.emit(verdict);
        }
    }

    private void readSummary(long failed) {
        flushFailure();
        if (failed > failedProcesses) {
            results.notice(
                    Severity.FAILURE,
                    "CTest counts %d failed tests, and the log shows %d".formatted(failed, failedProcesses));
        }
        failedProcesses = 0;
        resultsDue = false;
        summarised = true;
    }

    private void flushFailure() {
        if (failure != null) {
            failure.verdict().setOutput(failure.output().text());
            results.emit(failure.verdict());
            failure = null;
        }
    }

    /** Ends a process whose result the log does not give. */
    private void abandon(String number) {
        Child child = children.remove(number);
        if (child == null) {
            return;
        }
        track(child, () -> {
            boolean whole = child.reader.finish(Status.INCOMPLETE);
            complete &= child.name == null && (whole || child.verdicts == 0);
        });
        if (child.verdicts == 0 && child.name != null) {
            Verdict verdict = Unfinished.verdict(results.next(child.name), Status.INCOMPLETE, child.output);
            verdict.setProgram(child.name);
            results.emit(verdict);
        }
    }

    private static Status status(String words) {
        if (words.equals("Passed")) {
            return Status.PASS;
        }
        if (words.startsWith("Not Run")) {
            return words.contains("Disabled") ? Status.DISABLED : Status.NOT_RUN;
        }
        if (words.startsWith("Timeout")) {
            return Status.TIMEOUT;
        }
        if (words.startsWith("Skipped")) {
            return Status.SKIP;
        }
        return words.startsWith("Failed") ? Status.FAIL : Status.CRASH;
    }
}
