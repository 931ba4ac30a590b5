package io.clpulse.ingest.ctest;

import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Origin;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.avro.Status;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The entries that CTest runs, by their numbers, whichever of its outputs tells of them. */
final class CtestEntries {
    private static final int MOST_PROCESSES = 1024;
    private static final List<String> OBSTACLES = List.of(
            "Unable to find executable",
            "Unable to find required file",
            "Failed test dependencies",
            "Failed to change working directory",
            "Test not available without configuration",
            "Process not started",
            "Insufficient resources");

    private final Results results;
    private final Function<Results, LineReader> readers;
    private final Map<Integer, EntryProcess> running = new LinkedHashMap<>();
    private final Map<Integer, CtestEntry> entries = new LinkedHashMap<>();
    private final SortedSet<Integer> numbers = new TreeSet<>();
    private @Nullable FailedOutput failed;
    private @Nullable String obstacle;
    private boolean narrowed;
    private boolean complete = true;

    CtestEntries(Results results, Function<Results, LineReader> readers) {
        this.results = results;
        this.readers = readers;
    }

    EntryProcess start(int number, String name) {
        abandon(number);
        EntryProcess process = running(number);
        process.name(name);
        return process;
    }

    /** One begins if the log has not shown its start. */
    EntryProcess running(int number) {
        EntryProcess process = running.get(number);
        if (process == null) {
            if (running.size() >= MOST_PROCESSES) {
                abandon(running.keySet().iterator().next());
            }
            numbers.add(number);
            CtestEntry entry = entries.computeIfAbsent(number, key -> new CtestEntry(results));
            process = new EntryProcess(
                    results, readers, entry, new Origin(numbers.size() > 1 ? "#" + number : null, null));
            running.put(number, process);
        }
        return process;
    }

    @Nullable
    String startedName(int number) {
        EntryProcess process = running.get(number);
        return process == null ? null : process.name();
    }

    void end(int number, EntryResult result) {
        endOutput();
        EntryProcess process = running(number);
        running.remove(number);
        boolean explained = result.status() == Status.NOT_RUN && obstacle != null;
        failed = process.end(
                explained
                        ? new EntryResult(result.name(), Status.NOT_RUN, "Not Run: " + obstacle, result.durationNs())
                        : result);
        obstacle = null;
    }

    /** Takes a result from the closing lists, unless the log has given it already. */
    void listed(int number, EntryResult result) {
        CtestEntry entry = entries.get(number);
        Status known = entry == null || running.containsKey(number) ? null : entry.status();
        if (known == null || (EntryResult.countsAsFailed(result.status()) && !EntryResult.countsAsFailed(known))) {
            end(number, result);
            endOutput();
        }
    }

    /** Whether a failed process's output may be coming, as with --output-on-failure. */
    boolean awaitsOutput() {
        return failed != null;
    }

    /** Takes a line that names no entry: a failed process's, or CTest's word on why it cannot start one. */
    void readLoose(String line) {
        if (failed != null) {
            failed.read(line);
        } else if (OBSTACLES.stream().anyMatch(line.stripLeading()::startsWith)) {
            obstacle = Excerpt.clip(line.strip());
        }
    }

    boolean knowsObstacle() {
        return obstacle != null;
    }

    void endOutput() {
        if (failed != null) {
            results.emit(failed.verdict());
            failed = null;
        }
    }

    /** Takes note that CTest ran only some of the project's entries. */
    void narrow() {
        narrowed = true;
    }

    /** Counts this invocation's entries by their latest status. */
    long count(Predicate<Status> counted) {
        return entries.values().stream()
                .map(CtestEntry::status)
                .filter(status -> status != null && counted.test(status))
                .count();
    }

    /** Ends the processes whose results the log does not give. */
    void abandonAll() {
        endOutput();
        List.copyOf(running.keySet()).forEach(this::abandon);
    }

    /** What comes after this is no retry of anything before it. */
    void endInvocation(boolean whole) {
        complete &= whole;
        for (CtestEntry entry : entries.values()) {
            complete &= entry.close();
        }
        entries.clear();
        obstacle = null;
    }

    /** Returns whether every invocation and every process reached its end. */
    boolean finish() {
        if (narrowed) {
            results.facts()
                    .selection(numbers.stream()
                            .map(String::valueOf)
                            .collect(Collectors.joining(",", "CTest entries ", "")));
        }
        return complete;
    }

    private void abandon(int number) {
        EntryProcess process = running.remove(number);
        if (process != null) {
            process.abandon();
        }
    }
}
