package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
    @TempDir
    Path folder;

    @Test
    void recordingGivesTheEventsAndFactsOfItsRun() throws IOException {
        Read original = Read.ofSample("opencv.log");

        Read replayed = Read.of(record());

        assertThat(replayed.format()).isEqualTo(Format.RECORDING);
        assertThat(replayed.sink().all(Object.class)).isEqualTo(original.sink().all(Object.class));
        assertThat(replayed.info().getDevice()).isEqualTo("Acme A1");
        assertThat(replayed.info().getStartedAt()).isEqualTo("2025-03-04T05:06:07Z");
        assertThat(replayed.ending()).isEqualTo(Ending.COMPLETED);
    }

    @Test
    void cutRecordingNeverEndsProperly() throws IOException {
        byte[] bytes = record();

        for (int length = bytes.length - 1; length > 0; length -= 37) {
            assertThat(endingOf(Arrays.copyOf(bytes, length))).isNotEqualTo(Optional.of(Ending.COMPLETED));
        }
    }

    @Test
    void damagedRecordingIsReadOrRefused() throws IOException {
        byte[] bytes = record();
        Random random = new Random(1);
        Set<Optional<Ending>> endings = new HashSet<>();

        for (int round = 0; round < 300; round++) {
            byte[] damaged = bytes.clone();
            int at = random.nextBoolean() ? random.nextInt(60) : bytes.length - 1 - random.nextInt(900);
            Arrays.fill(damaged, at, Math.min(bytes.length, at + 1 + random.nextInt(4)), (byte) random.nextInt(256));
            endings.add(endingOf(damaged));
        }
        assertThat(endings).contains(Optional.empty(), Optional.of(Ending.TRUNCATED));
    }

    private byte[] record() throws IOException {
        Path file = folder.resolve("run.avro");
        Clock clock = Clock.fixed(Instant.parse("2025-03-04T05:06:07Z"), ZoneOffset.UTC);
        try (Publisher publisher = Publisher.recording(file, clock);
                Input input = Input.open(
                        new ByteArrayInputStream(Read.sample("opencv.log").getBytes(UTF_8)), "log", null)) {
            OpenRun run = publisher.open(new RunInfo(), new RunInfo(), event -> {});
            run.finish(input.readInto(run));
        }
        return Files.readAllBytes(file);
    }

    private static Optional<Ending> endingOf(byte[] bytes) {
        try {
            return Optional.of(Read.of(bytes).ending());
        } catch (InputException refusal) {
            return Optional.empty();
        }
    }
}
