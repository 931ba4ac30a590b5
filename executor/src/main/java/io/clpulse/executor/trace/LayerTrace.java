package io.clpulse.executor.trace;

import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Turns what the layer writes into a run's launches, builds, failed calls and device. */
final class LayerTrace implements Trace {
    private static final String LIBRARY = "libclpulse-trace.so";
    private static final String RING = "ring";

    /** Shorter than the time a writer waits for room, so that one killed process costs no other a record. */
    private static final long BROKEN_AFTER_NS = Duration.ofSeconds(1).toNanos();

    /** A burst is about 10,000 launches a second or more. */
    private static final long BURST_BYTES = 80_000;

    private static final long BURST_NS = Duration.ofMillis(50).toNanos();

    private final Path folder;
    private final Path outputPipe;
    private final RunSink sink;
    private final Ring ring;
    private final Callers callers;
    private final TracedBuilds builds;
    private final Launches launches;
    private final FailedCalls failedCalls;
    private final CrashScenes scenes;
    private final UsedDevices devices = new UsedDevices();
    private long loadsBefore;
    private long started;
    private long died;
    private @Nullable String firstDeath;
    private long unplaced;
    private long watchedSinceNs = System.nanoTime();
    private long watchedFrom;
    private boolean bursting;

    private LayerTrace(Path folder, Path outputPipe, RunSink sink, EvidenceWriter evidence) throws IOException {
        this.folder = folder;
        this.outputPipe = outputPipe;
        this.sink = sink;
        this.ring = new Ring(folder.resolve(RING), UsedDevices.queries());
        this.callers = ring.callers();
        this.builds = new TracedBuilds(sink, evidence);
        this.launches = new Launches(sink, builds);
        this.failedCalls = new FailedCalls(sink);
        this.scenes = new CrashScenes(callers);
    }

    static Trace open(Path folder, Path outputPipe, RunSink sink, EvidenceWriter evidence) throws IOException {
        try {
            LayerLibrary.unpack(LIBRARY, folder);
        } catch (LayerLibrary.Unavailable e) {
            return new NoTrace(String.valueOf(e.getMessage()));
        }
        return new LayerTrace(folder, outputPipe, sink, evidence);
    }

    @Override
    public void addTo(Map<String, String> environment) {
        Trace.super.addTo(environment);
        loadsBefore = ring.processes();
        started++;
        devices.startProcess();
        scenes.clear();
        ring.wantStackOf(0);
        LayerLibrary.addTo(environment, folder.resolve(LIBRARY));
        environment.put("CLPULSE_TRACE_RING", folder.resolve(RING).toString());
        environment.put("CLPULSE_TRACE_OUTPUT", outputPipe.toString());
    }

    @Override
    public void noteDeath(String fate) {
        died++;
        firstDeath = firstDeath == null ? fate : firstDeath;
    }

    @Override
    public void setOutputTaken(long bytes, boolean takingMore) {
        ring.setOutputTaken(bytes, takingMore);
    }

    @Override
    public boolean isLoaded() {
        return ring.processes() > loadsBefore;
    }

    @Override
    public Set<String> latestDevices() {
        return devices.ofProcess();
    }

    @Override
    public boolean isFillingUp() {
        return ring.isFillingUp();
    }

    @Override
    public void makeRoom() {
        ring.makeRoom();
    }

    @Override
    public boolean isBursting(long nowNs) {
        long elapsedNs = nowNs - watchedSinceNs;
        boolean fast = ring.end() - watchedFrom > BURST_BYTES;
        if (fast || elapsedNs > BURST_NS) {
            bursting = fast;
            watchedSinceNs = nowNs;
            watchedFrom = ring.end();
        }
        return bursting;
    }

    @Override
    public void drain(long outputPosition, LaunchOwner scope) {
        take(outputPosition, scope, BROKEN_AFTER_NS);
    }

    @Override
    public List<Launch> drainAll(LaunchOwner scope) {
        take(Long.MAX_VALUE, scope, 0);
        builds.abandon();
        failedCalls.endAll();
        return launches.abandon();
    }

    @Override
    public void endTest(String test) {
        failedCalls.endTest(test);
        scenes.endTest(test);
    }

    @Override
    public void askForStack() {
        callers.suspect().ifPresent(ring::wantStackOf);
    }

    @Override
    public boolean isStackDue() {
        return ring.isStackDue();
    }

    @Override
    public CrashScene sceneOfTest(String test) {
        return scenes.ofTest(test);
    }

    @Override
    public CrashScene sceneOfEnd(IntPredicate signals) {
        return scenes.ofProcess(signals);
    }

    private void take(long outputPosition, LaunchOwner scope, long patienceNs) {
        long end = ring.end();
        while (ring.isBefore(end)) {
            TraceRecord next = ring.await(patienceNs);
            if (next == null) {
                ring.skipBroken();
            } else if (next.outputPosition() < outputPosition) {
                ring.advance();
                emit(next, scope);
            } else {
                break;
            }
        }
        ring.release();
    }

    private void emit(TraceRecord next, LaunchOwner current) {
        boolean placed = current.wholeProgram() || next.outputPosition() != TraceRecord.UNKNOWN_POSITION;
        LaunchOwner scope = placed ? current : LaunchOwner.NONE;
        if (next instanceof TraceRecord.Enqueued command) {
            unplaced += placed ? 0 : 1;
            launches.begin(command, scope);
        } else if (next instanceof TraceRecord.Ended end) {
            launches.end(end);
        } else if (next instanceof TraceRecord.Part part) {
            launches.add(part);
        } else if (next instanceof TraceRecord.Finished finished) {
            launches.finish(finished);
        } else if (next instanceof TraceRecord.Built build) {
            double durationNs = (double) build.durationNs();
            sink.emit(Payloads.measurement(
                    scope.test(), scope.subtest(), scope.iteration(), "build_time", durationNs, Payloads.NANOSECONDS));
        } else if (next instanceof TraceRecord.Device device) {
            devices.add(device, sink);
        } else {
            addEvidence(next, scope);
        }
    }

    private void addEvidence(TraceRecord next, LaunchOwner scope) {
        if (next instanceof TraceRecord.Piece piece) {
            builds.add(piece);
        } else if (next instanceof TraceRecord.Created program) {
            builds.add(program);
        } else if (next instanceof TraceRecord.BuildBegun begun) {
            builds.begin(begun, Objects.toString(callers.name(begun.call()), "unknown"), scope);
        } else if (next instanceof TraceRecord.BuildEnded ended) {
            builds.end(ended);
        } else if (next instanceof TraceRecord.Refused refused) {
            failedCalls.add(refused, scope);
        } else if (next instanceof TraceRecord.Stack stack) {
            scenes.add(stack, scope);
        }
    }

    @Override
    public void tally(TraceTally tally) {
        if (ring.processes() > 0) {
            tally.addLoaded(devices, ring.dropped(), launches.untimed(), unplaced);
            tally.addErrorsLeftOut(failedCalls.leftOut());
        } else if (started > 0) {
            tally.addUnloaded(died == started ? firstDeath : null);
        }
    }
}
