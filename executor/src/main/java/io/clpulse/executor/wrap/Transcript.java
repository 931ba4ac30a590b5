package io.clpulse.executor.wrap;

import java.io.IOException;

/** Takes what a process prints, for the run's raw log and the user's terminal. */
interface Transcript {
    void write(byte[] bytes, int length) throws IOException;

    /** Called often while the process runs. */
    void tick(long nowNs);
}
