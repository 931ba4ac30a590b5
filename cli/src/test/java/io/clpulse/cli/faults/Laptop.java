package io.clpulse.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** One data folder with the embedded broker, and what goes wrong there. Each fault ends with every process gone. */
final class Laptop {
    static final String LOG = """
            [==========] Running 1 test from 1 test suite.
            [ RUN      ] Buffer.Copy
            [       OK ] Buffer.Copy (1 ms)
            [==========] 1 test from 1 test suite ran. (1 ms total)
            [  PASSED  ] 1 test.
            """;

    private final GroundTruth ledger = new GroundTruth();
    private final Path folder;
    private final Disks disks;
    private final DataFolder data;
    private final Archive progress;
    private int commands;

    Laptop(Path folder, Disks disks) throws IOException {
        this.folder = folder;
        this.disks = disks;
        this.data = DataFolder.at(disks.create(folder.resolve("laptop")));
        this.progress = Archive.open(data.archive());
    }

    List<Fault> faults() {
        return List.of(
                new Fault("several commands on one data folder", random -> crowd()),
                new Fault("kill -9 of the embedded server", random -> killServer()),
                new Fault("a full disk under the embedded server", this::fillDisk));
    }

    /** Every command has returned, so nothing may be outstanding. */
    Audit finish() throws Exception {
        return new Audit(data.archive(), ledger, Optional.empty());
    }

    private String crowd() throws IOException {
        Path log = Files.writeString(folder.resolve("gtest-" + commands + ".log"), LOG);
        try (Executor one = command();
                Executor other = command()) {
            Waits.until("a command has started the pipeline", () -> one.startedPipeline() || other.startedPipeline());
            Executor first = one.startedPipeline() ? one : other;
            Executor last = one.startedPipeline() ? other : one;
            try (Node ingest = Node.clpulse(folder, "ingest", List.of("ingest", "--data", data.root(), log))) {
                last.hold();
                last.awaitHeld();
                first.end();
                first.node().awaitSuccess();
                last.end();
                last.node().awaitSuccess();
                ingest.awaitSuccess();
            }
        }
        try (Database archive = progress.openDatabase()) {
            assertThat(archive.list(
                            Sql.of("SELECT outcome FROM runs WHERE source = ?"),
                            row -> row.text("outcome"),
                            log.toString()))
                    .containsExactly("passed");
        }
        return "the one with the pipeline ends first";
    }

    private String killServer() {
        try (Server server = serve();
                Executor command = command()) {
            awaitProgress(server, command);
            server.node().kill();
            awaitProgress(command);
            command.end();
            command.node().awaitSuccess();
            return "a running command takes over";
        }
    }

    private String fillDisk(Random random) throws IOException {
        String how;
        try (Server server = serve();
                Executor command = command()) {
            awaitProgress(server, command);
            how = disks.fillUntil(
                    data.root(),
                    List.of(server.node(), command.node()),
                    random,
                    () -> !command.node().isAlive() && server.answersReadiness(503));
            assertThat(command.node().awaitExit()).isEqualTo(ExitStatus.ENVIRONMENT);
            server.awaitReady();
        }
        try (Node flush = Node.clpulse(folder, "flush", List.of("flush", "--data", data.root()))) {
            flush.awaitSuccess();
        }
        return how;
    }

    private void awaitProgress(Server server, Executor command) {
        server.awaitReady();
        awaitProgress(command);
    }

    private void awaitProgress(Executor command) {
        GroundTruth.Run run = command.awaitFinishedRun();
        Waits.until("run " + run.id() + " is settled", () -> progress.isSettled(run.id(), run.acceptedSeq()));
    }

    private Server serve() {
        return Server.start(folder, "embedded-server", List.of("--data", data.root()));
    }

    private Executor command() {
        return new Executor(folder, "command-" + commands++, data.root(), "embedded", ledger);
    }
}
