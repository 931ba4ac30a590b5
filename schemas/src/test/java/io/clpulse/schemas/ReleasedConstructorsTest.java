package io.clpulse.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.AffectedTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.ParseContext;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

class ReleasedConstructorsTest {
    @Test
    void everyReleasedRecordKeepsTheConstructorOfItsFields() throws Exception {
        List<Schema> records = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/main/resources/io/clpulse/schemas/released"))) {
            for (Path file : files.toList()) {
                ParseContext types = new ParseContext();
                new Schema.Parser(types).parse(file.toFile());
                types.typesByName().values().stream()
                        .filter(type -> type.getType() == Schema.Type.RECORD)
                        .forEach(records::add);
            }
        }

        assertThat(records)
                .isNotEmpty()
                .allSatisfy(
                        record -> assertThat(Class.forName(record.getFullName()).getConstructors())
                                .as(record.getName())
                                .anyMatch(constructor -> constructor.getParameterCount()
                                        == record.getFields().size()));
    }

    @Test
    void aRecordMadeAsIn010HasTheDefaultsOfLaterFields() {
        assertThat(new AffectedTest("a", null, null, 1.0, 2.0, true))
                .isEqualTo(AffectedTest.newBuilder()
                        .setTest("a")
                        .setBefore(1.0)
                        .setAfter(2.0)
                        .setRecovered(true)
                        .build());
    }
}
