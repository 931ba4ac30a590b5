package io.clpulse.server.web.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into batches of messages. Test starts and launches are far too many to send, so a batch says only
 * where each run has got to. One thread calls it.
 */
final class Batcher {
    private static final int FULL_BYTES = 128 << 10;
    private static final int REMEMBERED_RUNS = 10_000;

    private final Codec<Event> events = Codec.events();
    private final Codec<Summary> summaries = Codec.summaries();
    private final Codec<Judgement> judgements = Codec.judgements();
    private final Map<String, Long> highestSeqs = new LeastRecentlyUsed<>(REMEMBERED_RUNS);
    private final Map<String, Event> progress = new LinkedHashMap<>();
    private final FollowedPartitions layout;
    private final RecentRuns runs;
    private final long[] offsets;
    private List<Message> messages = new ArrayList<>();
    private Cursor from;
    private Buffer text = Buffer.buffer();
    private boolean whole = true;

    Batcher(FollowedPartitions layout, Cursor from, RecentRuns runs) {
        this.layout = layout;
        this.from = from;
        this.runs = runs;
        this.offsets = IntStream.range(0, layout.slots().size())
                .mapToLong(from::offset)
                .toArray();
    }

    static @Nullable String runIdOf(ConsumerRecord<byte[], byte[]> event) {
        return event.key() == null ? null : new String(event.key(), UTF_8);
    }

    /** Returns false for a record that is none of ours. The archive keeps those, as rejects. */
    boolean add(int slot, long offset, byte @Nullable [] value) {
        offsets[slot] = offset + 1;
        try {
            switch (layout.slots().get(slot).topic()) {
                case EVENTS -> add(events.decode(value));
                case SUMMARIES -> add(summaries.decode(value));
                case ALERTS -> add(judgements.decode(value));
            }
            return true;
        } catch (UndecodableException e) {
            return false;
        }
    }

    /** Passes over an event without decoding it. */
    void skip(int slot, long offset, @Nullable String runId) {
        offsets[slot] = offset + 1;
        whole = false;
        if (runId != null) {
            runs.add(runId);
            highestSeqs.remove(runId);
        }
    }

    long offset(int slot) {
        return offsets[slot];
    }

    void moveTo(int slot, long offset) {
        offsets[slot] = offset;
    }

    void addGap(String reason) {
        messages.add(Message.writeGap(text, cursor(), reason));
    }

    boolean isFull() {
        return text.length() >= FULL_BYTES;
    }

    MessageBatch take() {
        progress.values()
                .forEach(event -> append(MessageType.PROGRESS, event.getRunId(), MessageContent.progress(event)));
        progress.clear();
        MessageBatch batch = new MessageBatch(from, cursor(), messages, text.copy(), whole);
        from = batch.to();
        messages = new ArrayList<>();
        text = Buffer.buffer();
        whole = true;
        return batch;
    }

    private void add(Event event) {
        String runId = event.getRunId();
        long highest = highestSeqs.getOrDefault(runId, event.getSeq() - 1);
        if (event.getSeq() <= highest) {
            return;
        }
        // Past a hole the mark stays put, so that the resend which fills the hole gets through.
        if (event.getSeq() == highest + 1) {
            highestSeqs.put(runId, event.getSeq());
        }
        Object payload = event.getPayload();
        if (payload instanceof Launch || payload instanceof TestStarted) {
            progress.put(runId, event);
        } else if (payload instanceof Verdict verdict) {
            append(MessageType.VERDICT, runId, MessageContent.verdict(event, verdict));
        } else if (payload instanceof RunStarted started) {
            runs.add(runId);
            append(MessageType.STARTED, runId, MessageContent.event(event, started.getInfo()));
        } else if (payload instanceof Notice notice) {
            append(MessageType.NOTICE, runId, MessageContent.event(event, notice));
        } else if (payload instanceof RunFinished finished) {
            progress.remove(runId);
            append(MessageType.FINISHED, runId, MessageContent.event(event, finished));
        }
    }

    private void add(Summary summary) {
        if (summary.getPayload() instanceof RunSummary run) {
            Map<String, @Nullable Object> data = MessageContent.run(summary, run);
            if (runs.update(summary.getRunId(), summary.getVersion(), data)) {
                append(MessageType.RUN, summary.getRunId(), data);
            }
        }
    }

    private void add(Judgement judgement) {
        if (judgement.getPayload() instanceof RunJudged judged) {
            append(MessageType.JUDGED, judgement.getRunId(), MessageContent.judged(judgement, judged));
        } else if (judgement.getPayload() instanceof Alert alert
                && alert.getPart() == 0
                && alert.getKind() != AlertKind.SPEEDUP) {
            append(MessageType.ALERT, judgement.getRunId(), MessageContent.alert(judgement, alert));
        }
    }

    private void append(MessageType type, String runId, Map<String, @Nullable Object> data) {
        messages.add(Message.write(text, type, runId, cursor(), data));
    }

    private Cursor cursor() {
        return new Cursor(layout.epoch(), offsets);
    }
}
