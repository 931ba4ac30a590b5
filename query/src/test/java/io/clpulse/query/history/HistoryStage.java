package io.clpulse.query.history;

import io.clpulse.processors.run.LabelRules;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.SummaryParts;
import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.query.amend.Amender;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.PartitionWriter;
import io.clpulse.storage.Sql;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The history stage and the archiver on a real archive, with lists for topics. Nothing is archived until it settles. */
final class HistoryStage implements AutoCloseable {
    final Archive archive;
    final Amender amender;

    private final Database database;
    private final List<List<byte[]>> summaries = new ArrayList<>();
    private final List<byte[]> events = new ArrayList<>();
    private final List<byte[]> judgements = new ArrayList<>();
    private List<PartitionHandler> handlers = List.of();

    HistoryStage(Path folder, int partitions, LabelRules rules) {
        archive = Archive.open(folder);
        database = archive.openDatabase();
        amender = new Amender(archive, database, rules);
        IntStream.range(0, partitions).forEach(partition -> summaries.add(new ArrayList<>()));
        restartFromTheFirstOffset();
    }

    /** A run in which one test passes and another has this status. The id ends in its position. */
    static List<Summary> run(String runId, String device, Status status, @Nullable Ending ending) {
        long position = Long.parseLong(runId.substring(runId.indexOf('-') + 1));
        RunInfo info = new RunInfo();
        info.setSuite("suite");
        info.setDevice(device);
        info.setPosition(position);
        List<Object> payloads =
                new ArrayList<>(List.of(new RunStarted(info), Payloads.verdict("a", null, 1, Status.PASS)));
        if (ending != Ending.LOST) {
            payloads.add(Payloads.verdict("b", null, 1, status));
        }
        if (ending != null) {
            payloads.add(new RunFinished(ending));
        }
        RunAggregate run = RunAggregate.detailed();
        payloads.forEach(
                payload -> run.add(new Event(runId, run.lastSeq() + 1, Instant.ofEpochSecond(position), payload)));
        List<Summary> parts = new ArrayList<>();
        SummaryParts.forEach(runId, run, parts::add);
        return parts;
    }

    void keep(List<Event> some) {
        some.forEach(event -> events.add(Codec.events().encode(event)));
    }

    void receive(List<Summary> parts) {
        RunSummary run = (RunSummary) parts.get(parts.size() - 1).getPayload();
        List<byte[]> partition =
                summaries.get(partitionOf(Lane.of(run.getInfo()).key()));
        parts.forEach(part -> partition.add(Codec.summaries().encode(part)));
        read();
    }

    void judge(List<Summary> parts) {
        receive(parts);
        settle();
    }

    /** Until every run is archived and every replay is stored. A late run takes the most rounds. */
    void settle() {
        store(Topic.EVENTS, 0, events);
        for (int round = 0; round < 12; round++) {
            for (int partition = 0; partition < summaries.size(); partition++) {
                store(Topic.SUMMARIES, partition, summaries.get(partition));
            }
            store(Topic.ALERTS, 0, judgements);
            handlers.forEach(handler -> handler.tick(true));
        }
    }

    /** As after a crash before any offset was committed. */
    void restartFromTheFirstOffset() {
        handlers.forEach(PartitionHandler::close);
        PartitionHandler.Factory factory =
                HistoryRole.handlers(archive, Runnable::run, Long.MAX_VALUE, new SimpleMeterRegistry());
        handlers = IntStream.range(0, summaries.size())
                .mapToObj(partition -> factory.open(new OwnedPartition(
                        "topic",
                        partition,
                        0,
                        (topic, key, value) -> judgements.add(value),
                        key -> partitionOf(key) == partition)))
                .toList();
        read();
    }

    List<String> rows(String query) {
        return database.list(Sql.of(query), row -> row.cells().toString());
    }

    @Override
    public void close() {
        handlers.forEach(PartitionHandler::close);
        database.close();
    }

    private int partitionOf(String key) {
        return key.length() % summaries.size();
    }

    private void read() {
        for (int partition = 0; partition < summaries.size(); partition++) {
            PartitionHandler handler = handlers.get(partition);
            while (handler.nextOffset() < summaries.get(partition).size()) {
                handler.handle(handler.nextOffset(), summaries.get(partition).get((int) handler.nextOffset()));
            }
        }
    }

    private void store(Topic topic, int partition, List<byte[]> values) {
        try (PartitionWriter writer = archive.writer(topic, "topic", partition)) {
            while (writer.nextOffset() < values.size()) {
                writer.append(writer.nextOffset(), values.get((int) writer.nextOffset()));
            }
            writer.commit();
        }
    }
}
