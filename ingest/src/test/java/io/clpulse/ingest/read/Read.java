package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an input gave. */
public record Read(Format format, Ending ending, CollectingSink sink) {
    /** A file in the samples folder. None of them is a run that passed. */
    public static String sample(String name) {
        try (InputStream stream = Read.class.getResourceAsStream("/io/clpulse/ingest/samples/" + name)) {
            return new String(Objects.requireNonNull(stream, name).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Read ofSample(String name) {
        return of(sample(name));
    }

    public static Read of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public static Read of(byte[] bytes) {
        return of(new ByteArrayInputStream(bytes), null);
    }

    public static Read of(InputStream stream, @Nullable Format format) {
        return of(Input.open(stream, "input.log", format));
    }

    public static Read of(Input opened) {
        CollectingSink sink = new CollectingSink();
        try (opened) {
            return new Read(opened.format(), opened.readInto(sink), sink);
        }
    }

    public Outcome outcome() {
        return sink.outcome(ending);
    }

    public RunInfo info() {
        return sink.info();
    }

    /** Each as in "test > subtest #2: fail", where the first iteration has no number. */
    public List<String> verdicts() {
        return sink.all(Verdict.class).stream()
                .map(verdict -> verdict.getTest()
                        + (verdict.getSubtest() == null ? "" : " > " + verdict.getSubtest())
                        + (verdict.getIteration() == 1 ? "" : " #" + verdict.getIteration())
                        + ": " + Names.of(verdict.getStatus()))
                .toList();
    }

    /** The last verdict of the test or subtest with this name. */
    public Verdict verdict(String name) {
        return sink.all(Verdict.class).stream()
                .filter(verdict -> name.equals(Objects.requireNonNullElse(verdict.getSubtest(), verdict.getTest())))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    public List<Launch> launches() {
        return sink.all(Launch.class);
    }

    /** Each as in "name = 1.5 unit". */
    public List<String> measurements() {
        return sink.all(Measurement.class).stream()
                .map(reading -> reading.getName() + " = " + reading.getValue() + " " + reading.getUnit())
                .toList();
    }

    /** Each as in "warning: message". */
    public List<String> notices() {
        return sink.all(Notice.class).stream()
                .map(notice -> Names.of(notice.getSeverity()) + ": " + notice.getMessage())
                .toList();
    }

    public Totals totals() {
        List<Totals> all = sink.all(Totals.class);
        return all.get(all.size() - 1);
    }
}
