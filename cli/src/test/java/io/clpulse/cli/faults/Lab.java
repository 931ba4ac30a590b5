package io.clpulse.cli.faults;

import io.clpulse.storage.Archive;
import io.clpulse.storage.commit.ArchiveSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Three brokers, two of each role on one archive, and two executors: one sends to Kafka and one to a server. */
final class Lab implements AutoCloseable {
    static final int PARTITIONS = 2;

    final GroundTruth ledger = new GroundTruth();
    final List<Server> processors = new ArrayList<>();
    final List<Server> archivers = new ArrayList<>();
    final List<Server> fronts = new ArrayList<>();
    final List<Executor> executors = new ArrayList<>();
    /** The archive, or the audit's copy of a bucket's tables. */
    final Path archive;

    final Optional<LabBucket> bucket;
    final Brokers brokers;

    private final Path folder;
    private final Disks disks;
    private final Webhook webhook = new Webhook();
    private final Archive progress;

    Lab(Path folder, Disks disks, Optional<LabBucket> bucket) throws IOException {
        this.bucket = bucket;
        this.folder = folder;
        this.disks = disks;
        this.archive = disks.create(folder.resolve("archive"));
        this.progress = Archive.open(
                bucket.map(remote -> remote.site(folder.resolve("cache"))).orElseGet(() -> ArchiveSite.of(archive)));
        this.brokers = new Brokers(folder);
    }

    void start() throws IOException {
        Files.writeString(
                folder.resolve("kafka.properties"),
                "session.timeout.ms=%d%ndefault.api.timeout.ms=%d%n"
                        .formatted(Waits.SESSION.toMillis(), 3 * Waits.SESSION.toMillis()));
        Files.writeString(folder.resolve("clpulse.yaml"), webhook.config());
        brokers.awaitWhole();
        for (String copy : List.of("a", "b")) {
            processors.add(serve("processor", copy));
            archivers.add(serve("archiver", copy));
            fronts.add(serve("web,notifier", copy));
        }
        servers().forEach(Server::awaitReady);
        executors.add(
                new Executor(folder, "direct", disks.create(folder.resolve("direct")), brokers.address(), ledger));
        executors.add(new Executor(
                folder,
                "relayed",
                disks.create(folder.resolve("relayed")),
                fronts.get(0).url(),
                ledger));
    }

    List<Server> servers() {
        return Stream.of(processors, archivers, fronts).flatMap(List::stream).toList();
    }

    /** Waits until a run that this executor ends from now on is judged and archived. */
    void awaitProgress(Executor executor) {
        GroundTruth.Run run = executor.awaitFinishedRun();
        Waits.until("run " + run.id() + " is settled", () -> {
            servers().forEach(server -> server.node().checkAlive());
            return progress.isSettled(run.id(), run.acceptedSeq());
        });
    }

    /** Waits until the promises hold for every run but these. */
    void awaitClean(List<String> openRuns) {
        Audit.awaitClean(() -> tablesIn(archive), ledger, () -> Optional.of(webhook.notifications()), openRuns);
    }

    /** Ends the executors, lets the pipeline catch up, stops the servers, and takes the archive as they leave it. */
    Audit finish() throws Exception {
        servers().forEach(Server::awaitReady);
        executors.forEach(this::awaitProgress);
        executors.forEach(Executor::end);
        executors.forEach(executor -> executor.node().awaitSuccess());
        awaitClean(List.of());
        servers().forEach(server -> server.node().signal("TERM"));
        servers().forEach(server -> server.node().awaitSuccess());
        return new Audit(tablesIn(folder.resolve("final-copy")), ledger, Optional.of(webhook.notifications()));
    }

    @Override
    public void close() throws IOException {
        executors.forEach(Executor::close);
        servers().forEach(Server::close);
        brokers.close();
        webhook.close();
        if (bucket.isPresent()) {
            bucket.get().close();
        }
    }

    private Path tablesIn(Path copy) throws IOException {
        return bucket.isPresent() ? bucket.get().downloadTo(copy) : archive;
    }

    private Server serve(String roles, String copy) throws IOException {
        String name = roles.replace(',', '-') + "-" + copy;
        List<?> options = List.of(
                "--role",
                roles,
                "--data",
                folder.resolve(name),
                "--archive",
                bucket.map(LabBucket::url).orElse(archive.toString()),
                "--kafka",
                brokers.address(),
                "--kafka-config",
                folder.resolve("kafka.properties"),
                "--config",
                folder.resolve("clpulse.yaml"),
                "--partitions",
                PARTITIONS,
                "--replication",
                3);
        return bucket.isPresent() ? bucket.get().serve(folder, name, options) : Server.start(folder, name, options);
    }
}
