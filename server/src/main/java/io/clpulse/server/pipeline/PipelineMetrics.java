package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.Shipper;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.storage.ArchiveCounters;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The meters that no stage registers for itself. */
final class PipelineMetrics {
    private static final Map<String, ToDoubleFunction<ArchiveCounters>> ARCHIVE = Map.of(
            "records", ArchiveCounters::records,
            "repeats", ArchiveCounters::repeats,
            "rejects", ArchiveCounters::rejects,
            "gaps", ArchiveCounters::gaps,
            "lost.races", ArchiveCounters::lostRaces);

    private PipelineMetrics() {}

    static void register(MeterRegistry metrics, ArchiveCounters archive, Path spools, BooleanSupplier ready) {
        ARCHIVE.forEach((name, count) -> FunctionCounter.builder("clpulse.archive." + name, archive, count)
                .register(metrics));
        Gauge.builder("clpulse.spools", () -> count(spools)).register(metrics);
        Gauge.builder("clpulse.ready", () -> ready.getAsBoolean() ? 1 : 0).register(metrics);
        new JvmMemoryMetrics().bindTo(metrics);
    }

    static void registerDelivery(
            MeterRegistry metrics, Shipper shipper, Supplier<Map<SpoolAddress, Integer>> elsewhere) {
        FunctionCounter.builder("clpulse.spools.resends", shipper, Shipper::resends)
                .register(metrics);
        Gauge.builder(
                        "clpulse.spools.elsewhere",
                        () -> elsewhere.get().values().stream()
                                .mapToInt(Integer::intValue)
                                .sum())
                .register(metrics);
    }

    private static double count(Path spools) {
        try {
            return Spool.list(spools).size();
        } catch (IOException e) {
            return Double.NaN;
        }
    }
}
