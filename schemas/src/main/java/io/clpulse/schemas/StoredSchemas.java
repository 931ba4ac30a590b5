package io.clpulse.schemas;

import io.clpulse.schemas.avro.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.util.ClassSecurityValidator;

/** The schemas that data may have been written with: today's, and the released ones kept under their fingerprints. */
public final class StoredSchemas {
    private static final SpecificData MODEL = trustedModel();

    private StoredSchemas() {}

    /** The Avro model for reading and writing our generated records. */
    public static SpecificData model() {
        return MODEL;
    }

    static Optional<Schema> find(Schema current, long fingerprint) {
        if (SchemaNormalization.parsingFingerprint64(current) == fingerprint) {
            return Optional.of(current);
        }
        try (InputStream released = StoredSchemas.class.getResourceAsStream(resourceName(current, fingerprint))) {
            return released == null ? Optional.empty() : Optional.of(new Schema.Parser().parse(released));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String resourceName(Schema schema, long fingerprint) {
        return "released/%s-%016x.avsc".formatted(schema.getName(), fingerprint);
    }

    private static SpecificData trustedModel() {
        String generated = Event.class.getPackageName();
        ClassSecurityValidator.setGlobal(ClassSecurityValidator.composite(
                ClassSecurityValidator.getGlobal(),
                type -> type.getPackageName().equals(generated)));
        SpecificData model = new SpecificData();
        model.setCustomCoders(true);
        model.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
        return model;
    }
}
