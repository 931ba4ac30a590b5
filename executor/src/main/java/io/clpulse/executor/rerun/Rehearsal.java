package io.clpulse.executor.rerun;

import io.clpulse.schemas.avro.Status;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a failed test again, outside the run: its verdicts, launches and output go nowhere. */
public interface Rehearsal extends AutoCloseable {
    /** What runs in the test's process. */
    enum Cast {
        ALONE,
        /** The tests before it too, or the whole program where tests cannot be chosen. */
        IN_COMPANY
    }

    /**
     * What came of one process.
     *
     * @param status the test's; {@code NOT_RUN} if the process did not reach it, {@code INCOMPLETE} if it was stopped
     * @param own null unless other tests ran too, and a trace told theirs from its own
     */
    record Take(Status status, @Nullable OwnLaunches own) {}

    /**
     * The test's share of a process's kernel launches, which count from 0.
     *
     * @param end past its last
     */
    record OwnLaunches(long first, long end, Set<String> kernels) {}

    /** All the variables that the program finds. */
    Map<String, String> environment();

    /** False for a program that cannot be asked for one test, and for a failure outside tests. */
    boolean canRunAlone();

    /** The variables outrank those of the command. */
    Take run(Cast cast, Map<String, String> variables, BooleanSupplier stop);

    @Override
    void close();
}
