package io.clpulse.query.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.processors.history.HistoryStore.Place;
import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.FailureMarks;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.PartitionWriter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class ArchivedHistoryTest {
    private static final String TOPIC_ID = "first";
    private static final int RUNS = 280;

    private final List<byte[]> topic = new ArrayList<>();
    private final List<Long> runStarts = new ArrayList<>();
    private Archive archive;
    private List<Judgement> inMemory;

    @BeforeEach
    void judgeInOneGo(@TempDir Path folder) {
        archive = Archive.open(folder);
        Codec<Summary> codec = Codec.summaries();
        Stream.generate(new RandomRuns(1)::next).limit(RUNS).forEach(parts -> {
            runStarts.add((long) topic.size());
            parts.forEach(part -> topic.add(codec.encode(part)));
        });
        inMemory = new Owner(TOPIC_ID, 0).readTo(topic.size());
    }

    @Test
    void aLaneLoadedAtAnyOffsetJudgesAsTheOneInMemoryThoughTheArchiveIsAhead() {
        assertThat(inMemory)
                .map(Judgement::getPayload)
                .filteredOn(Alert.class::isInstance)
                .map(alert -> ((Alert) alert).getKind())
                .contains(AlertKind.values());
        storeSummaries(topic.size());
        store(inMemory);

        for (int run : List.of(37, 75, 125, 178, 245, 270)) {
            long start = runStarts.get(run);
            long end = run + 45 < RUNS ? runStarts.get(run + 45) : topic.size();
            assertThat(new Owner(TOPIC_ID, start).readTo(end))
                    .as("from run %d", run)
                    .isEqualTo(between(start, end));
        }
    }

    @Test
    void aKeptWindowJudgesAsTheOneInMemoryAndCountsOnlyAtItsOwnPlace() throws IOException {
        int keptAt = 245;
        storeSummaries(runStarts.get(keptAt));
        try (Database database = archive.openDatabase()) {
            new KeptWindows(database).update(() -> true);
        }
        storeSummaries(topic.size());
        store(inMemory);

        for (int run : List.of(keptAt - 3, keptAt, keptAt + 3)) {
            long start = runStarts.get(run);
            assertThat(new Owner(TOPIC_ID, start).readTo(topic.size()))
                    .as("from run %d", run)
                    .isEqualTo(between(start, topic.size()));
        }

        // Without the timings' files, only a kept window can be loaded.
        try (Stream<Path> files = Files.walk(archive.directory())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (file.toString().contains("timing_summary_versions")) {
                    Files.delete(file);
                }
            }
        }
        try (Database database = archive.openDatabase()) {
            Lane lane = StoredRun.in(database, null, null).get(0).facts().lane();
            Place kept = new Place(TOPIC_ID, 0, runStarts.get(keptAt));
            Place later = new Place(TOPIC_ID, 0, runStarts.get(keptAt + 3));
            assertThatNoException().isThrownBy(() -> ArchivedHistory.load(database, lane, kept, List::of));
            assertThatThrownBy(() -> ArchivedHistory.load(database, lane, later, List::of))
                    .hasMessageContaining("is missing from the archive");
        }
    }

    @Test
    void ownersThatDieWhileTheArchiverLagsSendNothingButRepeats() {
        Random random = new Random(2);
        long committed = 0;
        long storedSummaries = 0;
        for (int life = 1; life <= 8; life++) {
            long death = (long) life * topic.size() / 8;
            Owner owner = new Owner(TOPIC_ID, committed);
            List<Judgement> sent = owner.readTo(death);
            assertThat(sent).as("life %d", life).isEqualTo(between(committed, death));

            storedSummaries = Math.max(storedSummaries, death - random.nextInt(40));
            storeSummaries(storedSummaries);
            store(sent.subList(0, sent.size() - random.nextInt(20)));
            assertThat(owner.handler.replayOffset()).isGreaterThan(committed);
            committed = owner.handler.replayOffset();
        }
    }

    @Test
    void aRecreatedTopicKeepsTheHistoryAndItsResentRunsOpenNoAlert() {
        storeSummaries(topic.size());
        store(inMemory);
        topic.subList(0, runStarts.get(RUNS - 20).intValue()).clear();

        assertThat(new Owner("second", 0).readTo(topic.size()))
                .map(Judgement::getPayload)
                .filteredOn(payload -> !(payload instanceof FailureMarks))
                .hasSize(20)
                .hasOnlyElementsOfType(RunJudged.class);
    }

    private List<Judgement> between(long from, long to) {
        return inMemory.stream()
                .filter(judgement -> judgement.getSummaryOffset() >= from && judgement.getSummaryOffset() < to)
                .toList();
    }

    private void storeSummaries(long end) {
        try (PartitionWriter writer = archive.writer(Topic.SUMMARIES, TOPIC_ID, 0)) {
            while (writer.nextOffset() < end) {
                writer.append(writer.nextOffset(), topic.get((int) writer.nextOffset()));
            }
            writer.commit();
        }
    }

    private void store(List<Judgement> judgements) {
        Codec<Judgement> codec = Codec.judgements();
        try (PartitionWriter writer = archive.writer(Topic.ALERTS, "alerts", 0)) {
            judgements.forEach(judgement -> writer.append(writer.nextOffset(), codec.encode(judgement)));
            writer.commit();
        }
    }

    private final class Owner {
        private final Codec<Judgement> codec = Codec.judgements();
        private final List<Judgement> sent = new ArrayList<>();
        private final PartitionHandler handler;

        Owner(String topicId, long offset) {
            handler = HistoryRole.handlers(archive, Runnable::run, Long.MAX_VALUE, new SimpleMeterRegistry())
                    .open(new OwnedPartition(topicId, 0, offset, (to, key, value) -> take(value)));
        }

        List<Judgement> readTo(long end) {
            while (handler.nextOffset() < end) {
                handler.handle(handler.nextOffset(), topic.get((int) handler.nextOffset()));
            }
            return sent;
        }

        private void take(byte[] value) {
            try {
                sent.add(codec.decode(value));
            } catch (UndecodableException e) {
                throw new AssertionError(e);
            }
        }
    }
}
