package io.clpulse.ingest.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.Status;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ReceiptTest {
    @Test
    void theAnswerOfAnOldServerIsToldFromOneWithoutFailures() throws IOException {
        assertThat(Receipt.parse("{\"regressions\": 0, \"findings\": []}").predatesMarks())
                .isTrue();
        assertThat(Receipt.parse("{\"regressions\": 0, \"findings\": [], \"marks\": []}")
                        .predatesMarks())
                .isFalse();
    }

    @Test
    void aMarkOfALaterReleaseExcusesNothing() throws IOException {
        Receipt receipt = Receipt.parse("""
                {"regressions": 1, "findings": [], "later": 1,
                 "marks": [{"test": "a", "status": "crash", "mark": "later", "reason": "later", "explanation": "why"}]}""");

        assertThat(receipt.marks())
                .containsExactly(
                        new Receipt.MarkedFailure("a", null, Status.CRASH, Mark.NEW, Reason.UNEXPLAINED, "why", null));
    }
}
