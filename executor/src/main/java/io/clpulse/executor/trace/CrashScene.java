package io.clpulse.executor.trace;

import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Verdict;
import org.jspecify.annotations.Nullable;

/** Where a process was when it crashed or ran out of time. It stays out of messages, which history compares. */
public record CrashScene(@Nullable String stack, @Nullable String apiCall) {
    public static final CrashScene UNKNOWN = new CrashScene(null, null);

    public Verdict addTo(Verdict verdict) {
        verdict.setStack(stack);
        verdict.setApiCall(apiCall);
        return verdict;
    }

    public Notice addTo(Notice notice) {
        notice.setStack(stack);
        notice.setApiCall(apiCall);
        return notice;
    }
}
