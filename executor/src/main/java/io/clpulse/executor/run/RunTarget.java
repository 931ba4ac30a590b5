package io.clpulse.executor.run;

import io.clpulse.schemas.avro.Ending;
import org.apache.avro.specific.SpecificRecord;

/** An open run, as the runner needs it. Several threads use it at once. */
public interface RunTarget {
    void emit(SpecificRecord payload);

    /** Whether the user's expectations say to leave this test out. */
    boolean skips(String test);

    /** A shell command that runs just this test again. */
    String rerun(Entry entry);

    /** Whether something has happened that fails the run, expectations considered. */
    boolean hasFailed();

    void finish(Ending ending);
}
