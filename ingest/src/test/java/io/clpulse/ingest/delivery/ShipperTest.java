package io.clpulse.ingest.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.ingest.publish.SteppedClock;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShipperTest {
    /** So many of the test's events fill more than one batch. */
    private static final int MANY = 100;

    private static final SpoolAddress HERE = SpoolAddress.kafka("here:9092");

    @TempDir
    Path folder;

    private final SteppedClock clock = new SteppedClock();
    private final FakeDestination destination = new FakeDestination();
    private Publisher publisher;
    private Shipper shipper;

    @BeforeEach
    void start() {
        publisher = Publisher.spooling(folder, new SteppedClock(), HERE, spool -> {});
        shipper = shipper(HERE, destination);
    }

    @AfterEach
    void stop() {
        publisher.close();
        shipper.close();
    }

    @Test
    void spoolStaysUntilItsRunIsSafe() throws Exception {
        destination.archiving = false;
        Spool spool = finished(1);
        CompletableFuture<Void> acknowledged = shipper.acknowledged(spool.runId());
        shipper.step();
        assertThat(acknowledged).isNotDone();

        ship(3);
        assertThat(acknowledged).isDone();
        assertThat(spool.file()).exists();

        destination.archiving = true;
        ship(1);
        assertThat(folder).isEmptyDirectory();
        assertThat(destination.seqs(spool.runId())).containsExactly(0L, 1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBuildLogInAVerdictStaysOnTheMachine(boolean local) throws Exception {
        String error = "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE";
        destination.local = local;
        Verdict verdict = Payloads.verdict("broken", null, 1, Status.FAIL);
        verdict.setMessage(error + "\nerror: secret");
        OpenRun run = open();
        run.emit(verdict);
        run.finish(Ending.COMPLETED);
        ship(3);

        assertThat(((Verdict) destination.topic.get(1).getPayload()).getMessage())
                .isEqualTo(local ? error + "\nerror: secret" : error);
    }

    @ParameterizedTest
    @CsvSource({
        "false, false, false, false",
        "true,  false, false, true",
        "false, true,  false, true",
        "false, false, true,  true"
    })
    void evidenceLeavesTheMachineOnlyIfItsRunOrAFlushSaysSo(
            boolean local, boolean sendable, boolean flushed, boolean arrives) throws Exception {
        ByteBuffer secret = ByteBuffer.wrap(new byte[] {1, 2, 3});
        destination.local = local;
        OpenRun run = open();
        run.emit(new EvidenceChunk("hash", 3L, 0L, secret.duplicate(), sendable, false));
        run.finish(Ending.COMPLETED);
        if (flushed) {
            new Spool(folder, run.id()).sendEvidence();
        }
        ship(3);

        assertThat(destination.seqs(run.id())).containsExactly(0L, 1L, 2L);
        assertThat(destination.topic.get(1).getPayload())
                .isEqualTo(new EvidenceChunk("hash", 3L, 0L, arrives ? secret : null, sendable, false));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void tornSpoolEndsAsLostAndIsKeptAside() throws Exception {
        Spool spool = finished(1);
        byte[] whole = Files.readAllBytes(spool.file());
        Files.write(spool.file(), Arrays.copyOf(whole, whole.length - 1));
        ship(5);

        assertThat(destination.topic).last().extracting(Event::getPayload).isEqualTo(new RunFinished(Ending.LOST));
        assertThat(spool.exists()).isFalse();
        assertThat(folder.resolve(spool.runId() + ".damaged")).hasSize(whole.length - 1);
    }

    @Test
    void runIsSentFromItsStartAfterASilenceIfNoJudgementCanBeSeen() throws Exception {
        destination.seesJudgements = false;
        OpenRun run = open();
        ship(2);
        clock.advance(Shipment.LONGEST_SILENCE.plusSeconds(1));
        run.finish(Ending.COMPLETED);
        ship(5);

        assertThat(destination.seqs(run.id())).containsExactly(0L, 1L, 0L, 1L);
    }

    @Test
    void silenceCountsWhileAnAnswerWaitsUnread() throws Exception {
        destination.seesJudgements = false;
        OpenRun run = open();
        ship(1);
        clock.advance(Duration.ofHours(1));
        run.finish(Ending.COMPLETED);
        ship(5);

        assertThat(destination.seqs(run.id())).endsWith(0L, 1L).hasSizeGreaterThan(2);
    }

    @Test
    void openRunIsSentAgainAfterASilenceOnlyOnceItIsJudgedLost() throws Exception {
        destination.archiving = false;
        OpenRun run = open();
        ship(2);
        clock.advance(Duration.ofHours(1));
        emit(run, 1);
        shipFor(Duration.ofMinutes(2));
        assertThat(destination.seqs(run.id())).containsExactly(0L, 1L);

        destination.judgedUpTo = 0;
        shipFor(Duration.ofMinutes(2));
        assertThat(destination.seqs(run.id())).containsExactly(0L, 1L, 0L, 1L);
        assertThat(shipper.resends()).isOne();
    }

    @Test
    void slowDestinationIsSentEachEventOnce() throws Exception {
        destination.archiving = false;
        Spool spool = finished(3 * MANY);
        for (int answer = 0; answer < 10; answer++) {
            ship(1);
            clock.advance(Shipment.LONGEST_SILENCE.multipliedBy(2));
        }
        shipFor(Duration.ofMinutes(8));
        assertThat(destination.questions).isLessThan(11 * 60);
        destination.archiving = true;
        ship(1);

        assertThat(destination.seqs(spool.runId())).hasSize(3 * MANY + 2).doesNotHaveDuplicates();
        assertThat(shipper.resends()).isZero();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void runThatIsLostEachTimeIsSentAgainEverLessOften() throws Exception {
        destination.archiving = false;
        destination.lost = true;
        Spool spool = finished(0);
        shipFor(Shipment.FIRST_PATIENCE.multipliedBy(10));

        assertThat(destination.seqs(spool.runId())).filteredOn(seq -> seq == 0).hasSize(4);
        assertThat(shipper.resends()).isEqualTo(3);
    }

    @Test
    void spoolGoesOnlyToItsAddressUntilItIsRedirected() throws Exception {
        Spool spool = finished(1);
        assertThat(spool.redirect(SpoolAddress.LOCAL)).isTrue();
        ship(3);
        assertThat(destination.topic).isEmpty();
        assertThat(WaitingSpools.in(folder).notTakenBy(HERE::takes)).isEqualTo(Map.of(SpoolAddress.LOCAL, 1));

        assertThat(spool.redirect(HERE)).isTrue();
        shipFor(Duration.ofSeconds(3));
        assertThat(destination.seqs(spool.runId())).containsExactly(0L, 1L, 2L);
        assertThat(spool.redirect(HERE)).isFalse();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void spoolWithoutAnAddressHasOneSenderAndCannotBeRedirectedUnderIt() throws Exception {
        publisher.close();
        publisher = Publisher.spooling(folder, new SteppedClock());
        destination.archiving = false;
        Spool spool = finished(1);
        FakeDestination other = new FakeDestination();
        try (Shipper second = shipper(SpoolAddress.LOCAL, other)) {
            ship(2);
            second.step();
            other.answer(1);
            assertThat(destination.topic).hasSize(3);
            assertThat(other.topic).isEmpty();
            assertThat(spool.redirect(SpoolAddress.LOCAL)).isFalse();

            shipper.close();
            clock.advance(Shipper.RETRY_PAUSE);
            second.step();
            other.answer(1);
            assertThat(other.topic).hasSize(3);
        }
    }

    @Test
    void spoolThatCannotBeReadIsNeitherEndedAsLostNorSetAside() throws Exception {
        OpenRun run = open();
        ship(2);
        run.finish(Ending.COMPLETED);
        Spool spool = new Spool(folder, run.id());
        // A folder opens as a file does, and fails each read. Its entries give it a size past the first block.
        Path away = Files.move(spool.file(), folder.resolve("away"));
        Files.createDirectory(spool.file());
        for (int entry = 0; entry < 50; entry++) {
            Files.createFile(spool.file().resolve("x".repeat(100) + entry));
        }
        ship(3);
        assertThat(shipper.refusal()).get().asString().contains("cannot send " + spool.file());
        assertThat(destination.seqs(run.id())).containsExactly(0L);

        PathUtils.deleteDirectory(spool.file());
        Files.move(away, spool.file());
        clock.advance(Shipper.REFUSAL_PAUSE);
        ship(3);
        assertThat(destination.topic).last().extracting(Event::getPayload).isEqualTo(new RunFinished(Ending.COMPLETED));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void topicRecreatedJustBeforeTheEndGetsTheWholeRun() throws Exception {
        OpenRun run = open();
        ship(2);
        destination.recreate();
        run.finish(Ending.COMPLETED);
        ship(6);

        assertThat(destination.seqs(run.id())).endsWith(0L, 1L);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void backlogGoesOutOneRunAfterAnotherOverASlowLink() throws Exception {
        List<String> runs = Stream.of(MANY, 1, MANY, MANY, 1, MANY, 1, 1, 1, 1, 1, 1, MANY, MANY)
                .map(this::finished)
                .map(Spool::runId)
                .toList();
        for (int answer = 0; answer < 30; answer++) {
            ship(1);
            clock.advance(Duration.ofSeconds(3));
        }

        assertThat(folder).isEmptyDirectory();
        assertThat(destination.topic.stream()
                        .filter(event -> event.getSeq() == 0)
                        .map(Event::getRunId))
                .isEqualTo(runs);
        assertThat(destination.topic).extracting(Event::getRunId).isSorted();
    }

    @Test
    void refusedSpoolIsKeptAndHoldsUpNoOther() throws Exception {
        Spool refused = finished(1);
        finished(1);
        destination.refusedRun = refused.runId();
        ship(4);

        assertThat(Spool.list(folder)).containsExactly(refused);
        assertThat(shipper.problem()).isEmpty();
        assertThat(shipper.refusal()).contains("cannot send " + refused.file() + ": too new");

        destination.refusedRun = null;
        clock.advance(Shipper.REFUSAL_PAUSE);
        ship(3);
        assertThat(folder).isEmptyDirectory();
        assertThat(shipper.refusal()).isEmpty();
    }

    @Test
    void problemEndsWithTheFirstAnswerThoughMuchIsLeft() throws Exception {
        Spool spool = finished(5 * MANY);
        destination.down = true;
        ship(1);
        assertThat(shipper.problem()).contains("no broker");

        destination.down = false;
        clock.advance(Shipper.RETRY_PAUSE);
        ship(2);
        assertThat(shipper.problem()).isEmpty();
        assertThat(spool.file()).exists();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void spoolGoesOnlyOnceTheTopicHasItsRunInOrderWhateverFails(int seed) throws Exception {
        Random random = new Random(seed);
        List<OpenRun> runs = new ArrayList<>();
        List<OpenRun> undelivered = new ArrayList<>();
        for (int step = 0; step < 300 || !undelivered.isEmpty(); step++) {
            assertThat(step).as("steps").isLessThan(1000);
            boolean troubled = step < 300;
            if (troubled && (runs.isEmpty() || random.nextInt(30) == 0)) {
                runs.add(open());
                undelivered.add(runs.get(runs.size() - 1));
            }
            OpenRun run = runs.get(random.nextInt(runs.size()));
            emit(run, random.nextInt(3));
            if (!troubled || random.nextInt(15) == 0) {
                run.finish(Ending.COMPLETED);
            }
            destination.down = troubled && random.nextInt(10) == 0;
            destination.answer(troubled && random.nextInt(5) == 0 ? random.nextDouble() : 1);
            if (troubled && random.nextInt(60) == 0) {
                destination.recreate();
            } else if (troubled && random.nextInt(60) == 0) {
                shipper.close();
                shipper = shipper(HERE, destination);
            }
            clock.advance(Duration.ofMillis(random.nextInt(1500)));
            shipper.step();
            undelivered.removeIf(this::isDelivered);
        }
    }

    /** Takes the topic as the run processor does: each next seq and nothing else. */
    private boolean isDelivered(OpenRun run) {
        if (new Spool(folder, run.id()).exists()) {
            return false;
        }
        long reached = destination.seqs(run.id()).stream().reduce(-1L, (last, seq) -> seq == last + 1 ? seq : last);
        assertThat(reached).isEqualTo(run.lastSeq());
        return true;
    }

    private void ship(int rounds) throws UndecodableException {
        for (int round = 0; round < rounds; round++) {
            shipper.step();
            destination.answer(1);
        }
    }

    private void shipFor(Duration time) throws UndecodableException {
        for (int second = 0; second < time.toSeconds(); second++) {
            ship(2);
            clock.advance(Duration.ofSeconds(1));
        }
    }

    private Shipper shipper(SpoolAddress address, Destination to) {
        return new Shipper(folder, (spool, its) -> address.takes(its), to, clock);
    }

    private OpenRun open() {
        return publisher.open(new RunInfo(), new RunInfo());
    }

    private Spool finished(int events) {
        OpenRun run = open();
        emit(run, events);
        run.finish(Ending.COMPLETED);
        return new Spool(folder, run.id());
    }

    private static void emit(OpenRun run, int events) {
        for (int event = 0; event < events; event++) {
            run.emit(Payloads.notice(Severity.INFO, "x".repeat(8000)));
        }
        run.flush();
    }
}
