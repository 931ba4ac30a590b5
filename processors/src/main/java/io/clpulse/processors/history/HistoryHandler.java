package io.clpulse.processors.history;

import io.clpulse.processors.history.AmendmentStore.AmendedLane;
import io.clpulse.processors.history.WaitingRuns.Arrival;
import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.Unread;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Judges the runs on one partition of the summaries topic, each against earlier offsets only. It commits no offset
 * past a run that the store lacks, so the store and the topic's tail together always give a lane's whole history, and
 * a new owner sends the same records again. A run that was amended is never judged here again: see {@link AmendedLanes}.
 * A run whose lane is not in memory waits for it, with the lane's later runs, while other lanes go ahead.
 */
final class HistoryHandler implements PartitionHandler, LoadedLanes.Owner {
    /** The sender of a summary died between its parts. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

    /** The alerts topic may have lost what the store has not taken for this long. */
    private static final Duration FIRST_RESEND_AFTER = Duration.ofSeconds(30);

    private final OwnedPartition partition;
    private final HistoryStore store;
    private final LongSupplier nanoTime;
    private final LoadedLanes lanes;
    private final Consumer<HistoryHandler> onClose;
    private final Timer judgings;
    private final Counter undecodable;
    private final Counter partial;
    private final Codec<Summary> summaries = Codec.summaries();
    private final Codec<Judgement> judgements = Codec.judgements();
    private final Map<RunVersion, Assembly> assemblies = new HashMap<>();
    private final WaitingRuns waiting = new WaitingRuns();
    private final UnstoredJudgements unstored;
    private final AmendedLanes amended;

    /** The closing parts of summaries that came after their runs were amended, by offset, until each is seen to. */
    private final Map<Long, Summary> late = new HashMap<>();

    /** The lanes that were asked for ahead of an open run. Once is enough: a lane that had to go would go again. */
    private final Set<Lane> foreseen = new HashSet<>();

    private long nextOffset;
    private long waitingSinceNs;
    private Duration resendAfter = FIRST_RESEND_AFTER;
    private volatile Backlog backlog = new Backlog(0, 0, 0);

    private record RunVersion(String runId, long version) {}

    /** What waits here, as of the last tick. */
    record Backlog(int waitingLanes, int amendedLanes, int unstoredRuns) {}

    HistoryHandler(
            OwnedPartition partition,
            LoadedLanes lanes,
            LongSupplier nanoTime,
            MeterRegistry metrics,
            Consumer<HistoryHandler> onClose) {
        this.partition = partition;
        this.lanes = lanes;
        this.store = lanes.store();
        this.onClose = onClose;
        this.nanoTime = nanoTime;
        this.unstored = new UnstoredJudgements(store);
        this.amended = new AmendedLanes(partition, store.amendments(), this::canSpare);
        this.nextOffset = partition.committedOffset();
        this.waitingSinceNs = nanoTime.getAsLong();
        this.judgings = metrics.timer("clpulse.history.judgements");
        this.undecodable = metrics.counter("clpulse.history.dropped", "reason", "undecodable");
        this.partial = metrics.counter("clpulse.history.dropped", "reason", "missing_part");
    }

    @Override
    public long nextOffset() {
        return nextOffset;
    }

    @Override
    public void handle(long offset, byte @Nullable [] value) {
        try {
            Summary part = summaries.decode(value);
            Unread unread = summaries.unread();
            // Without a part whose statuses it cannot read, the run is judged as partial, which fails the gate.
            if (unread == null || unread.loss() != Unread.Loss.OUTCOME || part.getPayload() instanceof RunSummary) {
                handle(offset, part);
            }
        } catch (UndecodableException e) {
            undecodable.increment();
        }
        nextOffset = offset + 1;
    }

    @Override
    public void tick(boolean caughtUp) {
        waiting.lanes().forEach(this::serve);
        long nowNs = nanoTime.getAsLong();
        if (caughtUp) {
            assemblies.values().removeIf(assembly -> nowNs - assembly.heardAtNs() > ABANDONED_AFTER.toNanos());
            late.entrySet().removeIf(summary -> settleLate(summary.getKey(), summary.getValue()));
            amended.replay(nextOffset);
        }
        if (unstored.advance() || unstored.size() == 0) {
            waitingSinceNs = nowNs;
            resendAfter = FIRST_RESEND_AFTER;
        } else if (nowNs - waitingSinceNs > resendAfter.toNanos()) {
            waitingSinceNs = nowNs;
            resendAfter = resendAfter.multipliedBy(2);
            unstored.entries().forEach(entry -> send(entry.laneKey(), entry.records()));
        }
        lanes.trim();
        backlog = new Backlog(waiting.lanes().size(), amended.pending(), unstored.size());
    }

    @Override
    public long replayOffset() {
        unstored.advance();
        return unstored.replayOffset(waiting.firstOffset(
                assemblies.values().stream().mapToLong(Assembly::firstOffset).reduce(nextOffset, Math::min)));
    }

    @Override
    public long heldRecords() {
        return waiting.size();
    }

    @Override
    public boolean isFull() {
        return waiting.isFull();
    }

    @Override
    public boolean isBusy() {
        return waiting.size() > 0;
    }

    @Override
    public boolean canSpare(Lane lane) {
        return !waiting.has(lane) && unstored.hasStored(lane.key());
    }

    Backlog backlog() {
        return backlog;
    }

    @Override
    public void close() {
        lanes.forget(this);
        amended.close();
        onClose.accept(this);
    }

    private void handle(long offset, Summary part) {
        RunVersion version = new RunVersion(part.getRunId(), part.getVersion());
        if (!(part.getPayload() instanceof RunSummary run)) {
            assemblies.computeIfAbsent(version, absent -> new Assembly(offset)).add(part, nanoTime.getAsLong());
        } else if (run.getEnding() == null) {
            foresee(Lane.of(run.getInfo()), offset);
        } else {
            Assembly assembly = assemblies.remove(version);
            assemblies
                    .keySet()
                    .removeIf(old -> old.runId().equals(version.runId()) && old.version() < version.version());
            arrive(offset, part, run, assembly == null ? new Assembly(offset) : assembly);
        }
    }

    /** Loading while the run is open takes no time from whoever waits for its judgement. */
    private void foresee(Lane lane, long offset) {
        if (!waiting.has(lane) && !lanes.isLoading() && foreseen.add(lane)) {
            historyOf(lane, offset);
        }
    }

    private void arrive(long offset, Summary last, RunSummary run, Assembly assembly) {
        Lane lane = Lane.of(run.getInfo());
        foreseen.remove(lane);
        waiting.add(
                lane,
                new Arrival(
                        assembly.firstOffset(),
                        offset,
                        last,
                        assembly.close(last, run).orElse(null)));
        serve(lane);
    }

    private void serve(Lane lane) {
        waiting.offer(lane, run -> take(lane, run));
    }

    /** False while the lane is not in memory. */
    private boolean take(Lane lane, Arrival run) {
        Summary last = run.last();
        FinishedRun whole = run.whole();
        if (whole == null) {
            partial.increment();
            if (!unstored.wasJudged(last.getRunId(), last.getVersion())) {
                send(lane.key(), encode(run.offset(), last, List.of(Findings.ofPartialSummary())));
            }
        } else if (isLeftToReplay(lane, run.offset(), last)) {
            late.put(run.offset(), last);
            unstored.add(entryOf(lane, run, List.of()));
        } else {
            LaneHistory history = historyOf(lane, run.offset());
            if (history == null) {
                return false;
            }
            deliver(lane, run, judgings.record(() -> history.judge(whole)));
            lanes.grew(this, lane);
        }
        return true;
    }

    private void deliver(Lane lane, Arrival run, List<SpecificRecord> judgement) {
        Summary last = run.last();
        List<SpecificRecord> payloads = new ArrayList<>(judgement);
        if (amended.holdsAlertsBack(lane, last.getRunId(), last.getVersion(), run.offset())) {
            payloads.removeIf(Alert.class::isInstance);
        }
        List<byte[]> records = encode(run.offset(), last, payloads);
        send(lane.key(), records);
        unstored.add(entryOf(lane, run, records));
    }

    private static UnstoredJudgements.Entry entryOf(Lane lane, Arrival run, List<byte[]> records) {
        return new UnstoredJudgements.Entry(
                run.last().getRunId(), run.last().getVersion(), run.firstOffset(), run.offset(), lane.key(), records);
    }

    /** An amended run's summary has its old labels, and a run that a replay has judged would get conflicting alerts. */
    private boolean isLeftToReplay(Lane lane, long offset, Summary last) {
        return amended.isAmended(last.getRunId())
                || (offset < amended.replayedTo(lane) && store.isJudged(last.getRunId(), last.getVersion()));
    }

    /** Sees that the version gets a judgement, which its sender waits for. False when that must be tried again. */
    private boolean settleLate(long offset, Summary last) {
        if (store.isJudged(last.getRunId(), last.getVersion())) {
            return true;
        }
        if (amended.isRemoved(last.getRunId())) {
            Lane lane = Lane.of(((RunSummary) last.getPayload()).getInfo());
            send(lane.key(), encode(offset, last, List.of(AmendmentStore.judgementOfRemovedRun())));
            return true;
        }
        return amended.askForReplay(last.getRunId(), last.getVersion());
    }

    private @Nullable LaneHistory historyOf(Lane lane, long offset) {
        AmendedLane state = amended.stateOf(lane);
        if (lanes.isOutOfDate(this, lane, state) && unstored.hasStored(lane.key())) {
            lanes.forget(this, lane);
        }
        HistoryStore.Place place = new HistoryStore.Place(
                partition.topicId(), partition.partition(), Math.max(offset, amended.replayedTo(lane)));
        return lanes.get(this, lane, place, state);
    }

    private List<byte[]> encode(long offset, Summary last, List<SpecificRecord> payloads) {
        return payloads.stream()
                .map(payload -> judgements.encode(new Judgement(
                        last.getRunId(),
                        last.getVersion(),
                        partition.topicId(),
                        partition.partition(),
                        offset,
                        last.getTime(),
                        payload)))
                .toList();
    }

    private void send(String laneKey, List<byte[]> records) {
        records.forEach(record -> partition.outbox().send(Topic.ALERTS, laneKey, record));
    }
}
