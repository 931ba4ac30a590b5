package io.clpulse.processors.history;

import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.SummaryParts;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Builds a run's events. A name such as {@code test/part} is a subtest. */
final class TestRun {
    private final String id;
    private final RunInfo info = new RunInfo();
    private final List<Object> payloads = new ArrayList<>();
    private final Map<String, Integer> iterations = new HashMap<>();
    private Ending ending = Ending.COMPLETED;

    TestRun(String id, Instant startedAt) {
        this.id = id;
        info.setStartedAt(startedAt);
    }

    TestRun with(Consumer<RunInfo> labels) {
        labels.accept(info);
        return this;
    }

    TestRun at(long position) {
        info.setPosition(position);
        info.setRevision("r" + position);
        return this;
    }

    TestRun shard(String selection) {
        info.setSelection(selection);
        return this;
    }

    TestRun branch() {
        info.setBranch("topic");
        return this;
    }

    TestRun base(String build) {
        info.setBase(build);
        return this;
    }

    TestRun arguments(String arguments) {
        info.setArguments(arguments);
        return this;
    }

    TestRun ending(Ending how) {
        ending = how;
        return this;
    }

    TestRun pass(String... names) {
        for (String name : names) {
            verdict(name, Status.PASS);
        }
        return this;
    }

    TestRun fail(String name) {
        return fail(name, "wrong value");
    }

    TestRun fail(String name, String message) {
        return verdict(name, Status.FAIL, verdict -> verdict.setMessage(message));
    }

    TestRun retry(String name, Status status) {
        return verdict(name, status, verdict -> verdict.setRetry(true));
    }

    TestRun verdict(String name, Status status) {
        return verdict(name, status, verdict -> {});
    }

    TestRun verdict(String name, Status status, Consumer<Verdict> more) {
        String[] parts = name.split("/", 2);
        Verdict verdict = Payloads.verdict(
                parts[0], parts.length > 1 ? parts[1] : null, iterations.merge(name, 1, Integer::sum), status);
        more.accept(verdict);
        return add(verdict);
    }

    TestRun launch(String test, double timeNs) {
        Launch launch = Payloads.launch(test, null, 1, Payloads.KERNEL_COMMAND);
        launch.setKernel("fill");
        launch.setGlobalSize("64");
        launch.setReportedNs(Math.round(timeNs));
        return add(launch);
    }

    TestRun add(Object payload) {
        payloads.add(payload);
        return this;
    }

    String id() {
        return id;
    }

    List<Summary> parts() {
        RunAggregate run = RunAggregate.detailed();
        Consumer<Object> emit = payload -> run.add(new Event(id, run.lastSeq() + 1, info.getStartedAt(), payload));
        emit.accept(new RunStarted(info));
        payloads.forEach(emit);
        if (ending != null) {
            emit.accept(new RunFinished(ending));
        }
        List<Summary> parts = new ArrayList<>();
        SummaryParts.forEach(id, run, parts::add);
        return parts;
    }
}
