package io.clpulse.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Launches skip the codec on their way to Parquet, so the two must agree on every value, however mangled. */
class DamagedEventsTest {
    private static final int TIME_END = 10 + 5 + 3 + 6;

    private final Random random = new Random(1);

    @Test
    void theArchiveStoresOrRejectsExactlyAsTheCodecDecodes(@TempDir Path directory) {
        byte[][] values = IntStream.range(0, 4000).mapToObj(this::mangledLaunch).toArray(byte[][]::new);
        List<String> expected = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        Codec<Event> codec = Codec.events();
        int rejects = 0;
        for (byte[] value : values) {
            try {
                Event event = codec.decode(value);
                if (event.getSeq() < 0) {
                    rejects++;
                } else if (seen.add(event.getRunId() + event.getSeq()) && event.getPayload() instanceof Launch launch) {
                    expected.add(cells(event, launch));
                }
            } catch (UndecodableException e) {
                rejects++;
            }
        }
        Archive archive = Archive.open(directory);

        Records.store(archive, Topic.EVENTS, values);

        assertThat(rejects).isBetween(1000, 3000);
        assertThat(archive.counters().rejects()).isEqualTo(rejects);
        try (Database database = archive.openDatabase()) {
            assertThat(Records.rows(database, "SELECT * EXCLUDE (time, device_ns) FROM launches").stream()
                            .sorted())
                    .isEqualTo(expected.stream().sorted().toList());
        }
    }

    private byte[] mangledLaunch(int number) {
        Launch launch = random.nextBoolean()
                ? Records.launch(random.nextLong())
                : Payloads.launch(null, "größe", 2, "read_buffer");
        launch.setWarmup(random.nextBoolean());
        launch.setError(random.nextBoolean() ? null : random.nextInt());
        byte[] value = Records.event("run" + random.nextInt(3), 10_000 + number, launch);
        // The time is left alone, or each value would make a file for a day of its own.
        int position =
                random.nextInt(8) == 0 ? 11 + random.nextInt(4) : TIME_END + random.nextInt(value.length - TIME_END);
        switch (random.nextInt(6)) {
            case 0 -> value = Arrays.copyOf(value, random.nextInt(value.length + 3));
            case 1, 2, 3 -> value[position] = (byte) random.nextInt();
            default -> {}
        }
        return value;
    }

    private static String cells(Event event, Launch launch) {
        List<Object> cells = new ArrayList<>(List.of(event.getRunId(), event.getSeq()));
        for (Schema.Field field : launch.getSchema().getFields()) {
            cells.add(launch.get(field.pos()));
        }
        return cells.toString();
    }
}
