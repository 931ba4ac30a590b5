package io.clpulse.benchmarks.year;

import io.clpulse.processors.history.FinishedRun;
import io.clpulse.processors.history.LaneHistory;
import io.clpulse.processors.run.LabelRules;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.SummaryParts;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummaries;
import io.clpulse.schemas.avro.TimingSummaries;
import io.clpulse.storage.Archive;
import io.clpulse.storage.PartitionWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/**
 * The product's summaries, judgement and archiver without a broker, on a run's eventful tests alone. It stores all but
 * the rows of {@link BulkRows}.
 */
final class ShortPipeline implements AutoCloseable {
    /** A summary's tests, its series and its closing record. */
    static final int PARTS = 3;

    private static final String TOPIC_ID = "year";

    private final PartitionWriter events;
    private final PartitionWriter summaries;
    private final PartitionWriter judgements;
    private final Codec<Event> eventCodec = Codec.events();
    private final Codec<Summary> summaryCodec = Codec.summaries();
    private final Codec<Judgement> judgementCodec = Codec.judgements();
    private final Map<Integer, LaneHistory> lanes = new HashMap<>();

    ShortPipeline(Archive archive) {
        events = archive.writer(Topic.EVENTS, TOPIC_ID, 0);
        summaries = archive.writer(Topic.SUMMARIES, TOPIC_ID, 0);
        judgements = archive.writer(Topic.ALERTS, TOPIC_ID, 0);
    }

    /** A run that is not kept is judged all the same, and leaves only its alerts. */
    void add(LabRun run, boolean kept) {
        RunAggregate aggregate = RunAggregate.detailed();
        List<Summary> progress = new ArrayList<>();
        for (Event event : run.events(LabRun::isEventful)) {
            if (kept && (event.getSeq() == 0 || event.getSeq() >= run.lastSeq() - 1)) {
                append(events, eventCodec.encode(event));
            }
            if (event.getPayload() instanceof RunStarted started) {
                started.setInfo(LabelRules.DEFAULT.apply(started.getInfo()));
            }
            aggregate.add(event);
            if (event.getSeq() == 0) {
                SummaryParts.forEach(run.id(), aggregate, progress::add);
            }
        }
        List<Summary> parts = SummaryParts.snapshot(run.id(), aggregate);
        Summary last = parts.get(PARTS - 1);
        countQuietTests(run, (RunSummary) last.getPayload());
        List<SpecificRecord> verdict = lanes.computeIfAbsent(run.lane(), lane -> LaneHistory.empty(List::of))
                .judge(FinishedRun.of(parts));
        if (kept) {
            parts.get(0).setPayload(new TestSummaries(List.of()));
            parts.get(1).setPayload(new TimingSummaries(List.of()));
            progress.forEach(part -> append(summaries, summaryCodec.encode(part)));
            parts.forEach(part -> append(summaries, summaryCodec.encode(part)));
        }
        long offset = Math.max(0, summaries.nextOffset() - 1);
        verdict.stream()
                .filter(payload -> kept || payload instanceof Alert)
                .map(payload ->
                        new Judgement(run.id(), last.getVersion(), TOPIC_ID, 0, offset, last.getTime(), payload))
                .forEach(judgement -> append(judgements, judgementCodec.encode(judgement)));
    }

    void commit() {
        if (!(events.commit() && summaries.commit() && judgements.commit())) {
            throw new IllegalStateException("another process writes to the archive");
        }
    }

    @Override
    public void close() {
        List.of(events, summaries, judgements).forEach(PartitionWriter::close);
    }

    private static void countQuietTests(LabRun run, RunSummary summary) {
        long counted = summary.getTestCounts().values().stream()
                .mapToLong(Long::longValue)
                .sum();
        summary.getTestCounts().merge(Names.of(Status.PASS), run.tests() - counted, Long::sum);
        summary.setLaunches(run.tests());
    }

    private static void append(PartitionWriter writer, byte[] value) {
        writer.append(writer.nextOffset(), value);
    }
}
