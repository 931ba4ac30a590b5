package io.clpulse.executor.wrap;

import io.clpulse.executor.trace.Trace;
import io.clpulse.ingest.text.RawLog;
import java.io.OutputStream;

/** What all the processes of a run share. */
record ExecContext(
        Program program,
        ExecSettings settings,
        ProcessSupervisor supervisor,
        Trace trace,
        ProcessMerger merger,
        RawLog rawLog,
        OutputStream echo) {}
