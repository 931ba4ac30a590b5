package io.clpulse.cli.delivery;

import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.delivery.Courier;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.IngestedRun;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.ingest.delivery.ServerDestination;
import io.clpulse.processors.history.Reruns;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.problem.EnvironmentException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Through a server's HTTP API. A spool goes once the server has judged and archived its run. */
final class ServerDelivery extends SpooledDelivery {
    private final ServerDestination server;

    ServerDelivery(DataFolder folder, ServerDestination server, Duration patience) {
        super(folder, server.address(), patience);
        this.server = server;
    }

    @Override
    Courier newCourier() {
        return shipperTo(server);
    }

    @Override
    String place(String runId) {
        return "Stored by " + server.identity();
    }

    @Override
    public Reruns reruns(List<Summary> parts) {
        List<byte[]> question = encoded(parts);
        if (isTooLarge(question)) {
            Terminal.warn(
                    "the run is too large to ask the server about its times, so no test is timed again. Shard it.");
            question = encoded(FailedParts.of(parts));
        }
        if (isTooLarge(question)) {
            throw new EnvironmentException("too many tests failed to ask the server about them.");
        }
        return server.reruns(question, Reruns.class);
    }

    @Override
    public void forEachMark(String runId, long lastSeq, Consumer<MarkedFailure> action) {
        forEachInPages(offset -> server.marks(runId, offset), action);
    }

    @Override
    public Optional<Receipt> receipt(String runId, long lastSeq, boolean needed) {
        return server.receipt(runId, lastSeq);
    }

    @Override
    public Optional<IngestedRun> ingested(String fingerprint) {
        return askAboutThePast(() -> server.runWith(fingerprint));
    }

    @Override
    public Optional<Receipt> recall(String runId) {
        return askAboutThePast(() -> server.receipt(runId, 0));
    }

    private static List<byte[]> encoded(List<Summary> parts) {
        return parts.stream().map(Codec.summaries()::encode).toList();
    }

    private static boolean isTooLarge(List<byte[]> question) {
        return question.stream().mapToLong(part -> part.length).sum() > ServerDestination.LARGEST_QUESTION_BYTES;
    }
}
