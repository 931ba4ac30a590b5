package io.clpulse.processors.run;

import io.clpulse.processors.stream.Outbox;
import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.Unread;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunUpdated;
import io.clpulse.schemas.avro.Summary;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns one partition of events into summaries. A run opens with seq 0, takes each next seq and nothing else, and closes
 * with its last event or by falling silent. A closed run opens again when its spool is resent.
 */
public final class RunProcessor implements PartitionHandler {
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(2);

    /** A longer pause between ticks means that this process stood still, and heard nothing through its own fault. */
    private static final Duration LONGEST_TICK = Duration.ofSeconds(1);

    private final Outbox outbox;
    private final Duration lostAfter;
    private final LabelRules rules;
    private final LongSupplier nanoTime;
    private final Counter repeats;
    private final Counter outOfSequence;
    private final Counter undecodable;
    private final Codec<Event> events = Codec.events();
    private final Codec<Summary> summaries = Codec.summaries();

    /** In the order of their first offsets. */
    private final Map<String, OpenRun> open = new LinkedHashMap<>();

    private long nextOffset;
    private long lastTickNs;

    /** Time spent caught up. Silence is measured on this clock, so lag and outages lose no run. */
    private long listenedNs;

    public RunProcessor(
            OwnedPartition partition,
            Duration lostAfter,
            LabelRules rules,
            LongSupplier nanoTime,
            MeterRegistry metrics) {
        this.outbox = partition.outbox();
        this.nextOffset = partition.committedOffset();
        this.lostAfter = lostAfter;
        this.rules = rules;
        this.nanoTime = nanoTime;
        this.lastTickNs = nanoTime.getAsLong();
        this.repeats = metrics.counter("clpulse.run.processor.dropped", "reason", "repeat");
        this.outOfSequence = metrics.counter("clpulse.run.processor.dropped", "reason", "out_of_sequence");
        this.undecodable = metrics.counter("clpulse.run.processor.dropped", "reason", "undecodable");
    }

    @Override
    public long nextOffset() {
        return nextOffset;
    }

    @Override
    public void handle(long offset, byte @Nullable [] value) {
        nextOffset = offset + 1;
        try {
            handle(offset, events.decode(value));
        } catch (UndecodableException e) {
            undecodable.increment();
        }
    }

    @Override
    public void tick(boolean caughtUp) {
        long nowNs = nanoTime.getAsLong();
        if (caughtUp) {
            listenedNs += Math.min(nowNs - lastTickNs, LONGEST_TICK.toNanos());
        }
        lastTickNs = nowNs;
        for (OpenRun run : List.copyOf(open.values())) {
            if (listenedNs - run.heardAtNs > lostAfter.toNanos()) {
                run.aggregate.markLost();
                publish(run);
            } else if (run.aggregate.lastSeq() > run.publishedSeq && nowNs - run.progressDueNs >= 0) {
                run.progressDueNs = nowNs + PROGRESS_INTERVAL.toNanos();
                publish(run);
            }
        }
    }

    @Override
    public long replayOffset() {
        return open.isEmpty() ? nextOffset : open.values().iterator().next().firstOffset;
    }

    private void handle(long offset, Event event) {
        OpenRun run = open.get(event.getRunId());
        if (run == null && event.getSeq() == 0) {
            run = new OpenRun(event.getRunId(), offset, nanoTime.getAsLong());
            open.put(run.id, run);
        }
        if (run == null || event.getSeq() > run.aggregate.lastSeq() + 1) {
            outOfSequence.increment();
            return;
        }
        run.heardAtNs = listenedNs;
        if (event.getSeq() <= run.aggregate.lastSeq()) {
            repeats.increment();
            return;
        }
        if (event.getPayload() instanceof RunStarted started) {
            started.setInfo(rules.apply(started.getInfo()));
        } else if (event.getPayload() instanceof RunUpdated updated) {
            updated.setInfo(rules.apply(updated.getInfo()));
        }
        Unread unread = events.unread();
        if (unread != null && unread.loss() == Unread.Loss.OUTCOME && !run.misread) {
            run.misread = true;
            if (!unread.notice().equals(event.getPayload())) {
                run.aggregate.add(unread.notice());
            }
        }
        run.aggregate.add(event);
        if (run.aggregate.hasEnded()) {
            publish(run);
        }
    }

    private void publish(OpenRun run) {
        String lane = Lane.of(run.aggregate.summary().getInfo()).key();
        SummaryParts.forEach(run.id, run.aggregate, part -> outbox.send(Topic.SUMMARIES, lane, summaries.encode(part)));
        run.publishedSeq = run.aggregate.lastSeq();
        if (run.aggregate.hasEnded()) {
            open.remove(run.id);
        }
    }

    private static final class OpenRun {
        private final String id;
        private final long firstOffset;
        private final RunAggregate aggregate = RunAggregate.within(RunWeight.LIMIT_BYTES);
        private boolean misread;
        private long heardAtNs;
        private long publishedSeq = -1;
        private long progressDueNs;

        OpenRun(String id, long firstOffset, long progressDueNs) {
            this.id = id;
            this.firstOffset = firstOffset;
            this.progressDueNs = progressDueNs;
        }
    }
}
