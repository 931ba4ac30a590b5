package io.clpulse.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import java.time.Instant;
import java.util.Random;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

class LaunchReaderTest {
    private static final int HEADER_BYTES = 10;

    private final Random random = new Random(1);
    private final Codec<Event> codec = Codec.events();
    private final LaunchReader reader = new LaunchReader();

    @Test
    void everyFieldOfALaunchComesBack() {
        for (int trial = 0; trial < 5_000; trial++) {
            Event event = randomLaunch();

            assertThat(reader.read(codec.encode(event), HEADER_BYTES)).isEqualTo(event);
        }
    }

    @Test
    void damageGivesAvrosAnswerOrNone() throws UndecodableException {
        int answered = 0;
        for (int trial = 0; trial < 10_000; trial++) {
            byte[] value = codec.encode(randomLaunch());
            value[random.nextInt(HEADER_BYTES, value.length)] = (byte) random.nextInt();

            Event read = reader.read(value, HEADER_BYTES);

            if (read != null) {
                answered++;
                assertThat(read).isEqualTo(codec.decodeWithAvro(value));
            }
        }
        assertThat(answered).isBetween(1_000, 9_000);
    }

    private Event randomLaunch() {
        Launch launch = new Launch();
        for (Schema.Field field : launch.getSchema().getFields()) {
            launch.put(field.pos(), randomValue(field.schema()));
        }
        return new Event(randomText(), random.nextLong(), Instant.ofEpochMilli(random.nextLong() >> 20), launch);
    }

    private Object randomValue(Schema schema) {
        return switch (schema.getType()) {
            case UNION -> randomValue(schema.getTypes().get(random.nextInt(2)));
            case NULL -> null;
            case STRING -> randomText();
            case LONG -> random.nextLong() >> random.nextInt(Long.SIZE);
            case INT -> random.nextInt() >> random.nextInt(Integer.SIZE);
            case BOOLEAN -> random.nextBoolean();
            default -> throw new AssertionError("the reader knows no " + schema);
        };
    }

    /** More texts than are remembered, with empty ones and ones too long to remember. */
    private String randomText() {
        return ("ß" + random.nextInt(300)).repeat(random.nextInt(100) == 0 ? 500 : random.nextInt(2));
    }
}
