package io.clpulse.cli.faults;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.core.ConditionFactory;

/** Waits that a slow machine does not break. */
final class Waits {
    static final Duration PATIENCE = Duration.ofMinutes(5);
    /** How long Kafka takes to give up on a silent broker or consumer. */
    static final Duration SESSION = Duration.ofSeconds(10);

    private Waits() {}

    static ConditionFactory patiently(String what) {
        return await(what)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(PATIENCE);
    }

    static void until(String what, Callable<Boolean> condition) {
        patiently(what).until(condition);
    }
}
