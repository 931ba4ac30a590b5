package io.clpulse.executor.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksTest {
    @ParameterizedTest
    @CsvSource({
        "2, 1, 3, 4, SUBMIT is before QUEUED",
        "1, 3, 2, 4, START is before SUBMIT",
        "1, 2, 4, 3, END is before START",
        "1, 2, 3, 30000000004, END is over 30 s after START",
        "0, 0, 0, 0, the driver gave no stamps"
    })
    void unsoundStampsFail(long queued, long submit, long start, long end, String problem) {
        TestOutcome result = StampCheck.judge(new CommandStamps(queued, submit, start, end, 1));

        assertThat(result.kind()).isEqualTo(TestOutcome.Kind.FAIL);
        assertThat(result.message()).startsWith(problem).endsWith("END=" + end);
    }

    @Test
    void stampsMayTie() {
        assertThat(StampCheck.judge(new CommandStamps(5, 5, 5, 5, 1))).isEqualTo(TestOutcome.PASS);
    }

    @Test
    void poisonIsWrongInEveryByte() {
        ByteBuffer data = HostMemory.random(1000, new Random(1));

        assertThatThrownBy(() -> TestData.requireEqual(data, TestData.poisonFor(data)))
                .hasMessageContaining("1000 of 1000 wrong");
    }

    @Test
    void oneWrongIntegerInALargeBufferIsFound() {
        ByteBuffer memory = HostMemory.of(BenchSuite.MEBIBYTE);
        Sequence.fill(memory, 1);
        Sequence.require(memory, 1);
        memory.putInt(BenchSuite.MEBIBYTE - Integer.BYTES, 0);

        assertThatThrownBy(() -> Sequence.require(memory, 1))
                .hasMessage("int[262143]: expected 262142, got 0; 1 of 262144 wrong, worst error 262142");
    }

    @Test
    void noRateComesFromStampsThatGiveNoTime() {
        assertThat(BenchSuite.rate(1000, new CommandStamps(1, 2, 10, 20, 1))).isEqualTo(100);
        assertThatThrownBy(() -> BenchSuite.rate(1000, new CommandStamps(0, 0, 0, 20, 1)))
                .hasMessageContaining("no time");
    }
}
