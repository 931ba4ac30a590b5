package io.clpulse.schemas;

import static org.apache.avro.SchemaCompatibility.checkReaderWriterCompatibility;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Summary;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaFormatter;
import org.apache.avro.SchemaNormalization;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StoredSchemasTest {
    private static final Path RESOURCES = Path.of("src/main/resources/io/clpulse/schemas");

    static List<Schema> topicSchemas() {
        return List.of(Event.getClassSchema(), Summary.getClassSchema(), Judgement.getClassSchema());
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("topicSchemas")
    void todaysSchemaIsKeptForLaterVersions(Schema current) throws IOException {
        String name = StoredSchemas.resourceName(current, SchemaNormalization.parsingFingerprint64(current));
        Path copy = Path.of("target", name);
        Files.createDirectories(copy.getParent());
        Files.writeString(copy, SchemaFormatter.format("json/pretty", current) + "\n");

        assertThat(RESOURCES.resolve(name))
                .as("add %s to the released schemas", copy)
                .exists();
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("topicSchemas")
    void todaysSchemaFindsAndReadsEveryReleasedOne(Schema current) throws IOException {
        int released = 0;
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(RESOURCES.resolve("released"), current.getName() + "-*")) {
            for (Path file : files) {
                Schema old = new Schema.Parser().parse(file.toFile());
                assertThat(StoredSchemas.find(current, SchemaNormalization.parsingFingerprint64(old)))
                        .as(file.toString())
                        .contains(old);
                assertThat(checkReaderWriterCompatibility(current, old)
                                .getResult()
                                .getIncompatibilities())
                        .as(file.toString())
                        .isEmpty();
                released++;
            }
        }
        assertThat(released).isPositive();
    }
}
