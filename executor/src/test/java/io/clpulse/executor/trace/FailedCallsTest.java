package io.clpulse.executor.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.avro.ApiError;
import org.junit.jupiter.api.Test;

class FailedCallsTest {
    private final CollectingSink sink = new CollectingSink();
    private final FailedCalls calls = new FailedCalls(sink);

    @Test
    void manySubtestsGiveFewEventsAndLoseNoCall() {
        for (int subtest = 0; subtest < 1000; subtest++) {
            fail("test", "case " + subtest, -5);
        }
        calls.endTest("test");

        assertThat(sink.all(ApiError.class))
                .hasSize(51)
                .last()
                .extracting("subtest", "count")
                .containsExactly(null, 950L);
        assertThat(calls.leftOut()).isZero();
    }

    @Test
    void aTestPastItsLimitIsCountedAndCostsTheNextNothing() {
        for (int code = 1; code <= 130; code++) {
            fail("noisy", null, -code);
        }
        fail("next", null, -5);
        calls.endAll();

        assertThat(sink.all(ApiError.class))
                .hasSize(101)
                .last()
                .extracting("test")
                .isEqualTo("next");
        assertThat(calls.leftOut()).isEqualTo(30);
    }

    private void fail(String test, String subtest, int code) {
        calls.add(new TraceRecord.Refused(0, code, "clFinish"), new LaunchOwner(test, subtest, 1, false));
    }
}
