package io.clpulse.processors.run;

import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummaries;
import io.clpulse.schemas.avro.TimingSummaries;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Cuts a run's state into records that fit a topic. The same events always give the same records. */
public final class SummaryParts {
    /** At three bytes a character, a part stays below the largest value that a topic takes. */
    private static final int PART_CHARS = 250_000;

    private static final int CHARS_PER_NUMBER = 3;

    private SummaryParts() {}

    /** Gives the parts of the run's present version in order, building one at a time. */
    public static void forEach(String runId, RunAggregate run, Consumer<Summary> receiver) {
        forEach(runId, run, run.summary(), receiver);
    }

    /** The parts that an open run would have if it completed now. */
    public static List<Summary> snapshot(String runId, RunAggregate run) {
        List<Summary> parts = new ArrayList<>();
        forEach(runId, run, run.summaryIfCompleted(), parts::add);
        return parts;
    }

    private static void forEach(String runId, RunAggregate run, RunSummary whole, Consumer<Summary> receiver) {
        long version = RunVersions.of(run.lastSeq(), whole.getEnding() != null);
        AtomicInteger parts = new AtomicInteger();
        payloads(run, whole, payload -> parts.incrementAndGet());
        AtomicInteger part = new AtomicInteger();
        payloads(
                run,
                whole,
                payload -> receiver.accept(new Summary(
                        runId, version, part.getAndIncrement(), parts.get(), whole.getLastEventAt(), payload)));
    }

    private static void payloads(RunAggregate run, RunSummary whole, Consumer<SpecificRecord> receiver) {
        if (whole.getEnding() != null) {
            batches(run.tests(), tests -> receiver.accept(new TestSummaries(tests)));
            batches(run.timings(), timings -> receiver.accept(new TimingSummaries(timings)));
        }
        receiver.accept(whole);
    }

    private static <T extends SpecificRecord> void batches(Stream<T> records, Consumer<List<T>> receiver) {
        List<T> batch = new ArrayList<>();
        int chars = 0;
        for (var remaining = records.iterator(); remaining.hasNext(); ) {
            T record = remaining.next();
            batch.add(record);
            chars += chars(record);
            if (chars >= PART_CHARS || !remaining.hasNext()) {
                receiver.accept(batch);
                batch = new ArrayList<>();
                chars = 0;
            }
        }
    }

    private static int chars(SpecificRecord record) {
        int chars = 0;
        for (Schema.Field field : record.getSchema().getFields()) {
            Object value = record.get(field.pos());
            chars += CHARS_PER_NUMBER + charsWithin(value);
        }
        return chars;
    }

    private static int charsWithin(@Nullable Object value) {
        if (value instanceof String text) {
            return text.length();
        }
        if (value instanceof List<?> items) {
            return items.stream()
                    .mapToInt(item -> CHARS_PER_NUMBER + charsWithin(item))
                    .sum();
        }
        return value instanceof SpecificRecord nested ? chars(nested) : 0;
    }
}
