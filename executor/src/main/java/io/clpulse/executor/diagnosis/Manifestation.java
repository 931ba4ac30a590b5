package io.clpulse.executor.diagnosis;

import java.time.Duration;
import java.util.List;

/** How a fault shows when its step runs alone, which is what a reproducer must check. */
public sealed interface Manifestation {
    /** After the launch, one of these is not as expected. There is at least one, and the first is the one described. */
    record WrongBytes(List<ExpectedMemory> outputs) implements Manifestation {}

    /**
     * Launched this many times, each from the same contents, one of these is not always as it was the first time. Their
     * {@code expected} and {@code got} are two outputs that were seen.
     */
    record Varies(int repeats, List<ExpectedMemory> outputs) implements Manifestation {}

    /** The process dies, as in "SIGSEGV in libdriver.so". */
    record Dies(String cause) implements Manifestation {}

    /** The step does not end within the limit, which leaves a good driver ample time. */
    record Hangs(Duration limit) implements Manifestation {}

    /** The call returns this error. A kernel that ends in an error has the call clWaitForEvents. */
    record Refuses(String call, int error) implements Manifestation {}
}
