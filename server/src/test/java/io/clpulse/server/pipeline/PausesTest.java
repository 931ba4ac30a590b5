package io.clpulse.server.pipeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PausesTest {
    private final AtomicLong nowNs = new AtomicLong();
    private final Pauses pauses = new Pauses(nowNs::get);

    @Test
    void aPauseShowsBeforeTheNextTickAndForHalfAMinute() {
        runFor(5);
        assertThat(pauses.hasJustWoken()).isFalse();

        nowNs.addAndGet(SECONDS.toNanos(3));
        assertThat(pauses.hasJustWoken()).isTrue();
        runFor(29);
        assertThat(pauses.hasJustWoken()).isTrue();
        runFor(2);
        assertThat(pauses.hasJustWoken()).isFalse();
    }

    private void runFor(int seconds) {
        for (int tick = 0; tick < 4 * seconds; tick++) {
            nowNs.addAndGet(MILLISECONDS.toNanos(250));
            pauses.tick();
        }
    }
}
