package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.problem.InputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for every sample, however it is cut, delivered, saved or damaged. */
class ReaderPropertiesTest {
    static final List<String> HARNESS_LOGS =
            List.of("gtest.log", "gtest-repeat.log", "opencv.log", "cts.log", "piglit.log", "acl.log");
    static final List<String> LOGS = Stream.concat(
                    HARNESS_LOGS.stream(),
                    Stream.of(
                            "gtest-parallel.log",
                            "ctest.log",
                            "ctest-last.log",
                            "conformance.log",
                            "cts-page.txt",
                            "piglit-page.txt"))
            .toList();
    static final List<String> REPORTS = List.of(
            "gtest.xml",
            "gtest.json",
            "gtest-parallel.json",
            "junit.xml",
            "cts.json",
            "piglit.json",
            "piglit.xml",
            "acl.json");
    static final List<String> ALL =
            Stream.of(LOGS, REPORTS, List.of("deqp.csv")).flatMap(List::stream).toList();

    private static final Map<String, UnaryOperator<String>> DRESSES = Map.of(
            "colour", line -> "\033[1;32m" + line + "\033[m",
            "GitHub", line -> "2025-03-04T05:06:07.1234567Z " + line,
            "gh run view", line -> "build\tRun tests\t2025-03-04T05:06:07.1234567Z " + line,
            "GitLab", line -> "2025-03-04T05:06:07.123456Z 01O " + line,
            "Jenkins", line -> "05:06:07  " + line,
            "Docker", line -> "#9 12.34 " + line,
            "Compose", line -> "tests-1  | " + line,
            "collapsed", line -> line.strip().replaceAll(" +", " "),
            "borders", line -> "| " + line + " | |",
            "indented", line -> "    " + line);

    /** gtest-parallel shows that its last test failed only after the line that ends a good run, and CSV has no end. */
    static Stream<String> withAnEnd() {
        return ALL.stream().filter(name -> !name.equals("gtest-parallel.log") && !name.equals("deqp.csv"));
    }

    @ParameterizedTest
    @MethodSource("withAnEnd")
    void cutAtAnyByteIsNeverPassedAndInventsNoPass(String sample) {
        byte[] bytes = Read.sample(sample).getBytes(UTF_8);
        List<String> passes = passes(Read.of(bytes));

        for (int length = 0; length <= bytes.length; length++) {
            Optional<Read> cut = unlessRefused(Arrays.copyOf(bytes, length));
            if (cut.isPresent()) {
                assertThat(cut.get().outcome()).as("cut at %d", length).isNotEqualTo(Outcome.PASSED);
                assertThat(passes(cut.get()).size()).as("cut at %d", length).isLessThanOrEqualTo(passes.size());
            }
        }
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void anyChunkingGivesTheSameEvents(String sample) {
        byte[] bytes = Read.sample(sample).replace("\n", "\r\n").getBytes(UTF_8);
        Read whole = Read.of(bytes);

        for (int seed = 0; seed < 20; seed++) {
            assertSame(Read.of(new Trickle(bytes, new Random(seed)), null), whole);
        }
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void damageIsReadOrRefusedButNeverBreaksAReader(String sample) {
        Random random = new Random(sample.hashCode());
        int read = 0;
        for (int round = 0; round < 150; round++) {
            StringBuilder text = new StringBuilder(Read.sample(sample));
            for (int edit = 0; edit < 3; edit++) {
                int at = random.nextInt(text.length());
                int from = random.nextInt(text.length());
                switch (random.nextInt(4)) {
                    case 0 -> text.setCharAt(at, (char) random.nextInt(256));
                    case 1 -> text.delete(at, at + random.nextInt(30));
                    case 2 -> text.insert(at, "9".repeat(25));
                    default ->
                        text.insert(at, text.substring(from, Math.min(text.length(), from + random.nextInt(200))));
                }
            }
            read += unlessRefused(text.toString().getBytes(ISO_8859_1)).isPresent() ? 1 : 0;
        }
        assertThat(read).isGreaterThan(75);
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void lineEndingsAndByteOrderMarksChangeNothing(String sample) {
        String text = Read.sample(sample);
        Read clean = Read.of(text);

        assertSame(Read.of(text.replace("\n", "\r\n")), clean);
        assertSame(Read.of("\ufeff" + text), clean);
        assertSame(Read.of("\n" + text), clean);
        assertSame(Read.of(("\ufeff" + text).getBytes(UTF_16LE)), clean);
        assertSame(Read.of(text.getBytes(UTF_16)), clean);
    }

    @ParameterizedTest
    @FieldSource("LOGS")
    void prefixesColourAndBordersChangeNoVerdict(String sample) {
        Read clean = Read.ofSample(sample);

        DRESSES.forEach((name, dress) -> {
            Read dressed = Read.of(dressed(sample, dress));
            assertThat(dressed.verdicts()).as(name).isEqualTo(clean.verdicts());
            assertThat(dressed.launches()).as(name).isEqualTo(clean.launches());
            assertThat(dressed.ending()).as(name).isEqualTo(clean.ending());
            assertThat(dressed.info().getDevice())
                    .as(name)
                    .isEqualTo(clean.info().getDevice());
        });
    }

    @ParameterizedTest
    @FieldSource("LOGS")
    void noGeneratedPrefixChangesAnyEvent(String sample) {
        Read clean = Read.ofSample(sample);
        List<String> lines = Read.sample(sample).lines().toList();
        Random random = new Random(sample.hashCode());
        for (int round = 0; round < Integer.getInteger("prefixes", 300); round++) {
            GeneratedPrefix prefix = new GeneratedPrefix(random);
            String log = IntStream.range(0, lines.size())
                    .mapToObj(line -> prefix.before(line) + lines.get(line) + "\n")
                    .collect(Collectors.joining());
            Read prefixed = Read.of(log);

            assertThat(events(prefixed)).as(log).containsExactlyElementsOf(events(clean));
            assertThat(prefixed.ending()).as(log).isEqualTo(clean.ending());
            // A log with no date of its own takes its prefix's.
            prefixed.info().setStartedAt(clean.info().getStartedAt());
            assertThat(prefixed.info()).as(log).isEqualTo(clean.info());
        }
    }

    @ParameterizedTest
    @FieldSource("HARNESS_LOGS")
    void ctestPrefixChangesNothing(String sample) {
        assertSame(Read.of(dressed(sample, line -> "12: " + line)), Read.ofSample(sample));
    }

    @ParameterizedTest
    @FieldSource("HARNESS_LOGS")
    void programsInOneLogAreAllReadEvenAfterOneThatDied(String first) {
        String whole = Read.sample(first);
        String died = whole.substring(0, whole.indexOf('\n', whole.length() * 2 / 3) + 1);

        for (String second : HARNESS_LOGS) {
            if (!second.equals(first)) {
                for (String before : List.of(whole, died)) {
                    List<String> apart = new ArrayList<>(Read.of(before).verdicts());
                    apart.addAll(Read.ofSample(second).verdicts());
                    assertThat(Read.of(before + Read.sample(second)).verdicts())
                            .as(second)
                            .hasSameSizeAs(apart);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bzip2", "xz", "zstd"})
    void compressionChangesNothingAndACutOneIsNeverPassed(String compression) throws IOException {
        String passing = "PIGLIT: {\"result\": \"pass\" }\n";
        byte[] packed = compressed(compression, passing, passing);

        assertThat(Read.of(new Trickle(packed, new Random(1)), null).verdicts())
                .containsExactly("(unnamed): pass", "(unnamed) #2: pass");
        byte[] one = compressed(compression, passing);
        for (int length = 0; length < one.length; length++) {
            assertThat(unlessRefused(Arrays.copyOf(one, length)).map(Read::outcome))
                    .isNotEqualTo(Optional.of(Outcome.PASSED));
        }
    }

    /** Each part is a member of its own, as when files are joined. */
    private static byte[] compressed(String compression, String... parts) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        for (String part : parts) {
            try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(compression, packed)) {
                out.write(part.getBytes(UTF_8));
            }
        }
        return packed.toByteArray();
    }

    private static String dressed(String sample, UnaryOperator<String> dress) {
        return Read.sample(sample).lines().map(dress).collect(Collectors.joining("\n", "", "\n"));
    }

    private static List<String> passes(Read read) {
        return read.verdicts().stream()
                .filter(verdict -> verdict.endsWith(": pass"))
                .toList();
    }

    private static Optional<Read> unlessRefused(byte[] bytes) {
        try {
            return Optional.of(Read.of(bytes));
        } catch (InputException refusal) {
            assertThat(refusal).hasMessageContaining("input.log");
            return Optional.empty();
        }
    }

    /** Without the raw text, which is kept as it came. */
    private static List<Object> events(Read read) {
        return read.sink().all(Object.class).stream()
                .filter(event -> !(event instanceof LogChunk))
                .toList();
    }

    private static void assertSame(Read actual, Read expected) {
        assertThat(events(actual)).isEqualTo(events(expected));
        assertThat(actual.info()).isEqualTo(expected.info());
        assertThat(actual.ending()).isEqualTo(expected.ending());
    }
}
