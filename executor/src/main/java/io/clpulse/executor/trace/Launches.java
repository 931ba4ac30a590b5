package io.clpulse.executor.trace;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Launch;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Joins the record of a command's enqueueing to that of its end. */
final class Launches {
    /** The layer's limit for one process, and room for commands that dead processes left behind. */
    private static final int MAX_OPEN = 300_000;

    private final RunSink sink;
    private final Map<Long, Launch> open = new LinkedHashMap<>();
    private long untimed;

    Launches(RunSink sink) {
        this.sink = sink;
    }

    void begin(TraceRecord.Enqueued command, LaunchOwner scope) {
        Launch launch = Payloads.launch(scope.test(), scope.subtest(), scope.iteration(), command.command());
        launch.setKernel(command.kernel().isEmpty() ? null : command.kernel());
        launch.setGlobalSize(command.globalSize());
        launch.setLocalSize(command.localSize());
        launch.setSizeBytes(known(command.sizeBytes()));
        launch.setInFlight(true);
        open.put(command.id(), launch);
        if (open.size() > MAX_OPEN) {
            Iterator<Launch> oldest = open.values().iterator();
            sink.emit(oldest.next());
            oldest.remove();
            untimed++;
        }
    }

    void end(TraceRecord.Ended end) {
        Launch launch = open.remove(end.id());
        if (launch == null) {
            return;
        }
        launch.setInFlight(false);
        launch.setQueuedNs(known(end.queuedNs()));
        launch.setSubmitNs(known(end.submitNs()));
        launch.setStartNs(known(end.startNs()));
        launch.setEndNs(known(end.endNs()));
        if (end.error() != 0) {
            launch.setError(end.error());
        } else if (end.endNs() == 0) {
            untimed++;
        }
        sink.emit(launch);
    }

    /** Emits and returns the commands that were never seen to end, oldest first. */
    List<Launch> abandon() {
        List<Launch> inFlight = List.copyOf(open.values());
        open.clear();
        inFlight.forEach(sink::emit);
        return inFlight;
    }

    /** Commands that were accepted but have no stamps. */
    long untimed() {
        return untimed;
    }

    private static @Nullable Long known(long value) {
        return value == 0 ? null : value;
    }
}
