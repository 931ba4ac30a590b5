package io.clpulse.ingest.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;

/** Shortens text so that every event fits a Kafka record. A digest ends each cut text, so long names stay distinct. */
final class TextLimits {
    static final int NAME_CHARS = 4096;
    static final int TEXT_CHARS = 16_384;
    private static final int PROPERTIES_CHARS = 100_000;

    private TextLimits() {}

    static void apply(SpecificRecord payload) {
        if (payload instanceof Launch
                || payload instanceof Verdict
                || payload instanceof TestStarted
                || payload instanceof Measurement
                || payload instanceof Notice
                || payload instanceof ProgramBuild
                || payload instanceof ApiError
                || payload instanceof KernelFinding) {
            cutFields(payload);
        }
    }

    static void apply(RunInfo info) {
        cutFields(info);
        Map<String, String> properties = info.getProperties();
        if (properties == null) {
            return;
        }
        Map<String, String> kept = new LinkedHashMap<>();
        int room = PROPERTIES_CHARS;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String value = cut(property.getValue(), TEXT_CHARS);
            room -= property.getKey().length() + value.length();
            if (room < 0) {
                break;
            }
            kept.put(property.getKey(), value);
        }
        info.setProperties(kept);
    }

    private static void cutFields(SpecificRecord record) {
        for (Schema.Field field : record.getSchema().getFields()) {
            if (record.get(field.pos()) instanceof String text && text.length() > NAME_CHARS) {
                record.put(field.pos(), cut(text, isFreeText(field) ? TEXT_CHARS : NAME_CHARS));
            }
        }
    }

    private static boolean isFreeText(Schema.Field field) {
        return switch (field.name()) {
            case "message", "output", "rerun", "source", "stack", "notes", "kernels" -> true;
            default -> false;
        };
    }

    private static String cut(String text, int limit) {
        if (text.length() <= limit) {
            return text;
        }
        String mark = " [cut " + UUID.nameUUIDFromBytes(text.getBytes(UTF_8)) + "]";
        return text.substring(0, limit - mark.length()) + mark;
    }
}
