package io.clpulse.server.web.live;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.server.web.http.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** The content of each kind of message. */
final class MessageContent {
    private MessageContent() {}

    /** Fields that are null or false are left out: these messages are the many. */
    static Map<String, @Nullable Object> event(Event event, SpecificRecord payload) {
        Map<String, @Nullable Object> data = new LinkedHashMap<>();
        data.put("run_id", event.getRunId());
        data.put("seq", event.getSeq());
        data.put("time", event.getTime());
        data.putAll(Json.fields(payload));
        data.values().removeIf(value -> value == null || Boolean.FALSE.equals(value));
        return data;
    }

    static Map<String, @Nullable Object> verdict(Event event, Verdict verdict) {
        Map<String, @Nullable Object> data = event(event, verdict);
        data.keySet().removeAll(Set.of("output", "stack"));
        return data;
    }

    static Map<String, @Nullable Object> progress(Event event) {
        Map<String, @Nullable Object> data = event(event, (SpecificRecord) event.getPayload());
        data.keySet().retainAll(Set.of("run_id", "seq", "time", "test", "subtest", "iteration", "kernel"));
        return data;
    }

    /** Flat, like a row of the runs view. */
    static Map<String, @Nullable Object> run(Summary summary, RunSummary run) {
        Lane lane = Lane.of(run.getInfo());
        Map<String, @Nullable Object> data = new LinkedHashMap<>();
        data.put("run_id", summary.getRunId());
        data.put("version", summary.getVersion());
        data.putAll(Json.fields(run.getInfo()));
        data.putAll(Json.fields(run));
        data.put(
                "notices", run.getNotices().stream().map(MessageContent::notice).toList());
        data.put("suite", lane.suite());
        data.put("device", lane.device());
        data.keySet().removeAll(Set.of("info", "fingerprint", "log_digest", "outside"));
        return data;
    }

    /** A summary's notices have no stack. */
    private static Map<String, @Nullable Object> notice(Notice notice) {
        Map<String, @Nullable Object> data = Json.fields(notice);
        data.keySet().removeAll(Set.of("stack", "api_call"));
        return data;
    }

    static Map<String, @Nullable Object> alert(Judgement judgement, Alert alert) {
        Map<String, @Nullable Object> data = Json.fields(alert);
        data.keySet().removeAll(Set.of("part", "tests"));
        data.put("run_id", judgement.getRunId());
        return data;
    }

    static Map<String, @Nullable Object> judged(Judgement judgement, RunJudged judged) {
        Map<String, @Nullable Object> data = Json.fields(judged);
        data.put("run_id", judgement.getRunId());
        return data;
    }
}
