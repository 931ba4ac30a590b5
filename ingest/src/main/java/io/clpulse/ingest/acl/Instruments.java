package io.clpulse.ingest.acl;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Launch;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One test's readings: those of the OpenCL instruments become launches, and the others measurements. */
final class Instruments {
    private static final Pattern KERNEL = Pattern.compile("OpenCLTime(?:r|stamps)/(?:\\[(queued|flushed|start|end)])?"
            + "((?:.*/)?([^/]+?) ?GWS\\[([\\d,]++)](?: ?LWS\\[([\\d,]++)])? #(\\d{1,9}))");
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,20}(?:\\.\\d{1,20})?(?:[eE][-+]?\\d{1,2})?");
    private static final Map<String, Integer> DIGITS_TO_NS = Map.of("ns", 0, "us", 3, "ms", 6, "s", 9);
    private static final int MOST_UNTIMED_SAMPLES = 1000;

    private record Kernel(
            int position,
            String key,
            String name,
            String globalSize,
            @Nullable String localSize) {
        static final Comparator<Kernel> ORDER =
                Comparator.comparingInt(Kernel::position).thenComparing(Kernel::key);

        static Kernel of(Matcher key) {
            return new Kernel(Integer.parseInt(key.group(6)), key.group(2), key.group(3), key.group(4), key.group(5));
        }

        Launch launch(Execution test) {
            Launch launch = Execution.launch(test, Payloads.KERNEL_COMMAND);
            launch.setKernel(name);
            launch.setGlobalSize(globalSize.replace(',', 'x'));
            launch.setLocalSize(localSize == null ? null : localSize.replace(',', 'x'));
            return launch;
        }
    }

    private final Results results;
    private final Execution test;
    private final Map<Kernel, List<Launch>> launches = new TreeMap<>(Kernel.ORDER);
    private final Map<Kernel, Integer> untimed = new TreeMap<>(Kernel.ORDER);

    Instruments(Results results, Execution test) {
        this.results = results;
        this.test = test;
    }

    /** A time in nanoseconds, and any other number as it is. Null for what is no number. */
    private static @Nullable BigDecimal value(String number, String unit) {
        return NUMBER.matcher(number).matches()
                ? new BigDecimal(number).movePointRight(DIGITS_TO_NS.getOrDefault(unit, 0))
                : null;
    }

    /** Takes each sample of a reading. */
    void samples(String key, List<String> numbers, String unit) {
        Matcher kernel = KERNEL.matcher(Excerpt.clip(key));
        if (!kernel.find()) {
            numbers.forEach(number -> measure(key, number, unit));
            return;
        }
        List<Launch> ofKernel = launches(Kernel.of(kernel), numbers.size());
        for (int index = 0; index < numbers.size(); index++) {
            BigDecimal time = value(numbers.get(index), unit);
            Long ns = time == null || !DIGITS_TO_NS.containsKey(unit) ? null : time.longValue();
            Launch launch = ofKernel.get(index);
            switch (Objects.toString(kernel.group(1), "")) {
                case "queued" -> launch.setQueuedNs(ns);
                case "flushed" -> launch.setSubmitNs(ns);
                case "start" -> launch.setStartNs(ns);
                case "end" -> launch.setEndNs(ns);
                default -> launch.setReportedNs(ns);
            }
        }
    }

    /** Takes a reading of which only statistics were printed. A kernel's samples are launches of unknown times. */
    void countSamples(String key, int samples) {
        Matcher kernel = KERNEL.matcher(Excerpt.clip(key));
        if (kernel.find()) {
            untimed.put(Kernel.of(kernel), Math.min(samples, MOST_UNTIMED_SAMPLES));
        }
    }

    /** A reading of a clock is no measurement. */
    void measure(String name, String number, String unit) {
        BigDecimal value = value(number, unit);
        if (value != null && !name.toLowerCase(Locale.ROOT).contains("timestamps/")) {
            String stored = DIGITS_TO_NS.containsKey(unit) ? Payloads.NANOSECONDS : unit;
            results.emit(test.measurement(name, value.doubleValue(), stored));
        }
    }

    /** Ends the test. Emits the launches in the order that they ran; their keys come in the order of the alphabet. */
    void flush() {
        int samples = launches.values().stream().mapToInt(List::size).max().orElse(0);
        for (int sample = 0; sample < samples; sample++) {
            for (List<Launch> ofKernel : launches.values()) {
                if (sample < ofKernel.size()) {
                    emit(ofKernel.get(sample));
                }
            }
        }
        untimed.forEach((kernel, count) -> IntStream.range(0, count).forEach(sample -> emit(kernel.launch(test))));
    }

    private void emit(Launch launch) {
        if (launch.getStartNs() != null && launch.getEndNs() != null) {
            launch.setReportedNs(null);
        }
        results.emit(launch);
    }

    private List<Launch> launches(Kernel kernel, int count) {
        List<Launch> ofKernel = launches.computeIfAbsent(kernel, key -> new ArrayList<>());
        while (ofKernel.size() < count) {
            ofKernel.add(kernel.launch(test));
        }
        return ofKernel;
    }
}
