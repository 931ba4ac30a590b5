package io.clpulse.executor.trace;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Launch;
import java.util.ArrayList;
import java.util.HashMap;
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
    private final TracedBuilds builds;
    private final Map<Long, Open> open = new LinkedHashMap<>();

    /** By sequence, the latest command that is known to be complete. */
    private final Map<Long, Long> finishedUpTo = new HashMap<>();

    private int openParts;
    private long untimed;

    private static final class Open {
        final long id;
        final long sequence;
        final Launch launch;
        List<Launch> parts = List.of();

        Open(long id, long sequence, Launch launch) {
            this.id = id;
            this.sequence = sequence;
            this.launch = launch;
        }
    }

    Launches(RunSink sink, TracedBuilds builds) {
        this.builds = builds;
        this.sink = sink;
    }

    void begin(TraceRecord.Enqueued command, LaunchOwner owner) {
        Launch launch = launch(command.work(), command.program(), owner.test(), owner.subtest(), owner.iteration());
        launch.setInFlight(true);
        open.put(command.id(), new Open(command.id(), command.sequence(), launch));
        while (open.size() > 1 && open.size() + openParts > MAX_OPEN) {
            Iterator<Open> all = open.values().iterator();
            Open oldest = all.next();
            all.remove();
            giveUp(oldest);
            untimed++;
        }
    }

    void add(TraceRecord.Part part) {
        Open whole = open.get(part.wholeId());
        if (whole != null) {
            if (whole.parts.isEmpty()) {
                whole.parts = new ArrayList<>();
            }
            Launch of = whole.launch;
            whole.parts.add(launch(part.work(), part.program(), of.getTest(), of.getSubtest(), of.getIteration()));
            openParts++;
        }
    }

    void finish(TraceRecord.Finished finished) {
        Open command = open.get(finished.id());
        if (command != null) {
            command.launch.setInFlight(false);
            if (command.sequence != 0) {
                finishedUpTo.merge(command.sequence, command.id, Math::max);
            }
        }
    }

    void end(TraceRecord.Ended end) {
        Open command = open.remove(end.id());
        if (command == null) {
            return;
        }
        Launch launch = command.launch;
        launch.setInFlight(false);
        launch.setQueuedNs(known(end.queuedNs()));
        launch.setSubmitNs(known(end.submitNs()));
        launch.setStartNs(known(end.startNs()));
        launch.setEndNs(known(end.endNs()));
        if (end.error() != 0) {
            launch.setError(end.error());
        } else if (end.endNs() == 0 && command.parts.isEmpty()) {
            untimed++;
        }
        emit(command);
    }

    /** Emits the commands that have no end, and returns those that were never seen to finish, oldest first. */
    List<Launch> abandon() {
        List<Launch> inFlight = new ArrayList<>();
        open.values()
                .forEach(command ->
                        giveUp(command).stream().filter(Launch::getInFlight).forEach(inFlight::add));
        open.clear();
        finishedUpTo.clear();
        return inFlight;
    }

    /** Commands that were accepted but have no stamps. */
    long untimed() {
        return untimed;
    }

    private List<Launch> giveUp(Open command) {
        if (command.id <= finishedUpTo.getOrDefault(command.sequence, -1L)) {
            command.launch.setInFlight(false);
        }
        return emit(command);
    }

    /** Drivers time a command buffer only as a whole, so its kernels share its fate but not its stamps. */
    private List<Launch> emit(Open command) {
        Launch whole = command.launch;
        List<Launch> all = new ArrayList<>(1 + command.parts.size());
        all.add(whole);
        for (Launch part : command.parts) {
            part.setInFlight(whole.getInFlight());
            part.setError(whole.getError());
            all.add(part);
        }
        openParts -= command.parts.size();
        all.forEach(sink::emit);
        return all;
    }

    private Launch launch(
            TraceRecord.Work work, long program, @Nullable String test, @Nullable String subtest, int iteration) {
        Launch launch = Payloads.launch(test, subtest, iteration, work.command());
        launch.setKernel(work.kernel());
        launch.setBuildId(builds.idOf(program));
        launch.setGlobalSize(work.globalSize());
        launch.setLocalSize(work.localSize());
        launch.setSizeBytes(known(work.sizeBytes()));
        return launch;
    }

    private static @Nullable Long known(long value) {
        return value == 0 ? null : value;
    }
}
