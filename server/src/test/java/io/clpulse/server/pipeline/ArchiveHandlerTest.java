package io.clpulse.server.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Heartbeat;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.storage.Archive;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveHandlerTest {
    private static final long COMMIT_NS = 10_000_000;

    private Archive archive;
    private ArchiveHandler handler;
    private long nowNs;
    private long stepNs = 1000;

    @BeforeEach
    void open(@TempDir Path folder) {
        archive = Archive.open(folder);
        handler = owner();
    }

    @AfterEach
    void close() {
        handler.close();
    }

    @Test
    void batchIsCommittedWhenItIsOldAndNoOffsetBeforeThat() {
        feed(handler, "a", new Heartbeat());
        handler.tick(true);
        assertThat(handler.isBusy()).isTrue();
        assertThat(handler.replayOffset()).isZero();

        nowNs += ArchiveHandler.LONGEST_BATCH.toNanos();
        handler.tick(false);
        assertThat(handler.isBusy()).isFalse();
        assertThat(handler.replayOffset()).isEqualTo(archived()).isEqualTo(1);
    }

    @Test
    void endOfARunIsCommittedOnceCaughtUpButNotTooOften() {
        feed(handler, "a", new RunFinished(Ending.COMPLETED));
        handler.tick(false);
        assertThat(archived()).isZero();
        stepNs = COMMIT_NS;
        handler.tick(true);
        stepNs = 0;
        nowNs += ArchiveHandler.RESTS_PER_COMMIT * COMMIT_NS - 1;
        feed(handler, "b", new RunFinished(Ending.COMPLETED));
        handler.tick(true);
        assertThat(archived()).isEqualTo(1);

        nowNs++;
        handler.tick(true);
        assertThat(archived()).isEqualTo(2);
    }

    @Test
    void ownerThatLostTheRaceReadsOnFromWhereTheArchiveStands() {
        feed(handler, "a", new RunFinished(Ending.COMPLETED));
        try (ArchiveHandler rival = owner()) {
            feed(rival, "a", new RunFinished(Ending.COMPLETED));
            feed(rival, "b", new RunFinished(Ending.COMPLETED));
            rival.tick(true);
        }
        handler.tick(true);

        assertThat(handler.nextOffset()).isEqualTo(archived()).isEqualTo(2);
        assertThat(handler.isBusy()).isFalse();
    }

    @Test
    void newOwnerStartsAtWhatWasNotCommitted() {
        feed(handler, "a", new RunFinished(Ending.COMPLETED));
        handler.tick(true);
        feed(handler, "b", new Heartbeat());
        handler.close();
        handler = owner();

        assertThat(handler.nextOffset()).isEqualTo(1);
    }

    private ArchiveHandler owner() {
        return new ArchiveHandler(archive.writer(Topic.EVENTS, "topic", 0), () -> nowNs += stepNs);
    }

    private long archived() {
        return archive.archivedOffset(Topic.EVENTS, "topic", 0);
    }

    private static void feed(ArchiveHandler target, String runId, Object payload) {
        target.handle(target.nextOffset(), Codec.events().encode(new Event(runId, 0L, Instant.EPOCH, payload)));
    }
}
