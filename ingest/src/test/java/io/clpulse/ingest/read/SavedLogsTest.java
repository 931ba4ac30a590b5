package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Verdict;
import java.util.List;
import java.util.Random;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;

/** Logs as boards and labs save them, and parts of them that are no text. */
class SavedLogsTest {
    private static final String PASSING = """
            [==========] Running 1 test from 1 test suite.
            [ RUN      ] Scan.Small
            [       OK ] Scan.Small (1 ms)
            [==========] 1 test from 1 test suite ran. (1 ms total)
            [  PASSED  ] 1 test.
            """;
    private static final String CTS = """
            Initializing random seed to 0.
            fill...
            ERROR: "fill" wrote 3
            fill FAILED
            FAILED test.
            """;

    @Test
    void eachProgramMayHaveAPrefixOfItsOwnOrNone() {
        Read read = Read.of(behind("first| ", PASSING) + behind("<second> ", CTS) + PASSING.replace("Small", "Large"));

        assertThat(read.verdicts()).containsExactly("Scan.Small: pass", "fill: fail", "Scan.Large: pass");
    }

    @Test
    void aHarnessMayHaveAPrefixOfItsOwnUnderCtest() {
        String entry =
                "    Start 1: fill\n" + behind("1: [board] ", CTS) + "1/1 Test #1: fill ....***Failed    0.10 sec\n";

        assertThat(Read.of(behind("[ 17s] ", "Test project /b\n" + entry))
                        .verdict("fill")
                        .getMessage())
                .isEqualTo(Read.of(CTS).verdict("fill").getMessage());
    }

    @Test
    void anotherTagsLinesInASystemsLogLoseTheirPrefixToo() {
        String log = behind("05-02 09:00:00.001  77  77 I cts     : ", CTS)
                .replace("I cts     : fill FAILED", "E libc.io : fill FAILED");

        assertThat(Read.of(log).verdicts()).containsExactly("fill: fail");
    }

    @Test
    void aLineThatOnlyMentionsAHarnessTeachesNoPrefix() {
        Read read = Read.of(PASSING + "+ grep 'Compute Device Name = ' old.log\nnothing found\n");

        assertThat(read.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aLavaJobGivesWhatItsDevicePrintedAndItsDate() {
        Read read = Read.of(entry("debug", "\"fill passed\"")
                + lava(CTS)
                + entry("results", "{\"case\": \"job\", \"definition\": \"lava\", \"result\": \"pass\"}"));

        assertThat(read.sink().all(Verdict.class)).isEqualTo(Read.of(CTS).sink().all(Verdict.class));
        assertThat(read.info().getStartedAt()).isEqualTo("2025-05-02T09:00:00Z");
        assertThat(Read.of(lava(PASSING)).outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aLavaJobThatFailedOrIsCutCannotPass() {
        String failed = entry(
                "results",
                "{\"case\": \"job\", \"definition\": \"lava\", \"error_msg\": \"timed out\", \"result\": \"fail\"}");

        assertThat(Read.of(lava(PASSING) + failed).notices())
                .containsExactly("incomplete: the LAVA job failed: timed out");
        assertThat(Read.of(lava(PASSING) + failed.substring(0, 70)).notices())
                .singleElement()
                .asString()
                .contains("incomplete: ", "line 6 is a LAVA entry");
    }

    @Test
    void strayNulBytesAndLineNoiseChangeNothing() {
        for (String sample : ReaderPropertiesTest.LOGS) {
            Random random = new Random(1);
            StringBuilder log = new StringBuilder(Read.sample(sample));
            for (int stray = 0; stray < 20; stray++) {
                log.insert(random.nextInt(log.length()), "\0".repeat(random.nextInt(1, 4)));
            }
            Read read = Read.of("\0\0\2\ufffd\1boot\r\n" + log);

            assertThat(read.sink().all(Verdict.class))
                    .as(sample)
                    .isEqualTo(Read.ofSample(sample).sink().all(Verdict.class));
            assertThat(read.notices())
                    .as(sample)
                    .isEqualTo(Read.ofSample(sample).notices());
        }
    }

    @Test
    void aPartInAnotherEncodingKeepsTheRunFromPassingAndSaysWhy() {
        byte[] plain = PASSING.getBytes(UTF_8);
        for (var encoding : List.of(UTF_16LE, UTF_16BE)) {
            assertUnreadable(plain, PASSING.getBytes(encoding), "UTF-16");
            assertUnreadable(plain, ("\ufeff" + "Killed\r\n").getBytes(encoding), "UTF-16");
            assertUnreadable(PASSING.getBytes(encoding), plain, "UTF-16");
            assertUnreadable(("\ufeff" + PASSING).getBytes(encoding), plain, "not UTF-16");
        }
    }

    @Test
    void binaryDataOrAHoleBetweenProgramsKeepsTheRunFromPassing() {
        byte[] plain = PASSING.repeat(6).getBytes(UTF_8);
        Random random = new Random(1);
        for (int round = 0; round < 50; round++) {
            byte[] packed = new byte[300];
            random.nextBytes(packed);
            assertUnreadable(plain, packed, "binary data");
        }
        assertUnreadable(plain, new byte[4096], "block of NUL bytes");
        assertUnreadable(new byte[1 << 17], plain, "block of NUL bytes");
    }

    @Test
    void otherLanguagesAndWhatATestPrintsAreNoUnreadablePart() {
        String printed = "[ RUN      ] Scan.Small\n" + "w\0i\0d\0e\0 \0t\0e\0x\0t\0\n" + "\1\2".repeat(10) + "\n";
        String chinese = "全部测试已经通过并且结果已经保存到了服务器上面请查看报告以了解更多的信息\n";

        assertThat(Read.of(PASSING.replace("[ RUN      ] Scan.Small\n", printed))
                        .outcome())
                .isEqualTo(Outcome.PASSED);
        assertThat(Read.of(PASSING + chinese).outcome()).isEqualTo(Outcome.PASSED);
        assertThat(Read.of((PASSING + "\u00e4\u00f6\u00fc".repeat(40) + "\n").getBytes(ISO_8859_1))
                        .outcome())
                .isEqualTo(Outcome.PASSED);
    }

    @Test
    void textAfterAReportKeepsItsRunFromPassing() {
        for (String sample : ReaderPropertiesTest.REPORTS) {
            for (byte[] tail : List.of(
                    PASSING.getBytes(UTF_8),
                    PASSING.getBytes(UTF_16LE),
                    Read.sample(sample).getBytes(UTF_16LE))) {
                Read read = Read.of(ArrayUtils.addAll(Read.sample(sample).getBytes(UTF_8), tail));

                assertThat(read.ending() == Ending.TRUNCATED
                                || read.verdicts().size()
                                        == 2 * Read.ofSample(sample).verdicts().size())
                        .as(sample)
                        .isTrue();
            }
        }
    }

    private static void assertUnreadable(byte[] head, byte[] tail, String cause) {
        Read read = Read.of(ArrayUtils.addAll(head, tail));

        assertThat(read.outcome()).isNotEqualTo(Outcome.PASSED);
        assertThat(read.notices()).anyMatch(notice -> notice.startsWith("incomplete: ") && notice.contains(cause));
    }

    private static String behind(String prefix, String log) {
        return log.lines().map(line -> prefix + line + "\n").collect(joining());
    }

    private static String lava(String log) {
        return log.lines()
                .map(line -> entry("target", "\"\\e[0m" + line.replace("\"", "\\\"") + "\\0\""))
                .collect(joining());
    }

    private static String entry(String level, String message) {
        return "- {\"dt\": \"2025-05-02T09:00:00.000000\", \"lvl\": \"%s\", \"msg\": %s}\n".formatted(level, message);
    }
}
