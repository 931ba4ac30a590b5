package io.clpulse.executor.schedule;

import io.clpulse.executor.rerun.Rehearsal;
import io.clpulse.schemas.avro.Ending;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;

/** An open run, as the scheduler needs it. Several threads use it at once. */
public interface ScheduledRun {
    void emit(SpecificRecord payload);

    /** Whether something has happened that fails the run, expectations considered. */
    boolean hasFailed();

    /** A round of this work begins. */
    default void started(String work) {}

    /** A round of this work has ended, with its retries. One that is cancelled never does. */
    default void finished(String work) {}

    /** Empty if this failed test of the work cannot be run outside the run. */
    default Optional<Rehearsal> rehearsal(Work work, String test) {
        return Optional.empty();
    }

    /** Called once, when nothing of the run is running. */
    void finish(Ending ending);
}
