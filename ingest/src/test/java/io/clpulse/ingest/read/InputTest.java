package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.github.luben.zstd.ZstdOutputStream;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.InputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.input.BrokenInputStream;
import org.apache.commons.io.input.InfiniteCircularInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputTest {
    private static final String STARTED = "[==========] Running 2 tests from 1 test suite.\n"
            + "[ RUN      ] A.One\n[       OK ] A.One (1 ms)\n[ RUN      ] A.Two\n";

    @ParameterizedTest
    @CsvSource({
        "gtest.log, gtest",
        "gtest.json, gtest-json",
        "gtest.xml, junit",
        "gtest-parallel.log, gtest-parallel",
        "gtest-parallel.json, gtest-parallel-json",
        "cts.log, cts",
        "cts.json, cts-json",
        "conformance.log, cts-conformance",
        "piglit.log, piglit",
        "piglit.json, piglit-json",
        "piglit-page.txt, piglit-page",
        "deqp.csv, deqp-csv",
        "acl.log, acl",
        "acl.json, acl-json",
        "ctest.log, ctest"
    })
    void formatIsToldFromTheContentAndNamingItGivesTheSame(String sample, String label) {
        Read detected = Read.ofSample(sample);

        assertThat(detected.format().label()).isEqualTo(label);
        assertThat(Read.of(stream(Read.sample(sample)), Format.parse(label)).verdicts())
                .isEqualTo(detected.verdicts());
    }

    @Test
    void namedFormatOverridesDetection() {
        String both = Read.sample("gtest.log") + Read.sample("piglit.log");

        assertThat(Read.of(stream(both), Format.PIGLIT).verdicts())
                .isEqualTo(Read.ofSample("piglit.log").verdicts());
        assertThatThrownBy(() -> Read.of(stream(both), Format.ACL))
                .hasMessage("cannot read input.log: no results in that format were found (tried acl)");
        assertThatThrownBy(() -> Read.of(stream(both), Format.JUNIT))
                .hasMessage("cannot read input.log: it is in another format (tried junit)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''| it is empty",
                "'ELF [ RUN      ] A.b'| it is binary",
                "dear reader| its format is none that clpulse knows",
                "{\"name\": \"a package\"}| its format is none that clpulse knows",
                "<html><body/></html>| its format is none that clpulse knows"
            })
    void otherInputIsRefusedByNameWithTheFormatsTried(String content, String reason) {
        assertThatThrownBy(() -> Input.open(stream(content.replace("ELF", "\177ELF\0")), "odd.txt", null))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("cannot read odd.txt: " + reason)
                .hasMessageContaining("tried gtest, gtest-json,");
    }

    @Test
    void missingFileIsRefusedByName(@TempDir Path folder) {
        assertThatThrownBy(() -> Input.open(folder.resolve("gone.log"), null))
                .hasMessageEndingWith("gone.log: no such file or folder");
    }

    @Test
    void bytesThatAreNotUtf8AreReplaced() {
        assertThat(Read.of(STARTED.replace("One", "Gr\u00f6sse").getBytes(ISO_8859_1))
                        .verdicts())
                .startsWith("A.Gr\ufffdsse: pass");
    }

    @Test
    void timestampOfTheCiSystemDatesTheRun() {
        assertThat(Read.of("2025-03-04T05:06:07Z " + STARTED).info().getStartedAt())
                .isEqualTo("2025-03-04T05:06:07Z");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                STARTED,
                "<testsuite name='A'><testcase name='One'/><testcase ",
                "{\"testsuites\": [{\"name\": \"A\", \"testsuite\": [{\"name\": \"One\", \"status\": \"RUN\"}, "
            })
    void verdictsComeWhileTheStreamIsStillOpen(String beginning) throws IOException {
        CollectingSink sink = new CollectingSink();
        PipedOutputStream upload = new PipedOutputStream();
        PipedInputStream body = new PipedInputStream(upload);
        upload.write(beginning.getBytes(UTF_8));
        CompletableFuture<Ending> reading = CompletableFuture.supplyAsync(() -> {
            try (Input input = Input.open(body, "upload", null)) {
                return input.readInto(sink);
            }
        });

        try (upload) {
            await().until(() -> sink.all(Verdict.class).size() == 1);
            assertThat(reading).isNotDone();
        }
        assertThat(reading.join()).isEqualTo(Ending.TRUNCATED);
    }

    @Test
    void streamThatBreaksKeepsWhatItGave() {
        Read read = Read.of(
                new SequenceInputStream(stream(STARTED), new BrokenInputStream(() -> new IOException("reset"))), null);

        assertThat(read.verdicts()).containsExactly("A.One: pass", "A.Two: incomplete");
        assertThat(read.notices()).containsExactly("incomplete: the input ends early: reset");
    }

    @Test
    void endlessLineIsRefusedAndWhatCameBeforeStands() {
        CollectingSink sink = new CollectingSink();

        try (Input input = Input.open(endless(STARTED, "x"), "long.log", null)) {
            assertThatThrownBy(() -> input.readInto(sink))
                    .hasMessage("cannot read long.log: a line is longer than the limit of 8 MiB");
        }
        assertThat(sink.all(Verdict.class)).extracting(Verdict::getTest).containsExactly("A.One");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<testsuite><testcase>| <a>| nested deeper than the limit of 100",
                "<testsuite><testcase><failure>| xxxxxxxx| one entry is larger than the limit of 32 MiB",
                "{\"testsuites\": | [| nesting depth",
                "{\"results_version\": 10, \"tests\": {\"a\": {\"out\": \"| xxxxxxxx| one entry is larger than the limit of 32 MiB"
            })
    void endlessDocumentIsRefusedAtItsLimit(String start, String repeated, String reason) {
        assertThatThrownBy(() -> Read.of(endless(start, repeated), null))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void endlessTextWithoutResultsIsRefused() {
        assertThatThrownBy(() -> Read.of(endless("", "x".repeat(999) + "\n"), null))
                .hasMessageContaining("its first 64 MiB are in no format that clpulse knows");
    }

    @Test
    void smallFileThatUnpacksToFarMoreIsRefused() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        byte[] line = ("x".repeat(Limits.MIB) + "\n").getBytes(UTF_8);
        try (OutputStream out = new ZstdOutputStream(packed)) {
            out.write(STARTED.getBytes(UTF_8));
            for (int count = 0; count < 200; count++) {
                out.write(line);
            }
        }

        assertThatThrownBy(() -> Read.of(packed.toByteArray())).hasMessageContaining("1000 times its size");
    }

    @Test
    void fingerprintFollowsThePathTheBytesAndTheLabels(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("a.log"), STARTED);
        RunInfo labelled = new RunInfo();
        labelled.setRevision("r2");
        Optional<String> first = fingerprint(file, new RunInfo());

        assertThat(fingerprint(folder.resolve("./a.log"), new RunInfo()))
                .isPresent()
                .isEqualTo(first);
        assertThat(List.of(
                        first,
                        fingerprint(file, labelled),
                        fingerprint(Files.copy(file, folder.resolve("b.log")), new RunInfo()),
                        fingerprint(Files.writeString(file, STARTED.replace('A', 'B')), new RunInfo())))
                .doesNotHaveDuplicates();
    }

    @Test
    void fingerprintFollowsWhatTheExpectationFilesListAndAsWhat(@TempDir Path folder) throws IOException {
        List<Path> none = List.of();
        List<Path> list = List.of(Files.writeString(folder.resolve("list.txt"), "a,Fail\n"));
        List<Path> copy = List.of(Files.writeString(folder.resolve("copy.txt"), "# A comment\na,Fail\n"));
        String asFlakes = Fingerprint.under("plain", Expectations.read(none, list, none));

        assertThat(Fingerprint.under("plain", Expectations.NONE)).isEqualTo("plain");
        assertThat(Fingerprint.under("plain", Expectations.read(none, copy, none)))
                .isEqualTo(asFlakes);
        assertThat(List.of(
                        "plain",
                        asFlakes,
                        Fingerprint.under("plain", Expectations.read(list, none, none)),
                        Fingerprint.under("plain", Expectations.read(none, none, list)),
                        Fingerprint.under(
                                "plain",
                                Expectations.read(none, List.of(Files.writeString(list.get(0), "b\n")), none))))
                .doesNotHaveDuplicates();
    }

    private static Optional<String> fingerprint(Path file, RunInfo labels) {
        return Fingerprint.of(Visit.of(file).members().get(0), labels, null);
    }

    private static InputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    private static InputStream endless(String start, String repeated) {
        return new SequenceInputStream(stream(start), new InfiniteCircularInputStream(repeated.getBytes(UTF_8)));
    }
}
