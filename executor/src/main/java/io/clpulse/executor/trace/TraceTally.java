package io.clpulse.executor.trace;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the traces of one run saw and missed. The run is traced if any one of its processes was. */
public final class TraceTally {
    private static final String NOT_LOADED = RunInfos.TRACE_NOT_LOADED + ". If it uses OpenCL, put a loader"
            + " with layers (ocl-icd 2.3 or later, or Khronos's; not the CUDA toolkit's) first on LD_LIBRARY_PATH";

    private final UsedDevices devices = new UsedDevices();
    private @Nullable String obstacle;
    private @Nullable String earlyDeath;
    private boolean outlived;
    private boolean loaded;
    private long dropped;
    private long untimed;
    private long unplaced;
    private long errorsLeftOut;

    TraceTally() {}

    void addObstacle(String reason) {
        obstacle = reason;
    }

    /** The death is null when some process ran to its own end, and so had its chance to load the layer. */
    void addUnloaded(@Nullable String death) {
        outlived |= death == null;
        earlyDeath = earlyDeath == null ? death : earlyDeath;
    }

    void addLoaded(UsedDevices used, long droppedRecords, long untimedLaunches, long unplacedLaunches) {
        loaded = true;
        devices.addAll(used);
        dropped += droppedRecords;
        untimed += untimedLaunches;
        unplaced += unplacedLaunches;
    }

    void addErrorsLeftOut(long calls) {
        errorsLeftOut += calls;
    }

    void report(RunSink sink) {
        RunInfo facts = new RunInfo();
        Map<String, String> properties = new HashMap<>();
        properties.put(RunInfos.TRACE, loaded ? RunInfos.TRACE_ON : whyNot());
        if (loaded) {
            properties.put(RunInfos.TRACE_DROPPED, Long.toString(dropped));
        }
        if (unplaced > 0) {
            properties.put(RunInfos.TRACE_UNPLACED, Long.toString(unplaced));
        }
        facts.setProperties(properties);
        sink.describe(facts);
        devices.report(sink);
        warn(sink, dropped, "trace records were dropped, so launches are missing or wrongly in flight");
        warn(sink, errorsLeftOut, "failed OpenCL calls are not listed, because their tests had too many kinds of them");
        warn(sink, untimed, "launches have no stamps: the driver gave none, or too many were pending");
        warn(
                sink,
                unplaced,
                "launches belong to no test, because another process relays their program's output;"
                        + " give exec the test program itself");
    }

    private String whyNot() {
        if (obstacle != null) {
            return obstacle;
        }
        return earlyDeath == null || outlived
                ? NOT_LOADED
                : "the program " + earlyDeath + " before it loaded the OpenCL layer";
    }

    private static void warn(RunSink sink, long count, String what) {
        if (count > 0) {
            sink.emit(Payloads.notice(Severity.WARNING, count + " " + what));
        }
    }
}
