package io.clpulse.ingest.gtest;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Measurement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The statistics of an OpenCV performance test, as measurements. */
final class PerfStatistics {
    private static final List<String> TIMES = List.of("median", "mean", "min", "stddev");
    private static final String SAMPLES = "samples";
    private static final Pattern FIELD = Pattern.compile("\\b([a-z]{3,7}) ?= ?(\\d{1,15}(?:\\.\\d{1,9})?)(?=[ ,)])");
    private static final Pattern TICKS = Pattern.compile("\\d{1,18}");

    private PerfStatistics() {}

    /** From a PERFSTAT line, which is in milliseconds. */
    static List<Measurement> ofLine(String text, Execution execution) {
        Map<String, Double> values = new HashMap<>();
        Matcher field = FIELD.matcher(Excerpt.clip(text));
        while (field.find()) {
            values.put(field.group(1), Double.valueOf(field.group(2)));
        }
        return measurements(values, Times.MILLISECOND_NS, execution);
    }

    /** From a report's properties, which are in ticks. */
    static List<Measurement> ofProperties(Map<String, String> properties, Execution execution) {
        Map<String, Double> values = new HashMap<>();
        properties.forEach((name, value) -> {
            if (TICKS.matcher(value).matches()) {
                values.put(name, Double.valueOf(value));
            }
        });
        double frequency = values.getOrDefault("frequency", 0.0);
        return frequency > 0 ? measurements(values, Times.SECOND_NS / frequency, execution) : List.of();
    }

    private static List<Measurement> measurements(Map<String, Double> values, double unitNs, Execution execution) {
        List<Measurement> measurements = new ArrayList<>();
        for (String name : TIMES) {
            Double value = values.get(name);
            if (value != null) {
                measurements.add(
                        execution.measurement("perf_" + name, Math.rint(value * unitNs), Payloads.NANOSECONDS));
            }
        }
        Double samples = values.get(SAMPLES);
        if (samples != null) {
            measurements.add(execution.measurement("perf_" + SAMPLES, samples, "count"));
        }
        return measurements;
    }
}
