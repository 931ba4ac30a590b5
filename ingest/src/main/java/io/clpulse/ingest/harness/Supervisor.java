package io.clpulse.ingest.harness;

import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Verdict;

/** A runner's say in what is read from the output of a process that it started, and may start again. */
public interface Supervisor {
    /** Sees each verdict, and may change it, before it goes out. */
    void review(Verdict verdict);

    /** Whether it keeps this notice back, to give it later itself. */
    boolean withholds(Notice notice);

    /** Whether the process always runs under this filter or shard, which then does not narrow the run. */
    boolean owns(String selection);
}
