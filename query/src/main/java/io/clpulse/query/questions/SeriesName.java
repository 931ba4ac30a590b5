package io.clpulse.query.questions;

import io.clpulse.processors.history.Subject;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummary;
import org.jspecify.annotations.Nullable;

/**
 * What is timed: a test's launches of one kernel and size, its measurements of one name, or its duration.
 *
 * @param source launch, measurement or duration
 */
public record SeriesName(
        @Nullable String test,
        String source,
        String name,
        @Nullable String globalSize,
        @Nullable String localSize,
        @Nullable Long sizeBytes) {

    /** As alerts name it. */
    public Subject subject(String unit) {
        if (source.equals("duration")) {
            return new Subject(test, null, null).duration();
        }
        TimingSummary timing = new TimingSummary();
        timing.setTest(test);
        timing.setSource(Names.parse(TimingSource.class, source));
        timing.setName(name);
        timing.setGlobalSize(globalSize);
        timing.setLocalSize(localSize);
        timing.setSizeBytes(sizeBytes);
        timing.setUnit(unit);
        return Subject.of(timing);
    }

    /** Its name and sizes, as in {@code blur 1024x768/16x16} or {@code read_buffer 4096 B}. */
    public String label() {
        return name
                + (globalSize == null ? "" : " " + globalSize)
                + (localSize == null ? "" : "/" + localSize)
                + (sizeBytes == null ? "" : " " + sizeBytes + " B");
    }
}
