package io.clpulse.executor.trace;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the calls that returned errors, so that a test gives a bounded number of events however many it makes. */
final class FailedCalls {
    /** Past this many kinds in a test, subtests are no longer told apart. */
    private static final int MOST_WITH_SUBTEST = 50;

    private static final int MOST_KINDS = 100;

    private final RunSink sink;
    private final Map<@Nullable String, Map<Kind, Long>> byTest = new LinkedHashMap<>();
    private long leftOut;

    private record Kind(@Nullable String subtest, int iteration, String call, int code) {}

    FailedCalls(RunSink sink) {
        this.sink = sink;
    }

    void add(TraceRecord.Refused refused, LaunchOwner owner) {
        Map<Kind, Long> counts = byTest.computeIfAbsent(owner.test(), test -> new LinkedHashMap<>());
        Kind kind = new Kind(owner.subtest(), owner.iteration(), refused.call(), refused.code());
        if (counts.size() >= MOST_WITH_SUBTEST && !counts.containsKey(kind)) {
            kind = new Kind(null, owner.iteration(), refused.call(), refused.code());
        }
        if (counts.size() < MOST_KINDS || counts.containsKey(kind)) {
            counts.merge(kind, 1L, Long::sum);
        } else {
            leftOut++;
        }
    }

    void endTest(@Nullable String test) {
        Map<Kind, Long> counts = byTest.remove(test);
        if (counts != null) {
            counts.forEach((kind, count) ->
                    sink.emit(Payloads.apiError(test, kind.subtest, kind.iteration, kind.call, kind.code, count)));
        }
    }

    void endAll() {
        new ArrayList<>(byTest.keySet()).forEach(this::endTest);
    }

    long leftOut() {
        return leftOut;
    }
}
