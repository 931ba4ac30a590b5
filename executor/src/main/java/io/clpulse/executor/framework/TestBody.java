package io.clpulse.executor.framework;

import java.io.Serializable;
import java.util.List;

/** What a test does. It is declared in the command's process and sent to a worker, so it holds plain data only. */
public interface TestBody extends Serializable {
    /**
     * Makes what the subtests share, and lists them, in the same order every time. A test without subtests passes by
     * returning. {@link Abort} ends the test here.
     */
    List<Subtest> prepare(Workbench bench);
}
