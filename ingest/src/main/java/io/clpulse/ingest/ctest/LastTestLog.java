package io.clpulse.ingest.ctest;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.avro.Severity;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Testing/Temporary/LastTest.log, which has a section for each execution of an entry: a heading, its output and its
 * result. It says "Test Passed." of an entry that never started too, and gives that one no start time.
 */
final class LastTestLog {
    private static final String DATE = "\\S{1,20} ++\\d\\d? \\d\\d:\\d\\d";
    private static final Pattern BEGINNING = Pattern.compile("Start testing: " + DATE);
    private static final Pattern END = Pattern.compile("End testing: " + DATE);
    private static final Pattern HEADING = Pattern.compile("(\\d{1,7})/(\\d{1,7}) Testing: (.+)");
    private static final Pattern TIME = Pattern.compile("Test time = *+([\\d.]{1,12}) sec");
    private static final String END_OF_OUTPUT = "<end of output>";
    private static final String COMMAND = "Command: ";

    private enum SectionPart {
        HEADING,
        OUTPUT,
        RESULT
    }

    /** One execution's section, as far as it has been read. */
    private static final class Section {
        final int number;
        final String name;
        final EntryProcess process;
        boolean started = true;
        boolean hasCommand = true;
        String words = "";

        @Nullable
        Long durationNs;

        Section(int number, String name, EntryProcess process) {
            this.number = number;
            this.name = name;
            this.process = process;
        }
    }

    private final Results results;
    private final CtestEntries entries;
    private SectionPart part = SectionPart.HEADING;
    private @Nullable Section section;
    private int total;
    private boolean begun;
    private boolean ended = true;

    LastTestLog(Results results, CtestEntries entries) {
        this.results = results;
        this.entries = entries;
    }

    /** Any but its first line show a log whose start is lost. */
    static boolean opens(String line) {
        String text = line.stripLeading();
        return begins(text) || text.equals(END_OF_OUTPUT);
    }

    boolean hasEnded() {
        return ended;
    }

    void read(String line) {
        String text = line.strip();
        if (begins(text)) {
            if (!ended) {
                cutOff();
            }
            begun = true;
        }
        ended = false;
        if (section == null) {
            readBetween(text);
        } else if (part == SectionPart.HEADING) {
            readHeading(section, text);
        } else if (part == SectionPart.RESULT) {
            readResult(section, text);
        } else if (text.endsWith(END_OF_OUTPUT)) {
            if (!text.equals(END_OF_OUTPUT)) {
                section.process.read(line.substring(0, line.lastIndexOf(END_OF_OUTPUT)));
            }
            part = SectionPart.RESULT;
        } else {
            section.process.read(line);
        }
    }

    /** Ends a log that lacks its last line. */
    void cutOff() {
        if (section != null && section.words.startsWith(EntryResult.FAILED)) {
            endSection(section);
        }
        end(false);
    }

    private static boolean begins(String text) {
        return text.startsWith("Start testing: ") && BEGINNING.matcher(text).lookingAt();
    }

    private void readBetween(String text) {
        Matcher heading = HEADING.matcher(text);
        if (heading.matches() && results.line().terminated()) {
            int number = Integer.parseInt(heading.group(1));
            total = Integer.parseInt(heading.group(2));
            section = new Section(number, heading.group(3), entries.start(number, heading.group(3)));
            part = SectionPart.HEADING;
        } else if (END.matcher(text).lookingAt()) {
            if (begun && entries.count(status -> true) < total) {
                entries.narrow();
            }
            end(begun);
        } else if (text.equals("Test Failed.") || text.equals("Test Fail Reason:")) {
            results.notice(Severity.FAILURE, "CTest reports a failed entry whose heading is not in the log");
        } else {
            entries.readLoose(text);
        }
    }

    private void readHeading(Section open, String text) {
        if (text.startsWith(COMMAND)) {
            open.hasCommand = !text.equals(COMMAND + "\"\"");
            open.process.command(text.substring(COMMAND.length()));
        } else if (text.endsWith("\" start time:")) {
            open.started = false;
        } else if (isRule(text)) {
            part = SectionPart.OUTPUT;
        }
    }

    private void readResult(Section open, String text) {
        Matcher time = TIME.matcher(text);
        if (text.startsWith("\"") && text.contains("\" end time:")) {
            // Another entry's name here means that the log has lost a stretch.
            if (text.startsWith("\"" + open.name + "\"") && !open.words.isEmpty()) {
                endSection(open);
            }
            section = null;
        } else if (!open.words.isEmpty()) {
            open.words = Excerpt.clip(open.words + (text.equals("]") ? "" : " ") + text);
        } else if (time.matches()) {
            open.durationNs = Times.secondsAsNs(time.group(1));
        } else if (text.equals("Test Passed.") || text.equals("Test Pass Reason:")) {
            open.words = "Passed";
        } else if (text.equals("Test Failed.") || text.equals("Test Fail Reason:")) {
            open.words = EntryResult.FAILED;
        }
    }

    private void endSection(Section open) {
        String words = open.words.contains("Skip regular expression found") ? "Skipped" : open.words;
        if (!open.started) {
            words = open.hasCommand || entries.knowsObstacle() ? "Not Run" : "Not Run (Disabled)";
        } else if (words.startsWith("Passed")) {
            words = "Passed";
        }
        entries.end(open.number, EntryResult.of(open.name, words, open.durationNs));
        entries.endOutput();
    }

    private void end(boolean whole) {
        entries.abandonAll();
        entries.endInvocation(whole);
        section = null;
        total = 0;
        begun = false;
        ended = true;
    }

    private static boolean isRule(String text) {
        return !text.isEmpty() && StringUtils.containsOnly(text, '-');
    }
}
