package io.clpulse.executor.wrap;

import io.clpulse.executor.trace.Trace;
import io.clpulse.ingest.text.RawLog;
import java.io.OutputStream;

/** What all the processes of a run share. */
record Surroundings(
        Program program,
        ExecSettings settings,
        Supervisor supervisor,
        Trace trace,
        Ledger ledger,
        RawLog rawLog,
        OutputStream echo) {}
