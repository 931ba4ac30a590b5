package io.clpulse.benchmarks.shortcuts;

import io.clpulse.benchmarks.archive.Workload;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.StoredSchemas;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.storage.parquet.Column;
import io.clpulse.storage.parquet.PageRivals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.jspecify.annotations.Nullable;

/** Holds each hand-written fast path against the library that it replaces. Exits with 1 unless each wins by a fifth. */
public final class Main {
    private static final int EVENTS = 530_000;
    private static final int WARM_UP = 3;
    private static final int ROUNDS = 7;
    private static final double LEAST_RATIO = 1.2;
    private static final int HEADER_BYTES = 10;
    private static final List<String> TEXTS =
            List.of("run_id", "test", "command", "kernel", "global_size", "local_size");
    private static final List<String> NUMBERS =
            List.of("seq", "size_bytes", "queued_ns", "submit_ns", "start_ns", "end_ns");

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        Codec<Event> codec = Codec.events();
        List<byte[]> values = new ArrayList<>();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        new Workload(EVENTS).generate(event -> {
            if (event.getPayload() instanceof Launch launch) {
                values.add(codec.encode(event));
                rows.add(Stream.concat(TEXTS.stream(), NUMBERS.stream())
                        .map(name -> event.hasField(name) ? event.get(name) : launch.get(name))
                        .toList());
            }
        });
        PageRivals pages = new PageRivals(
                Stream.concat(
                                TEXTS.stream().map(name -> new Column(name, Column.Kind.TEXT)),
                                NUMBERS.stream().map(name -> new Column(name, Column.Kind.LONG)))
                        .toList(),
                rows);
        System.out.printf("| Fast path | Ours, ns a launch | The library | Ratio |%n|---|---|---|---|%n");
        List<Double> ratios = List.of(
                race("LaunchReader", values.size(), () -> decodeOurs(values), () -> decodeWithAvro(values)),
                race("ColumnEncoder", values.size(), pages::columnsOurs, pages::columnsLibrary),
                race("Dictionary", values.size(), pages::dictionaryOurs, pages::dictionaryLibrary));
        System.exit(Collections.min(ratios) >= LEAST_RATIO ? 0 : 1);
    }

    private static long decodeOurs(List<byte[]> values) throws UndecodableException {
        Codec<Event> codec = Codec.events();
        long sum = 0;
        for (byte[] value : values) {
            sum += codec.decode(value).getSeq();
        }
        return sum;
    }

    /** With the decoder and the record reused, which favours it. */
    private static long decodeWithAvro(List<byte[]> values) throws IOException {
        DatumReader<Event> reader =
                new SpecificDatumReader<>(Event.getClassSchema(), Event.getClassSchema(), StoredSchemas.model());
        BinaryDecoder decoder = null;
        Event event = null;
        long sum = 0;
        for (byte[] value : values) {
            decoder = DecoderFactory.get().binaryDecoder(value, HEADER_BYTES, value.length - HEADER_BYTES, decoder);
            event = reader.read(event, decoder);
            sum += event.getSeq();
        }
        return sum;
    }

    private static double race(String name, int launches, Callable<Long> ours, Callable<Long> library)
            throws Exception {
        double[][] times = new double[2][ROUNDS];
        for (int round = -WARM_UP; round < ROUNDS; round++) {
            times[0][Math.max(0, round)] = nanoseconds(ours) / launches;
            times[1][Math.max(0, round)] = nanoseconds(library) / launches;
        }
        Arrays.sort(times[0]);
        Arrays.sort(times[1]);
        double ratio = times[1][ROUNDS / 2] / times[0][ROUNDS / 2];
        System.out.printf(
                Locale.ROOT,
                "| `%s` | %.0f | %.0f | %.1f |%n",
                name,
                times[0][ROUNDS / 2],
                times[1][ROUNDS / 2],
                ratio);
        return ratio;
    }

    private static double nanoseconds(Callable<Long> work) throws Exception {
        long startNs = System.nanoTime();
        if (work.call() <= 0) {
            throw new IllegalStateException("a contender did no work");
        }
        return (double) (System.nanoTime() - startNs);
    }
}
