package io.clpulse.executor.piglit;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.clpulse.executor.framework.Resources;
import io.clpulse.executor.opencl.WorkRange;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            colour: red                                   | a key of [test], found 'colour'
            just words                                    | 'key: value'
            name: a/b                                     | a name without / or %
            global_size: 4                                | three numbers
            dimensions: 4                                 | from 1 to 3
            expect_test_fail: yes                         | true, false, 1 or 0
            arg_in: 0 buffer int[2] 1                     | expected 2 values, found 1
            arg_in: 0 buffer int5[1] 1                    | a type such as
            arg_in: 0 buffer uint[1] -1                   | an unsigned integer
            arg_in: 0 buffer int[1] 09                    | an integer
            arg_in: 0 buffer float[1] 1.0f                | a floating-point number
            arg_in: 0 buffer int[1] 1 tolerance 1         | the end of the line
            arg_in: 0 buffer long16[2000000000] repeat 1  | limit of 1 GiB
            arg_out: 0 int 1                              | a buffer or an image
            arg_out: 0 buffer int[1] NULL                 | a buffer or an image
            arg_out: 0 buffer int[1] random               | cannot be random
            arg_out: 0 buffer int[1] 1 tolerance 1 ulp    | the end of the line
            arg_out: 0 buffer float[1] 1 tolerance -1     | tolerance of 0 or more
            arg_out: 9 buffer char[1] 1                   | 4 bytes in arg_in but 1 in arg_out
            arg_in: 9 int 1                               | two arg_in lines
            arg_in: 0 image int 1 image_type 3d           | one of [2d]
            [config]                                      | only one [config]
            [tests]                                       | found 'tests'
            '# clpulse: nighty'                           | found 'nighty'
            """)
    void malformedLineIsNamedWithItsNumber(String line, String problem) {
        MalformedException failure = catchThrowableOfType(
                MalformedException.class, () -> source("[config]\n[test]\narg_in: 9 buffer int[1] \\\n 1\n" + line));

        assertThat(failure).hasMessageContaining(problem);
        assertThat(failure.lineOr(0)).isEqualTo(7);
    }

    @Test
    void configurationThatIsNeverClosedCannotPassAsABuildTest() {
        assertThatThrownBy(() -> Parser.parse(new TestText("/*!\n[config]\n[test]\n*/", true)))
                .hasMessageContaining("between /*! and !*/");
    }

    @Test
    void utf16CannotPassAsAnEmptyProgram() {
        assertThatThrownBy(() -> TestText.decode("kernel void k() {}".getBytes(UTF_16)))
                .hasMessageContaining("save it as UTF-8");
    }

    @Test
    void byteOrderMarkAndCarriageReturnsChangeNothing() {
        String clean = "[config]\n[test]\nname: a\narg_out: 0 buffer int[2] 1 \\\n 2\n[program source]\nint a;\n";
        ProgramFile saved = Parser.parse(
                new TestText(TestText.decode(("\uFEFF" + clean.replace("\n", "\r\n")).getBytes(UTF_8)), false));

        assertThat(saved.cases())
                .isEqualTo(Parser.parse(new TestText(clean, false)).cases());
        assertThat(saved.program().text()).isEqualTo("int a;");
    }

    @Test
    void programTestNamesExactlyOneProgram() {
        assertThatThrownBy(() -> Parser.parse(new TestText("[config]", false))).hasMessageEndingWith("found 0");
        assertThatThrownBy(() -> source("[config]\nprogram_source_file: a.cl")).hasMessageEndingWith("found 2");
    }

    @Test
    void testsInheritTheLaunchButNotTheName() {
        List<KernelCase> cases = source("""
                [config]
                name: file
                dimensions: 2
                global_size: 8 4 0
                [test]
                [test]
                name: own # a comment
                local_size: NULL
                global_offset: 1 2 3
                """).cases();

        assertThat(cases).extracting(KernelCase::name).containsExactly("(null)", "own");
        assertThat(cases)
                .extracting(test -> test.keys().range())
                .containsExactly(
                        new WorkRange(List.of(8L, 4L), List.of(1L, 1L), null),
                        new WorkRange(List.of(8L, 4L), null, List.of(1L, 2L)));
    }

    @Test
    void valuesStaySetOnTheKernelThatTestsShare() {
        List<KernelCase> cases = source("""
                [config]
                kernel_name: shared
                [test]
                arg_in: 0 int 7
                arg_in: 1 buffer int[1] 1
                [test]
                [test]
                kernel_name: other
                """).cases();

        assertThat(cases.get(1).inputs()).containsOnlyKeys(0);
        assertThat(cases.get(2).inputs()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "INT, 010, 8",
        "INT, -0x10, fffffff0",
        "CHAR, 300, 2c",
        "ULONG, 18446744073709551615, ffffffffffffffff",
        "LONG, -9223372036854775808, 8000000000000000",
        "FLOAT, 0x10, 41800000",
        "FLOAT, .5, 3f000000",
        "FLOAT, 1E3, 447a0000",
        "FLOAT, -NaN, ffc00000",
        "DOUBLE, -Infinity, fff0000000000000",
        "HALF, 1.0009, 3c00",
        "HALF, inf, fc00",
        "HALF, nan, fe00",
        "HALF, 0x1p-24, dc00"
    })
    void literalsGiveTheBitsThatPiglitWould(Scalar scalar, String word, String bits) {
        assertThat(Long.toHexString(scalar.bitsOf(scalar.literal(word)))).isEqualTo(bits);
    }

    @Test
    void damagedFileParsesOrIsMalformedAtOneOfItsLines() {
        String whole = Resources.text("smoke/function-calls.cl");
        String alphabet = "[]\\#:-.0x9e \n/*!";
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 1000; round++) {
            StringBuilder text = new StringBuilder(whole);
            int at = random.nextInt(whole.indexOf("!*/"));
            text.replace(
                    at, at + random.nextInt(4), String.valueOf(alphabet.charAt(random.nextInt(alphabet.length()))));
            try {
                assertThat(Parser.parse(new TestText(text.toString(), true)).cases())
                        .isNotEmpty();
            } catch (MalformedException e) {
                assertThat((long) e.lineOr(0))
                        .isBetween(1L, text.toString().lines().count());
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 999);
    }

    private static ProgramFile source(String configuration) {
        return Parser.parse(new TestText("// licence\n/*!\n" + configuration + "\n!*/", true));
    }
}
