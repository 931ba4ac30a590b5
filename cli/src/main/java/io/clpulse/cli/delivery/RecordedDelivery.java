package io.clpulse.cli.delivery;

import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.processors.history.Reruns;
import io.clpulse.schemas.avro.Summary;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes runs to {@code .avro} files, and needs no data folder. */
public final class RecordedDelivery implements Delivery {
    private final Path file;
    private final Publisher publisher;

    public RecordedDelivery(Path file) {
        this.file = file;
        this.publisher = Publisher.recording(file, Clock.systemUTC());
    }

    @Override
    public Publisher publisher() {
        return publisher;
    }

    @Override
    public String await(List<String> runIds) {
        return IntStream.rangeClosed(1, runIds.size())
                .mapToObj(run -> Publisher.numbered(file, run).toString())
                .collect(Collectors.joining(", ", "Recorded in ", ""));
    }

    @Override
    public Reruns reruns(List<Summary> parts) {
        return Reruns.NONE;
    }

    @Override
    public Optional<Receipt> receipt(String runId, long lastSeq, boolean needed) {
        return Optional.empty();
    }

    @Override
    public void close() {
        publisher.close();
    }
}
