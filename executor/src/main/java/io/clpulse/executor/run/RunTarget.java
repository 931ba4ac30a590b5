package io.clpulse.executor.run;

import io.clpulse.executor.schedule.ScheduledRun;

/** An open run, as a test in a worker needs it. */
public interface RunTarget extends ScheduledRun {
    /** Whether the user's expectations say to leave this test out. */
    boolean skips(String test);

    /** A shell command that runs just this test again. */
    String rerun(Entry entry);
}
