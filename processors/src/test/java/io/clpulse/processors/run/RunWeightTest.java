package io.clpulse.processors.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.Status;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RunWeightTest {
    @Test
    void repeatsWeighNothingAndFailuresSubtestsAndLongNamesMore() {
        RunWeight weight = new RunWeight(Long.MAX_VALUE);
        long pass = weight.add(Payloads.verdict("Aa", null, 1, Status.PASS));

        assertThat(weight.add(Payloads.verdict("Aa", null, 2, Status.PASS))).isZero();
        assertThat(weight.add(Payloads.verdict("BB", null, 1, Status.PASS))).isEqualTo(pass);
        assertThat(weight.add(Payloads.verdict("Aa", null, 3, Status.FAIL))).isGreaterThan(pass);
        assertThat(weight.add(Payloads.verdict("Aa", "part", 1, Status.PASS))).isGreaterThan(pass);
        assertThat(weight.add(Payloads.verdict("A".repeat(4000), null, 1, Status.PASS)))
                .isGreaterThan(pass + 4000);
    }

    @Test
    void aRunPastTheLimitKeepsNoMoreTestsAndCannotPass() {
        RunAggregate run = RunAggregate.within(10_000);
        for (int seq = 0; seq < 1000; seq++) {
            run.add(new Event("r", (long) seq, Instant.EPOCH, Payloads.verdict("t" + seq, null, 1, Status.PASS)));
        }
        assertThat(run.lastSeq()).isEqualTo(999);
        run.add(new Event("r", 1000L, Instant.EPOCH, new RunFinished(Ending.COMPLETED)));

        assertThat(run.tests()).hasSizeBetween(10, 30);
        assertThat(run.summary().getOutcome()).isEqualTo(Outcome.INCOMPLETE);
        assertThat(run.summary().getNotices())
                .singleElement()
                .satisfies(notice -> assertThat(notice.getMessage()).contains("-Xmx"));
    }
}
