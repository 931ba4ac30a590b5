package io.clpulse.ingest.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "gtest.log",
                "gtest-repeat.log",
                "cts.log",
                "acl.log",
                "piglit.log",
                "piglit.json",
                "deqp.csv",
                "junit.xml",
                "gtest-parallel.log"
            })
    void oneProgramIsNotNamed(String sample) {
        assertThat(programs(Read.ofSample(sample))).containsExactly("null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gtest.log", "gtest-repeat.log", "cts.log", "acl.log"})
    void consecutiveProgramsAreToldApart(String sample) {
        String log = Read.sample(sample);
        Read read = Read.of(log + log + gtest("T.a"));

        assertThat(programs(read)).containsExactly("null", "program 2", "program 3");
        assertThat(read.sink().all(Verdict.class))
                .filteredOn(verdict -> verdict.getProgram() == null)
                .hasSameSizeAs(Read.of(log).verdicts());
    }

    @Test
    void aTestThatCrashedStaysWithItsProgram() {
        Read read = Read.of("[==========] Running 1 test from 1 test suite.\n[ RUN      ] T.dies\n" + gtest("T.a"));

        assertThat(read.verdict("T.dies").getProgram()).isNull();
        assertThat(read.verdict("T.a").getProgram()).isEqualTo("program 2");
    }

    @Test
    void eachRowOfAConformanceListIsAProgram() {
        List<Verdict> verdicts = Read.ofSample("conformance.log").sink().all(Verdict.class);

        assertThat(verdicts)
                .isNotEmpty()
                .allMatch(verdict -> verdict.getTest().split("/", -1)[0].equals(verdict.getProgram()));
    }

    @Test
    void interleavedCtestEntriesKeepTheirProgramsAndAnUnreadOneIsItsOwn() {
        assertThat(Read.ofSample("ctest.log").sink().all(Verdict.class))
                .extracting(Verdict::getProgram)
                .containsExactly("/build/buffers", "/build/events", "script", "/build/events");
    }

    @Test
    void ctestEntriesThatOnlyFilterOneBinaryAreOneProgram() {
        Read read = Read.of(entry(1, "\"--gtest_filter=T.a\"", "T.a") + entry(2, "\"--gtest_filter=T.b\"", "T.b"));

        assertThat(programs(read)).containsExactly("/b/tests");
        assertThat(read.info().getArguments()).isNull();
    }

    @Test
    void oneBinaryUnderOtherArgumentsHasOtherTestsAndTheirOrderIsRecorded() {
        Read plainFirst = Read.of(entry(1, "", "T.a") + entry(2, "\"use_pitches\"", "T.a"));
        Read plainLast = Read.of(entry(2, "\"use_pitches\"", "T.a") + entry(1, "", "T.a"));

        assertThat(plainFirst.verdicts()).containsExactly("T.a: pass", "T.a [use_pitches]: pass");
        assertThat(plainLast.verdicts()).containsExactly("T.a: pass", "T.a [no arguments]: pass");
        assertThat(plainFirst.info().getArguments()).isEmpty();
        assertThat(plainLast.info().getArguments()).isEqualTo("use_pitches");
    }

    @Test
    void aShellsEchoShowsTheArgumentsOfTheNextProgram() {
        Read read = Read.of(
                "+ ./t\n" + gtest("T.a") + "+ ./t small_images\n" + gtest("T.a") + "$ ./t --seed 2\n" + gtest("T.a"));

        assertThat(read.verdicts()).containsExactly("T.a: pass", "T.a [small_images]: pass", "T.a #2: pass");
    }

    @Test
    void ctestNumbersBeyondTheTotalShowASelection() {
        assertThat(Read.of("1/1 Test #7: blur ....   Passed    0.01 sec\n")
                        .info()
                        .getSelection())
                .isEqualTo("CTest entries 7");
        assertThat(Read.ofSample("ctest.log").info().getSelection()).isNull();
    }

    @Test
    void aCtsReportTellsTestNamesFromArguments() {
        Read read = Read.of("""
                {"cmd": "./test_images", "args": "read use_pitches gpu", "results": {"read": "pass"}}
                """);

        assertThat(read.info().getSelection()).isEqualTo("read");
        assertThat(read.info().getArguments()).isEqualTo("use_pitches");
        assertThat(Read.ofSample("cts.log").info().getArguments()).isNull();
    }

    private static List<String> programs(Read read) {
        return read.sink().all(Verdict.class).stream()
                .map(verdict -> String.valueOf(verdict.getProgram()))
                .distinct()
                .toList();
    }

    private static String entry(int number, String arguments, String test) {
        String output = ("Test command: /b/tests " + arguments + "\n" + gtest(test)).replaceAll("(?m)^", number + ": ");
        return "    Start %1$d: e%1$d\n%2$s%1$d/2 Test #%1$d: e%1$d ....   Passed    0.01 sec\n"
                .formatted(number, output);
    }

    private static String gtest(String test) {
        return """
                [==========] Running 1 test from 1 test suite.
                [ RUN      ] NAME
                [       OK ] NAME (1 ms)
                [==========] 1 test from 1 test suite ran. (1 ms total)
                [  PASSED  ] 1 test.
                """.replace("NAME", test);
    }
}
