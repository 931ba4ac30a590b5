package io.clpulse.ingest.ctest;

import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.avro.Status;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CTest's console. With -V each process's lines carry its number, and with --output-on-failure they follow its result. */
final class CtestConsole {
    private static final Pattern PREFIX = Pattern.compile(" *+(\\d{1,7}):(?: |$)");
    private static final Pattern START = Pattern.compile("Start ++(\\d{1,7}): (.+?)(?: \\(run \\d++/\\d++\\))?");
    private static final Pattern PROJECT = Pattern.compile("Test project (?:/|[A-Za-z]:)");

    private final Results results;
    private final CtestEntries entries;
    private final Matcher prefix = PREFIX.matcher("");
    private ClosingSummary summary;
    private @Nullable ResultLine broken;
    private int total;
    private boolean showsEntries;
    private boolean resultsDue;
    private boolean idle;

    CtestConsole(Results results, CtestEntries entries) {
        this.results = results;
        this.entries = entries;
        this.summary = new ClosingSummary(results, entries, 0);
    }

    static boolean opens(String line, Predicate<String> opensHarness) {
        String text = line.stripLeading();
        char first = text.isEmpty() ? ' ' : text.charAt(0);
        if (first == 'S') {
            return line.startsWith("  ")
                    && text.startsWith("Start ")
                    && START.matcher(text).matches();
        }
        if (Character.isDigit(first)) {
            Matcher prefix = PREFIX.matcher(text);
            if (prefix.lookingAt()) {
                String rest = text.substring(prefix.end());
                return rest.startsWith(EntryCommand.VERBOSE_LABEL) || opensHarness.test(rest);
            }
        } else if (first != 'T' && first != 'E') {
            return false;
        }
        ResultLine result = ResultLine.in(text);
        return (result != null && !result.isGlued()) || ClosingSummary.opens(text);
    }

    void read(String line) {
        if (!entries.awaitsOutput() && prefix.reset(line).lookingAt()) {
            entries.running(Integer.parseInt(prefix.group(1))).readVerbose(line.substring(prefix.end()));
            return;
        }
        String text = line.strip();
        if (readStart(text) || readResult(text) || readSummary(text)) {
            return;
        }
        if (broken != null) {
            broken.add(text);
            if (!broken.awaitsMore()) {
                endResult();
            }
        } else if (text.startsWith("Test project ") && PROJECT.matcher(text).lookingAt()) {
            endInvocation();
            resultsDue = true;
        } else if (!showsEntries && (text.startsWith("No tests were found") || text.startsWith("Total Tests: "))) {
            resultsDue = false;
        } else {
            entries.readLoose(line);
        }
    }

    /** Whether CTest has ended, so that what follows may be another program's. */
    boolean isIdle() {
        return idle;
    }

    /** Whether its last entry is over, even if the log lacks the closing summary. */
    boolean hasEnded() {
        return idle || (showsEntries && !resultsDue && broken == null && !entries.awaitsOutput());
    }

    /** Takes note that a LastTest.log has ended. */
    void standBy() {
        idle = true;
    }

    /** Ends what one ctest command printed. */
    void endInvocation() {
        endResult();
        entries.abandonAll();
        summary.check(!showsEntries);
        if (!summary.hasBegun() && !resultsDue) {
            summary.checkCount(total, entries.count(status -> true));
        }
        entries.endInvocation(!resultsDue);
        summary = new ClosingSummary(results, entries, showsEntries || summary.hasBegun() ? results.verdicts() : 0);
        total = 0;
        showsEntries = false;
        resultsDue = false;
    }

    private boolean readStart(String text) {
        if (!text.startsWith("Start ")) {
            return false;
        }
        Matcher start = START.matcher(text);
        if (!start.matches() || !results.line().terminated()) {
            return false;
        }
        showEntry();
        entries.start(Integer.parseInt(start.group(1)), start.group(2));
        return true;
    }

    private boolean readResult(String text) {
        ResultLine result = ResultLine.in(text);
        if (result == null || (result.isGlued() && entries.startedName(result.number()) == null)) {
            return false;
        }
        showEntry();
        if (entries.startedName(result.number()) == null) {
            entries.running(result.number()).name(result.name());
        }
        broken = result;
        if (!result.awaitsMore()) {
            endResult();
        }
        return true;
    }

    private boolean readSummary(String text) {
        if (summary.isFollowedBy(text)) {
            endInvocation();
        }
        if (!summary.read(text)) {
            return false;
        }
        if (summary.hasBegun()) {
            endResult();
            entries.endOutput();
            resultsDue = false;
        }
        idle = summary.hasBegun() || !showsEntries;
        return true;
    }

    private void showEntry() {
        endResult();
        if (summary.hasBegun()) {
            endInvocation();
        }
        entries.endOutput();
        showsEntries = true;
        resultsDue = true;
        idle = false;
    }

    /** An entry whose status never came stays open, for the closing summary to settle. */
    private void endResult() {
        ResultLine line = broken;
        broken = null;
        String name = line == null ? null : entries.startedName(line.number());
        EntryResult result = line == null || name == null ? null : line.result(name);
        if (line == null || result == null || (result.status() == Status.PASS && isCut(line))) {
            return;
        }
        if (line.total() > 0) {
            total = line.total();
            resultsDue = !line.isLast();
            // Entries keep their numbers under -R and the like, while the total counts only those chosen.
            if (line.number() > total) {
                entries.narrow();
            }
        }
        entries.end(line.number(), result);
    }

    private boolean isCut(ResultLine line) {
        return line.awaitsMore() && !results.line().terminated();
    }
}
