package io.clpulse.executor.wrap;

import io.clpulse.executor.rerun.Rehearsal;
import io.clpulse.executor.schedule.Pace;
import io.clpulse.executor.schedule.ScheduledRun;
import io.clpulse.executor.schedule.Scheduler;
import io.clpulse.executor.schedule.Work;
import io.clpulse.executor.schedule.Workload;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.avro.specific.SpecificRecord;

/** Runs a native test program, and turns its output, its launches and its exit into a run. */
public final class Wrapper {
    private Wrapper() {}

    /** Returns once the program and all that it started have ended. Its output goes to echo as it comes. */
    public static Ending run(
            Program program, ExecSettings settings, RunSink given, OutputStream echo, BooleanSupplier cancelled) {
        Duration idleLimit = settings.idleLimit();
        IdleClock idle = idleLimit == null ? null : new IdleClock(given, idleLimit);
        RunSink sink = idle == null ? given : idle;
        try (ProcessSlots slots = new ProcessSlots(sink, settings.traced(), true, echo, cancelled)) {
            ProcessMerger merger = new ProcessMerger(sink, settings.repeat());
            Unended run = new Unended(sink);
            List<ProgramWork> works = List.of(new ProgramWork(
                    program, settings, idle == null ? settings::timeout : idle::overrun, slots, merger));
            Scheduler.run(
                    List.of(new Workload(0, works, run, settings.reruns())),
                    new Pace(1, settings.repeat(), settings.retries(), null, false),
                    cancelled);
            merger.finish();
            slots.finish();
            return run.ending;
        }
    }

    /** Keeps the ending for the caller, whose run it is. */
    private static final class Unended implements ScheduledRun {
        private final RunSink sink;
        private volatile Ending ending = Ending.LOST;

        Unended(RunSink sink) {
            this.sink = sink;
        }

        @Override
        public void emit(SpecificRecord payload) {
            sink.emit(payload);
        }

        @Override
        public Optional<Rehearsal> rehearsal(Work work, String test) {
            return work instanceof ProgramWork program ? Optional.of(program.rehearsal(test)) : Optional.empty();
        }

        /** A program is never stopped for a failure. */
        @Override
        public boolean hasFailed() {
            return false;
        }

        @Override
        public void finish(Ending how) {
            ending = how;
        }
    }
}
