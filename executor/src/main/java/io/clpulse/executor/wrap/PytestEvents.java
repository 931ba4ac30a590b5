package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.executor.source.Variables;
import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.Unfinished;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns what our plug-in says of the pytest sessions under one process into starts and verdicts. */
final class PytestEvents {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int TESTS_FAILED = 1;
    private static final int INTERRUPTED = 2;
    private static final int NOTHING_COLLECTED = 5;

    private final Program program;
    private final RunSink sink;
    private final Map<Long, Session> sessions = new LinkedHashMap<>();
    private final Map<String, Integer> executions = new HashMap<>();
    private Optional<Target> latest = Optional.empty();
    private Excerpt printed = Excerpt.ofOutput();
    private final Map<String, Target> cutShort = new HashMap<>();
    private long planned;
    private boolean complete = true;

    /** The event that opened it, and its tests in flight. */
    private record Session(JsonNode opening, Map<String, Target> running) {}

    /** An execution, and the argument that makes pytest run its test alone. */
    private record Target(
            Execution execution, JsonNode opening, @Nullable String argument) {}

    PytestEvents(Program program, RunSink sink) {
        this.program = program;
        this.sink = sink;
    }

    boolean isInSession() {
        return !sessions.isEmpty();
    }

    /** xdist tells of its workers' tests some time after their launches. */
    boolean isParallel() {
        return sessions.values().stream()
                .anyMatch(session -> session.opening().path("parallel").asBoolean());
    }

    /** Takes what pytest prints, which after a crash is Python's traceback. */
    void text(byte[] bytes, int length) {
        printed.with(new String(bytes, 0, length, UTF_8));
    }

    void message(long process, String text) {
        try {
            JsonNode event = JSON.readTree(text);
            Session session = sessions.get(process);
            if (event.path("event").asText().equals("open")) {
                open(process, event);
            } else if (session != null) {
                read(process, session, event);
            } else {
                lose();
            }
        } catch (JsonProcessingException | IllegalArgumentException e) {
            lose();
        }
    }

    /** Returns whether every session reached its end. */
    boolean finish() {
        List.copyOf(sessions.keySet()).forEach(this::abandon);
        return complete;
    }

    /** For the test of the latest verdict, or one that was cut short. */
    Optional<String> rerun(String test) {
        return latest.filter(target -> target.execution().test().equals(test))
                .or(() -> Optional.ofNullable(cutShort.get(test)))
                .filter(target -> target.argument() != null)
                .map(this::rerun);
    }

    /** A script may do anything with its arguments, so the rerun is the pytest that it started. */
    private String rerun(Target target) {
        JsonNode opening = target.opening();
        OptionalInt first = Pytest.firstOwnArgument(program);
        Map<String, String> variables = new HashMap<>();
        opening.path("variables")
                .properties()
                .forEach(pair -> variables.put(pair.getKey(), pair.getValue().asText()));
        Surroundings surroundings = program.surroundings();
        List<String> words = new ArrayList<>();
        if (first.isPresent()) {
            words.addAll(program.withArguments(program.arguments().subList(0, first.getAsInt())));
            variables.entrySet().removeIf(pair -> words.contains(pair.getKey() + "=" + pair.getValue()));
        } else {
            words.addAll(List.of(opening.path("python").asText(), "-m", "pytest"));
            surroundings = surroundings.in(opening.path("folder").asText());
        }
        opening.path("options").forEach(word -> words.add(word.asText()));
        words.add(target.argument());
        return RerunCommand.of(
                surroundings.with(new Variables(variables, Set.of())), words, List.of(ChosenDevice.Family.PYOPENCL));
    }

    private void open(long process, JsonNode opening) {
        sessions.keySet().stream()
                .filter(other -> other == process || ProcessHandle.of(other).isEmpty())
                .toList()
                .forEach(this::abandon);
        sessions.put(process, new Session(opening, new LinkedHashMap<>()));
        RunInfo facts = new RunInfo();
        facts.setHarness("pytest");
        sink.describe(facts);
    }

    private void read(long process, Session session, JsonNode event) {
        String test = event.path("test").asText();
        switch (event.path("event").asText()) {
            case "plan" -> {
                planned += event.path("tests").asLong();
                RunInfo facts = new RunInfo();
                facts.setPlannedTests(planned);
                sink.describe(facts);
            }
            case "start" -> {
                if (!session.running().containsKey(test)) {
                    Target target = next(session, event);
                    session.running().put(test, target);
                    printed = Excerpt.ofOutput();
                    sink.emit(target.execution().started());
                }
            }
            case "verdict" -> {
                Target started = session.running().remove(test);
                judge(started == null ? next(session, event) : started, event);
            }
            case "close" -> close(process, session, event);
            default -> lose();
        }
    }

    private Target next(Session session, JsonNode event) {
        String test = event.path("test").asText();
        return new Target(
                new Execution(test, null, executions.merge(test, 1, Integer::sum)),
                session.opening(),
                event.path("target").textValue());
    }

    private void judge(Target target, JsonNode event) {
        Verdict verdict = target.execution()
                .verdict(
                        Status.valueOf(event.path("status").asText()),
                        Excerpt.ofMessage()
                                .with(event.path("message").textValue())
                                .text());
        verdict.setLocation(event.path("location").textValue());
        verdict.setOutput(
                Excerpt.ofOutput().with(event.path("output").textValue()).text());
        verdict.setRetry(event.path("retry").asBoolean());
        long durationNs = Math.round(event.path("seconds").asDouble() * 1e9);
        verdict.setDurationNs(durationNs > 0 ? durationNs : null);
        latest = Optional.of(target);
        sink.emit(verdict);
    }

    /** A script may hide pytest's status, so it is judged here too. */
    private void close(long process, Session session, JsonNode event) {
        int status = event.path("status").asInt(0);
        boolean explained = event.path("failed").asBoolean() && (status == TESTS_FAILED || status == INTERRUPTED);
        if (status == NOTHING_COLLECTED) {
            sink.emit(Payloads.notice(Severity.INCOMPLETE, "pytest found no test to run"));
        } else if (status == INTERRUPTED && !explained) {
            sink.emit(Payloads.notice(Severity.INCOMPLETE, "pytest was interrupted"));
        } else if (status != 0 && !explained) {
            sink.emit(Payloads.notice(
                    Severity.FAILURE, "pytest ended with status " + status + ", which no failed test explains"));
        }
        if (session.running().isEmpty()) {
            sessions.remove(process);
        } else {
            abandon(process);
        }
    }

    private void abandon(long process) {
        complete = false;
        Session session = sessions.remove(process);
        if (session != null) {
            cutShort.putAll(session.running());
            session.running()
                    .values()
                    .forEach(target -> sink.emit(Unfinished.verdict(target.execution(), Status.INCOMPLETE, printed)));
        }
    }

    private void lose() {
        sink.emit(Payloads.notice(Severity.INCOMPLETE, "a message from the pytest plug-in could not be read"));
    }
}
