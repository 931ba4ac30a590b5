package io.clpulse.processors.failures;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureSignatureTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "expected 1.5e-3, got -0x1.8p+3 | expected 20, got nan",
                "mismatch at 0x7ffe12ab [3, 4] | mismatch at 0x10 [12]",
                "cannot read /tmp/a1/k.cl: gone | cannot read /tmp/zz/other.cl: gone",
                "build 3fa9c21e failed | build 00b7d1f4 failed",
                "clFinish returned -5 | clFinish returned CL_OUT_OF_RESOURCES (-5)",
                "got -5 | got -54",
            })
    void whatVariesBetweenExecutionsIsMasked(String one, String other) {
        assertThat(FailureSignature.of(one, null)).isEqualTo(FailureSignature.of(other, null));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "enqueue failed: error -5 | enqueue failed: error -54",
                "killed by signal 11 | killed by signal 6",
                "cannot build | cannot link",
            })
    void whatTellsCausesApartIsKept(String one, String other) {
        assertThat(FailureSignature.of(one, null)).isNotEqualTo(FailureSignature.of(other, null));
    }

    @Test
    void aLocationKeepsItsLineAndLosesItsFolders() {
        assertThat(FailureSignature.of(null, "C:\\src\\dft.cpp:124"))
                .isEqualTo(FailureSignature.of(null, "/build/dft.cpp:124"))
                .isNotEqualTo(FailureSignature.of(null, "/build/dft.cpp:125"));
    }

    @Test
    void anyTextGivesAShortSignature() {
        Random random = new Random(1);
        List<String> pieces = List.of(
                "1",
                "1.",
                "-5",
                "0x",
                "error ",
                "CL_X",
                "(",
                ")",
                "$1",
                "\\",
                " ",
                ",",
                "e",
                "\uD83D\uDE00",
                "signal 9");
        for (int round = 0; round < 300; round++) {
            StringBuilder text = new StringBuilder();
            int kinds = random.nextInt(1, 6);
            int first = random.nextInt(pieces.size());
            random.ints(3000, 0, kinds).forEach(piece -> text.append(pieces.get((first + piece) % pieces.size())));

            assertThat(FailureSignature.of(text.toString(), null)
                            .message()
                            .codePoints()
                            .count())
                    .isLessThanOrEqualTo(300);
        }
    }
}
