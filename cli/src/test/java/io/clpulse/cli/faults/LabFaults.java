package io.clpulse.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.schemas.Topic;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.RecordMetadata;

/** What goes wrong in a cluster. A fault does not wait for the pipeline to catch up, so the next may overlap it. */
final class LabFaults {
    private static final Duration GLANCE = Duration.ofMillis(10);
    private static final Duration OUTAGE = Duration.ofMinutes(1);
    private static final Duration PAST_REBALANCE = Waits.SESSION.plusSeconds(2);
    private static final int SINGLE_OBJECT_MARKER = 0xC301;

    private final Lab lab;
    private final Disks disks;

    LabFaults(Lab lab, Disks disks) {
        this.lab = lab;
        this.disks = disks;
    }

    /** Those that cut a run short come early, so that its time to count as lost passes during the others. */
    List<Fault> all() {
        List<Fault> faults = new ArrayList<>(List.of(
                new Fault("garbage on the topics", random -> sendJunk(random, false)),
                new Fault("unknown schemas on the topics", random -> sendJunk(random, true)),
                new Fault("a recreated topic", this::recreateTopic),
                new Fault("a torn spool tail", this::tearSpool),
                new Fault("kill -9 of an executor", this::killExecutor),
                new Fault("a full disk under a spool", this::fillSpool),
                new Fault("kill -9 of a processor", random -> kill(pick(lab.processors, random))),
                new Fault("kill -9 of a web server and notifier", random -> kill(pick(lab.fronts, random)))));
        faults.addAll(
                lab.bucket.map(bucket -> new BucketFaults(lab, bucket).all()).orElseGet(this::ofAFolder));
        faults.add(new Fault("kill -9 of a broker", this::killBroker));
        faults.add(new Fault("all brokers down", random -> killAllBrokers()));
        return faults;
    }

    private List<Fault> ofAFolder() {
        return List.of(
                new Fault("kill -9 of an archiver in mid-file", random -> killArchiverWhen(LabFaults::isBeingWritten)),
                new Fault(
                        "kill -9 of an archiver in mid-compaction", random -> killArchiverWhen(LabFaults::isCommitted)),
                new Fault("a frozen archiver", this::freezeArchiver),
                new Fault("a full disk under the archive", this::fillArchive));
    }

    private String sendJunk(Random random, boolean withMarker) throws Exception {
        for (Topic topic : Topic.values()) {
            byte[] value = new byte[10 + random.nextInt(200)];
            random.nextBytes(value);
            ByteBuffer.wrap(value).putShort((short) (withMarker ? SINGLE_OBJECT_MARKER : 0));
            RecordMetadata sent = lab.brokers.produce(topic, random.nextInt(Lab.PARTITIONS), value);
            lab.ledger.note(new GroundTruth.Junk(sent.topic(), sent.partition(), sent.offset()));
        }
        return "a record on each";
    }

    /** A run that has ended in a deleted topic has no spool left, so the topic goes while only open runs are at stake. */
    private String recreateTopic(Random random) throws Exception {
        Topic topic = pick(List.of(Topic.EVENTS, Topic.SUMMARIES, Topic.EVENTS, Topic.ALERTS), random);
        lab.executors.forEach(Executor::hold);
        lab.awaitClean(lab.executors.stream().map(Executor::awaitHeld).toList());
        lab.brokers.recreate(topic);
        lab.executors.forEach(Executor::go);
        lab.servers().forEach(Server::awaitReady);
        return topic.topicName();
    }

    /** As after a power cut: the spool ends inside a block, and what lay beyond no longer counts as accepted. */
    private String tearSpool(Random random) throws IOException {
        Executor executor = pick(lab.executors, random);
        executor.hold();
        Spool spool = new Spool(executor.data().spools(), executor.awaitHeld());
        executor.node().kill();
        List<Executor.Mark> marks = executor.marks();
        int kept = marks.size() - 2 - random.nextInt(3);
        Executor.Mark mark = marks.get(kept);
        long size = random.nextLong(mark.bytes() + 1, marks.get(kept + 1).bytes());
        try (RandomAccessFile file = new RandomAccessFile(spool.file().toFile(), "rw")) {
            file.setLength(size);
            file.setLength(size + (random.nextBoolean() ? 0 : 4096));
        }
        lab.ledger.note(new GroundTruth.Run(mark.runId(), mark.seq(), false));
        executor.restart();
        return "cut at byte " + size;
    }

    private String killArchiverWhen(Predicate<Path> telling) {
        AtomicReference<Path> seen = new AtomicReference<>();
        Server archiver = Waits.patiently("an archiver is caught in the act")
                .pollInterval(GLANCE)
                .until(
                        () -> {
                            for (Server candidate : lab.archivers) {
                                candidate.node().openFiles().stream()
                                        .filter(file -> file.startsWith(lab.archive))
                                        .filter(telling)
                                        .findAny()
                                        .ifPresent(seen::set);
                                if (seen.get() != null) {
                                    candidate.node().kill();
                                    return candidate;
                                }
                            }
                            return null;
                        },
                        Objects::nonNull);
        archiver.node().restart();
        archiver.awaitReady();
        return "with " + lab.archive.relativize(seen.get()) + " open";
    }

    private static boolean isBeingWritten(Path file) {
        return draftOf(file).filter(Files::exists).isPresent();
    }

    /** An archiver opens a file that is already committed only to merge it. */
    private static boolean isCommitted(Path file) {
        return file.toString().endsWith(".parquet")
                || (Files.exists(file) && draftOf(file).filter(Files::notExists).isPresent());
    }

    private static Optional<Path> draftOf(Path file) {
        return Optional.of(file.toString())
                .filter(name -> name.matches(".*/_staging/[^/]*_[^/]*"))
                .map(name -> Path.of(name.replaceFirst("_\\d+\\.[^/]*$", ".draft")));
    }

    static String kill(Server server) {
        server.node().kill();
        server.node().restart();
        server.awaitReady();
        return "on port " + server.port();
    }

    /** The run that settles meanwhile shows that the other archiver has taken over. The caller thaws it. */
    static void freezePastRebalance(Lab lab, Node archiver) {
        archiver.signal("STOP");
        Instant frozenAt = Instant.now();
        lab.awaitProgress(lab.executors.get(0));
        awaitTime(frozenAt.plus(PAST_REBALANCE));
    }

    private String freezeArchiver(Random random) {
        Node archiver = pick(lab.archivers, random).node();
        Waits.patiently("the archiver has a batch")
                .pollInterval(GLANCE)
                .until(() -> archiver.openFiles().stream().anyMatch(LabFaults::isBeingWritten));
        Instant frozenAt = Instant.now();
        freezePastRebalance(lab, archiver);
        archiver.signal("CONT");
        return "for %d s, with a batch half written"
                .formatted(Duration.between(frozenAt, Instant.now()).toSeconds());
    }

    private String killExecutor(Random random) {
        Executor executor = pick(lab.executors, random);
        executor.awaitFinishedRun();
        awaitTime(Instant.now().plusMillis(300 + random.nextInt(1200)));
        executor.node().kill();
        executor.restart();
        return executor.data().root().getFileName().toString();
    }

    /** A limit on writes would also stop a new process from unpacking its native libraries, which is another fault. */
    static void awaitWritten(List<Server> archivers) {
        archivers.forEach(Server::awaitReady);
        Waits.until(
                "each archiver has written",
                () -> archivers.stream().allMatch(archiver -> archiver.metric("clpulse_archive_records_total") > 0));
    }

    private String fillArchive(Random random) throws IOException {
        awaitWritten(lab.archivers);
        long restarts = archiverRestarts();
        return disks.fillUntil(
                lab.archive,
                lab.archivers.stream().map(Server::node).toList(),
                random,
                () -> archiverRestarts() > restarts + 2 && lab.archivers.get(0).answersReadiness(503));
    }

    private long archiverRestarts() {
        return Math.round(lab.archivers.get(0).metric("clpulse_stage_restarts_total"));
    }

    private String fillSpool(Random random) throws IOException {
        Executor executor = pick(lab.executors, random);
        executor.awaitFinishedRun();
        String how = disks.fillUntil(
                executor.data().root(),
                List.of(executor.node()),
                random,
                () -> !executor.node().isAlive());
        assertThat(executor.node().awaitExit()).isEqualTo(ExitStatus.ENVIRONMENT);
        executor.restart();
        return how;
    }

    private String killBroker(Random random) throws Exception {
        lab.brokers.awaitWhole();
        int id = lab.brokers.leader(random.nextInt(Lab.PARTITIONS));
        Node broker = lab.brokers.nodes().get(id);
        broker.kill();
        lab.awaitProgress(pick(lab.executors, random));
        broker.restart();
        lab.brokers.awaitWhole();
        return "broker " + id + ", a leader of the events";
    }

    private String killAllBrokers() throws IOException {
        lab.brokers.nodes().forEach(Node::kill);
        Instant killedAt = Instant.now();
        lab.executors.forEach(Executor::awaitFinishedRun);
        awaitTime(killedAt.plus(OUTAGE));
        lab.brokers.restartAll();
        return "for " + OUTAGE.toSeconds() + " s";
    }

    private static void awaitTime(Instant time) {
        Waits.until("it is " + time, () -> Instant.now().isAfter(time));
    }

    static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
