package io.clpulse.schemas;

import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decodes a launch of today's schema. Launches are nearly all of the events: see docs/benchmarks/archive.md. */
final class LaunchReader {
    private static final int LAUNCH_BRANCH = Event.getClassSchema()
            .getField("payload")
            .schema()
            .getIndexNamed(Launch.getClassSchema().getFullName());

    private final AvroCursor cursor = new AvroCursor();
    private final RecentTexts<String> runIds = new RecentTexts<>(Function.identity());
    private final RecentTexts<String> tests = new RecentTexts<>(Function.identity());
    private final RecentTexts<String> commands = new RecentTexts<>(Function.identity());
    private final RecentTexts<String> kernels = new RecentTexts<>(Function.identity());
    private final RecentTexts<String> globalSizes = new RecentTexts<>(Function.identity());
    private final RecentTexts<String> localSizes = new RecentTexts<>(Function.identity());
    private final RecentTexts<String> builds = new RecentTexts<>(Function.identity());

    /** Null for any other event, and for damage: those are left to Avro. */
    @Nullable
    Event read(byte[] value, int start) {
        cursor.reset(value, start);
        String runId = runIds.read(cursor);
        long seq = cursor.readLong();
        long timeMs = cursor.readLong();
        if (cursor.readInt() != LAUNCH_BRANCH) {
            return null;
        }
        Launch launch = new Launch(
                text(tests),
                text(tests),
                cursor.readInt(),
                commands.read(cursor),
                text(kernels),
                text(globalSizes),
                text(localSizes),
                number(),
                number(),
                number(),
                number(),
                number(),
                number(),
                isPresent() ? cursor.readInt() : null,
                cursor.readFixed(1) == 1,
                cursor.readFixed(1) == 1,
                text(builds));
        return cursor.readWholeValue() ? new Event(runId, seq, Instant.ofEpochMilli(timeMs), launch) : null;
    }

    private @Nullable String text(RecentTexts<String> recent) {
        return isPresent() ? recent.read(cursor) : null;
    }

    private @Nullable Long number() {
        return isPresent() ? cursor.readLong() : null;
    }

    private boolean isPresent() {
        return cursor.readIndex(2) == 1;
    }
}
