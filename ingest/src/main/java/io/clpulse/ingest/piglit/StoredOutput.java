package io.clpulse.ingest.piglit;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A test's output as piglit's runner stores it: without the lines that carry verdicts. */
final class StoredOutput {
    private record Part(String subtest, SubtestOutput section) {}

    private final Results results;
    private final SubtestOutput whole = new SubtestOutput();
    private final List<Part> parts = new ArrayList<>();
    private final Map<String, SubtestOutput> lastOfName = new HashMap<>();
    private @Nullable Heading heading;
    private boolean reachedResult;

    StoredOutput(String stdout, String stderr, Results results) {
        this.results = results;
        stdout.lines().forEach(this::read);
        stderr.strip().lines().forEach(whole::add);
    }

    Optional<Heading> heading() {
        return Optional.ofNullable(heading);
    }

    /** Whether it is an OpenCL test's output that stops before the test's end. */
    boolean stopsShort() {
        return heading != null && !reachedResult;
    }

    void emitLaunches(Execution test, boolean underSubtests) {
        for (Part part : parts) {
            part.section()
                    .launch(underSubtests ? test.subtest(part.subtest()) : test)
                    .ifPresent(results::emit);
        }
    }

    void emitSubtest(Execution test, String name, Status status) {
        String subtest = PiglitNames.ofSubtest(name);
        results.emit(lastOfName.getOrDefault(subtest, new SubtestOutput()).verdict(test.subtest(subtest), status));
    }

    /** For a source that lists no subtests: each as its output shows it. A skipped one prints only its name. */
    void emitApparentSubtests(Execution test, Status ofTest) {
        for (int index = 0; index < parts.size(); index++) {
            Part part = parts.get(index);
            boolean inFlight = index == parts.size() - 1 && !reachedResult;
            Status unknown = inFlight ? Statuses.worse(ofTest, Status.INCOMPLETE) : Status.SKIP;
            Status status = part.section().apparentStatus().orElse(unknown);
            results.emit(part.section().verdict(test.subtest(part.subtest()), status));
        }
    }

    Verdict verdict(Execution test, Status status) {
        return whole.verdict(test, status);
    }

    private void read(String line) {
        heading = Heading.of(line).orElse(heading);
        Heading.describe(line, results);
        reachedResult |= line.startsWith("# Result:");
        SubtestOutput.subtestOpenedBy(line).ifPresent(name -> {
            SubtestOutput section = new SubtestOutput();
            parts.add(new Part(name, section));
            lastOfName.put(name, section);
        });
        whole.add(line);
        if (!parts.isEmpty() && !reachedResult) {
            parts.get(parts.size() - 1).section().add(line);
        }
    }
}
