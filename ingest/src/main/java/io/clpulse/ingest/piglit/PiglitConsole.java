package io.clpulse.ingest.piglit;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Unfinished;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What piglit's test programs print when run by hand, one after another. Their JSON is unescaped, so it is matched. */
public final class PiglitConsole implements LineReader {
    private static final String PROTOCOL = "PIGLIT:";
    private static final Pattern SUBTEST = Pattern.compile(
            "PIGLIT: ?(?:\\{[\"']subtest[\"']:|subtest) ?\\{[\"'](.*)[\"'] ?: ?[\"']([a-z-]++)[\"'] ?}");
    private static final Pattern RESULT = Pattern.compile("PIGLIT: ?\\{[\"']result[\"']: ?[\"']([a-z-]++)[\"'] ?}");
    private static final Pattern LISTING = Pattern.compile("PIGLIT: ?\\{\"enumerate subtests\": ?\\[\"(.*)\"]}");
    private static final Pattern BETWEEN_NAMES = Pattern.compile("\", ?\"");

    private final Results results;
    private final Set<String> listed = new LinkedHashSet<>();
    private @Nullable Execution test;
    private @Nullable Execution subtest;
    private SubtestOutput ofTest = new SubtestOutput();
    private SubtestOutput ofSubtest = new SubtestOutput();
    private Status worstSubtest = Status.SKIP;
    private boolean hasSubtests;
    private boolean complete = true;

    public PiglitConsole(Results results) {
        this.results = results;
        results.facts().harness("piglit", "piglit");
    }

    public static boolean opens(String line) {
        return line.contains(PROTOCOL + " {")
                || line.contains(PROTOCOL + "subtest {")
                || Heading.of(line.stripLeading()).isPresent();
    }

    @Override
    public void read(String indented) {
        String line = indented.stripLeading();
        int protocol = line.indexOf(PROTOCOL);
        if (protocol != 0) {
            readOutput(protocol < 0 ? line : line.substring(0, protocol));
        }
        if (protocol >= 0) {
            readProtocol(line.substring(protocol));
        }
    }

    @Override
    public boolean isBetweenPrograms() {
        return test == null;
    }

    @Override
    public boolean finish(Status fate) {
        abandon(fate);
        return complete;
    }

    private void readOutput(String line) {
        Heading.of(line).ifPresent(heading -> {
            abandon(Status.INCOMPLETE);
            ofTest = new SubtestOutput();
            start(heading.test());
        });
        if (results.line().terminated()) {
            Heading.describe(line, results);
            SubtestOutput.subtestOpenedBy(line).ifPresent(this::startSubtest);
        } else if (line.startsWith("#")) {
            complete = false;
        }
        ofTest.add(line);
        ofSubtest.add(line);
    }

    private void readProtocol(String line) {
        Matcher reported = SUBTEST.matcher(line);
        Matcher result = RESULT.matcher(line);
        Matcher listing = LISTING.matcher(line);
        if (reported.lookingAt()) {
            endSubtest(PiglitNames.ofSubtest(reported.group(1)), PiglitStatus.of(reported.group(2)));
        } else if (result.lookingAt()) {
            Status status = Statuses.worse(PiglitStatus.of(result.group(1)), worstSubtest);
            end(ofTest.verdict(test(), status), Status.INCOMPLETE);
        } else if (listing.lookingAt()) {
            if (hasSubtests) {
                abandon(Status.INCOMPLETE);
            }
            test();
            BETWEEN_NAMES
                    .splitAsStream(listing.group(1))
                    .map(PiglitNames::ofSubtest)
                    .forEach(listed::add);
        } else if (test != null || !results.line().terminated()) {
            results.notice(Severity.INCOMPLETE, "a line of piglit's cannot be read: " + Excerpt.clip(line));
        }
    }

    private Execution test() {
        return test != null ? test : start(results.program().orElse("(unnamed)"));
    }

    private Execution start(String printedName) {
        String name = PiglitNames.ofCommand(results.command()).orElse(printedName);
        results.facts().selection(name);
        test = results.start(name);
        return test;
    }

    private void startSubtest(String name) {
        abandonSubtest(Status.INCOMPLETE);
        subtest = test().subtest(name);
        ofSubtest = new SubtestOutput();
        results.emit(subtest.started());
    }

    private void endSubtest(String name, Status status) {
        Execution ended = test().subtest(name);
        hasSubtests = true;
        listed.remove(name);
        worstSubtest = Statuses.worse(worstSubtest, status);
        ofSubtest.launch(ended).ifPresent(results::emit);
        results.emit(ofSubtest.verdict(ended, status));
        subtest = null;
        ofSubtest = new SubtestOutput();
    }

    private void abandonSubtest(Status fate) {
        if (subtest != null) {
            listed.remove(subtest.subtest());
            ofSubtest.launch(subtest).ifPresent(results::emit);
            results.emit(Unfinished.verdict(subtest, fate, ofSubtest.output()));
            subtest = null;
        }
    }

    /** Listed subtests run in order, so the first one left was in flight. */
    private void abandon(Status fate) {
        if (test != null) {
            complete = false;
            if (subtest == null && !listed.isEmpty()) {
                subtest = test.subtest(listed.iterator().next());
            }
            end(Unfinished.verdict(test, fate, ofTest.output()), fate);
        }
    }

    private void end(Verdict verdict, Status fateOfSubtest) {
        Execution ended = test();
        abandonSubtest(fateOfSubtest);
        Status unreported = PiglitStatus.ofUnreported(verdict.getStatus());
        listed.forEach(name -> results.emit(ended.subtest(name).verdict(unreported)));
        results.emit(verdict);
        listed.clear();
        test = null;
        hasSubtests = false;
        ofTest = new SubtestOutput();
        ofSubtest = new SubtestOutput();
        worstSubtest = Status.SKIP;
    }
}
