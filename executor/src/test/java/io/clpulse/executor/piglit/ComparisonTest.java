package io.clpulse.executor.piglit;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.executor.framework.TestOutcome.Kind;
import io.clpulse.schemas.Names;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ComparisonTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int[1] 10 tolerance 2                       | int[1] 12                       | PASS
            int[1] 10 tolerance 2                       | int[1] 7                        | FAIL
            long[1] -9223372036854775808 tolerance 1    | long[1] 9223372036854775807     | FAIL
            ulong[1] 0 tolerance 1                      | ulong[1] 0xffffffffffffffff     | FAIL
            char[1] -128 tolerance 1                    | char[1] 127                     | FAIL
            int3[2] repeat 1 2                          | int[8] 1 2 1 99 2 1 2 99        | PASS
            float[1] 0                                  | float[1] -0.0                   | PASS
            float[1] nan                                | float[1] -nan                   | PASS
            float[1] 1 tolerance 1 ulp                  | float[1] 0x1.000002p0           | PASS
            float[1] 1 tolerance 1 ulp                  | float[1] 0x1.000004p0           | FAIL
            float[1] 1 tolerance 0.25                   | float[1] 1.25                   | PASS
            float[1] 1 tolerance 0.25                   | float[1] 1.5                    | LENIENT_PASS
            float[1] 1 tolerance 0.25                   | float[1] nan                    | LENIENT_PASS
            float[1] nan                                | float[1] 3                      | LENIENT_PASS
            float[1] inf                                | float[1] -inf                   | LENIENT_PASS
            float[1] 0x1.fffffep127                     | float[1] 3                      | LENIENT_PASS
            float[1] inf                                | float[1] nan                    | FAIL
            float[1] 3 tolerance 100 ulp                | float[1] inf                    | FAIL
            double[1] 1 tolerance 1 ulp                 | double[1] 0x1.0000000000001p0   | PASS
            double[1] 1 tolerance 1 ulp                 | double[1] 0x1.0000000000002p0   | FAIL
            double[1] 1 tolerance 0.25                  | double[1] 1.125                 | FAIL
            double[1] -inf                              | double[1] 3                     | LENIENT_PASS
            half[1] 1 tolerance 1 ulp                   | ushort[1] 0x3c01                | PASS
            half[1] 1 tolerance 1 ulp                   | ushort[1] 0x3c02                | FAIL
            half[1] inf                                 | ushort[1] 0x7c00                | PASS
            half[1] inf                                 | ushort[1] 0x3c00                | LENIENT_PASS
            """)
    void piglitsVerdictStandsAndStrictFailsOnlyItsLeniency(String expected, String actual, Kind kind) {
        assertThat(compare(expected, actual, false).kind()).isEqualTo(kind);
        assertThat(compare(expected, actual, true).kind()).isEqualTo(kind == Kind.LENIENT_PASS ? Kind.FAIL : kind);
    }

    @Test
    void mismatchNamesTheFirstTheCountAndTheWorst() {
        assertThat(compare("short2[2] 1 2 3 4", "short[4] 1 5 3 -6", false).message())
                .isEqualTo("argument 3, short[1]: expected 2, got 5; 2 of 4 wrong, worst error 10 at [3], tolerance 0");
    }

    @ParameterizedTest
    @EnumSource(Scalar.class)
    void anyFlippedBitIsCaught(Scalar scalar) {
        Random random = new Random(scalar.name().hashCode());
        for (int round = 0; round < 300; round++) {
            int width = List.of(2, 3, 4, 8, 16).get(random.nextInt(5));
            Output output = output(Names.of(scalar) + width + "[3] repeat " + random.nextInt(1, 100) + " 7");
            ByteBuffer memory = output.expected().toMemory(random);
            assertThat(Comparison.of(output, memory, true, false)).isEqualTo(TestOutcome.PASS);

            int slot = random.nextInt(3) * (width == 3 ? 4 : width) + random.nextInt(width);
            scalar.put(memory, slot, scalar.get(memory, slot) ^ (1L << random.nextInt(scalar.bytes() * 8)));
            assertThat(Comparison.of(output, memory, true, false).message()).contains("; 1 of " + 3 * width + " wrong");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "int[1] 0", "uchar[1] 0xa5", "char[1] -100 tolerance 100", "ulong[1] 0xa5a5a5a5a5a5a5a5", "float[1] nan",
        "float[1] inf", "float[1] 1 tolerance 0.5", "float[1] 1 tolerance 16777216 ulp", "double[1] nan", "half[1] nan",
        "half[1] 2"
    })
    void unwrittenResultNeverPasses(String expected) {
        Output output = output(expected);
        TestOutcome result = Comparison.of(output, Comparison.poison(output), true, false);

        assertThat(result.kind()).isEqualTo(Kind.FAIL);
        assertThat(result.message()).endsWith("1 never written");
    }

    private static TestOutcome compare(String expected, String actual, boolean strict) {
        return Comparison.of(output(expected), output(actual).expected().toMemory(new Random(0)), true, strict);
    }

    private static Output output(String buffer) {
        Arguments arguments = new Arguments();
        arguments.addOutput("3 buffer " + buffer, 1);
        return arguments.outputs().get(0);
    }
}
