package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.ArtifactJob;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.Outcome;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArtifactTest {
    private static final String PASSING = """
            [==========] Running 1 test from 1 test suite.
            [ RUN      ] A.One
            [       OK ] A.One (1 ms)
            [==========] 1 test from 1 test suite ran. (1 ms total)
            [  PASSED  ] 1 test.
            """;
    private static final String FAILING = Read.sample("gtest.log");

    @TempDir
    Path temporary;

    @ParameterizedTest
    @ValueSource(strings = {"zip", "zip64", "tar", "tar.gz", "tar.bzip2", "tar.xz", "tar.zstd", "zip.gz"})
    void eachLogIsARunAndTheRestIsListed(String kind) throws IOException {
        Map<String, byte[]> files = files(
                "./one.log",
                PASSING,
                "notes.txt",
                "hello",
                "empty",
                "",
                "__MACOSX/._one.log",
                FAILING,
                "tool",
                "\177ELF");
        files.put("deep\\..\\two.log.gz", compress("gz", FAILING.getBytes(UTF_8)));
        files.put("inner.tgz", pack("tar.gz", files("three.log", PASSING)));

        Visit visit = visit(pack(kind, files));

        assertThat(visit.problems).isEmpty();
        assertThat(visit.logs.keySet())
                .containsExactly("a!/one.log", "a!/deep/../two.log.gz", "a!/inner.tgz!/three.log");
        assertThat(visit.logs.values())
                .extracting(Read::outcome)
                .containsExactly(Outcome.PASSED, Outcome.FAILED, Outcome.PASSED);
        assertThat(visit.passed)
                .containsExactly(
                        "a!/__MACOSX/._one.log: it is macOS's metadata",
                        "a!/notes.txt: its format is none that clpulse knows",
                        "a!/empty: it is empty",
                        "a!/tool: it is binary: a program, which 'clpulse exec' runs");
        assertThat(visit.fractions).isSorted().endsWith(1.0);
        assertThat(temporary.resolve("data")).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip", "zip64", "tar", "tar.gz", "tar.bzip2", "tar.xz", "tar.zstd"})
    void noCutOrChangedByteLosesAFailureInSilence(String kind) throws IOException {
        byte[] whole = pack(kind, files("one.log", PASSING, "two.log", FAILING));
        List<String> verdicts = Read.of(FAILING).verdicts();
        Random random = new Random(kind.hashCode());
        for (int round = 0; round < 120; round++) {
            int at = random.nextInt(kind.equals("tar") ? whole.length - 512 : whole.length);
            assertThat(visit(Arrays.copyOf(whole, at)).problems)
                    .as("cut at %d", at)
                    .isNotEmpty();

            byte[] changed = whole.clone();
            changed[at] ^= (byte) (1 + random.nextInt(255));
            Visit visit = visit(changed);
            // A plain tar has no checksum of its members' bytes.
            if (visit.problems.isEmpty() && !kind.equals("tar") && visit.logs.size() != 1) {
                assertThat(visit.logs.values())
                        .as("changed at %d", at)
                        .extracting(Read::verdicts)
                        .contains(verdicts);
            } else if (visit.problems.isEmpty() && !kind.equals("tar")) {
                assertThat(visit.only().outcome()).as("changed at %d", at).isNotEqualTo(Outcome.PASSED);
            }
        }
    }

    @Test
    void archiveCutBetweenMembersIsAnErrorAndKeepsWhatCameBefore() throws IOException {
        Map<String, byte[]> files = files("one.log", PASSING, "two.log", FAILING);
        byte[] zip = pack("zip", files);

        for (byte[] cut :
                List.of(Arrays.copyOf(zip, indexOf(zip, "PK\3\4", 1)), Arrays.copyOf(pack("tar", files), 1024))) {
            Visit visit = visit(cut);
            assertThat(visit.logs).containsOnlyKeys("a!/one.log");
            assertThat(visit.problems).singleElement().asString().startsWith("cannot read a: it is cut short");
        }
    }

    @Test
    void cutZipIsNotTakenForTheZipStoredInIt() throws IOException {
        byte[] zip = pack("zip64", Map.of("inner.zip", pack("zip", files("one.log", PASSING))));

        assertThat(visit(Arrays.copyOf(zip, indexOf(zip, "PK\5\6", 0) + 22)).problems)
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip", "tar", "tar.gz"})
    void whatFollowsAnArchiveIsAnErrorUnlessItIsPadding(String kind) throws IOException {
        byte[] archive = pack(kind, files("one.log", PASSING));

        assertThat(visit(ArrayUtils.addAll(archive, FAILING.getBytes(UTF_8))).problems)
                .singleElement()
                .asString()
                .contains("follows");
        assertThat(visit(ArrayUtils.addAll(archive, new byte[700])).only().outcome())
                .isEqualTo(Outcome.PASSED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bzip2", "xz", "zstd"})
    void textAppendedToACompressedLogKeepsItFromPassing(String compression) throws IOException {
        byte[] packed = compress(compression, PASSING.getBytes(UTF_8));

        Read read = Read.of(ArrayUtils.addAll(packed, FAILING.getBytes(UTF_8)));

        assertThat(read.verdicts()).containsExactly("A.One: pass");
        assertThat(read.notices()).singleElement().asString().contains(Unpacked.MORE_FOLLOWS);
        assertThat(Read.of(ArrayUtils.addAll(packed, (byte) 'x')).outcome()).isEqualTo(Outcome.INCOMPLETE);
        assertThat(Read.of(ArrayUtils.addAll(packed, packed)).outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void encryptedCorruptAndCutMembersAreErrorsThatStopNoOther() throws IOException {
        Map<String, byte[]> files =
                files("secret.log", PASSING, "changed.log", PASSING.replace("One", "Uno"), "good.log", PASSING);
        byte[] packed = compress("gz", PASSING.getBytes(UTF_8));
        files.put("cut.gz", Arrays.copyOf(packed, packed.length - 3));
        byte[] zip = pack("zip64", files);
        zip[indexOf(zip, "PK\1\2", 0) + 8] |= 1;
        zip[indexOf(zip, "Uno", 0) + 20] ^= 1;

        Visit visit = visit(zip);

        assertThat(visit.problems)
                .containsExactly(
                        "cannot read a!/secret.log: it is encrypted; unpack it first",
                        "cannot read a!/changed.log: it is damaged: its checksum is wrong",
                        "cannot read a!/cut.gz: it is cut short");
        assertThat(visit.logs.values())
                .extracting(Read::ending)
                .containsExactly(Ending.TRUNCATED, Ending.COMPLETED, Ending.TRUNCATED);
    }

    @Test
    void namesInALegacyEncodingAndRepeatedNamesAreKeptApart() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes, Charset.forName("IBM437"))) {
            for (String name : List.of("gr\u00f6\u00dfe.log", "./gr\u00f6\u00dfe.log")) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(PASSING.getBytes(UTF_8));
            }
        }

        assertThat(visit(bytes.toByteArray()).logs.keySet())
                .containsExactly("a!/gr\u00f6\u00dfe.log", "a!/gr\u00f6\u00dfe.log (2)");
    }

    @Test
    void folderIsReadInOrderWithoutFollowingLinksAndKeepsItsJobAsItGrows() throws IOException {
        Path logs = write(files("b/two.log", FAILING, "a.log", PASSING));
        Files.createSymbolicLink(logs.resolve("loop"), logs);
        Files.createSymbolicLink(logs.resolve("out.log"), Files.writeString(temporary.resolve("outside.log"), PASSING));

        Visit first = Visit.of(logs);
        Files.writeString(logs.resolve("c.log"), PASSING);
        Visit grown = Visit.of(logs);

        assertThat(first.logs.keySet()).containsExactly(logs + "/a.log", logs + "/b/two.log");
        assertThat(first.passed).containsExactly(logs + "/loop: it is a link", logs + "/out.log: it is a link");
        assertThat(grown.digests)
                .hasSize(3)
                .containsAll(first.digests)
                .contains(Visit.of(logs.resolve("c.log")).digests.get(0));
        assertThat(grown.job).startsWith("logs@").isEqualTo(first.job);
        assertThat(ArtifactJob.isChosen(grown.job)).isFalse();
        assertThat(Visit.of(logs.resolve("c.log")).job).isNull();
    }

    @Test
    void resultsFoldersStayOneRunAndHideNoOtherLog() throws IOException {
        Map<String, byte[]> files = files(
                "cut/tests/10.json",
                "{\"a\": {\"result\": \"pass\"}}",
                "cut/tests/2.json",
                "{\"a\": {\"result\": \"incomplete\"}}",
                "cut/metadata.json",
                "{\"results_version\": 10}",
                "deqp/failures.csv",
                Read.sample("deqp.csv"),
                "deqp/piglit.api@a.log",
                Read.sample("piglit.log"),
                "deqp/results.csv",
                Read.sample("deqp.csv"),
                "done/results.json",
                Read.sample("piglit.json"),
                "done/unit.log",
                FAILING,
                "other/junit.xml",
                Read.sample("gtest.xml"),
                "other/results.csv",
                "size;ms\n1;2\n");

        for (Visit visit : List.of(visit(pack("zip", files)), Visit.of(write(files)))) {
            assertThat(visit.logs.keySet())
                    .map(name -> name.replaceFirst(".*(a!|logs)/", ""))
                    .containsExactly("cut", "deqp", "done", "done/unit.log", "other/junit.xml");
            assertThat(visit.logs.values().iterator().next().verdicts()).containsExactly("a: pass");
            assertThat(visit.passed).hasSize(3);
        }
    }

    @Test
    void resultsFileOrFolderThatIsNamedItselfKeepsThatNameAndGetsNoJob() throws IOException {
        Path folder = write(files("results.json", Read.sample("piglit.json")));

        for (Path named : List.of(folder, folder.resolve("results.json"))) {
            Visit visit = Visit.of(named);
            assertThat(visit.logs).containsOnlyKeys(named.toString());
            assertThat(visit.job).isNull();
        }
    }

    @Test
    void fileOfZerosIsPassedOverAndALogAfterAHoleIsRead() throws IOException {
        String hole = "\0".repeat(Limits.LINE_BYTES + Limits.MIB);

        Visit visit = visit(pack("tar", files("disk.img", hole, "rotated.log", hole + FAILING)));

        assertThat(visit.only().verdicts()).isEqualTo(Read.of(FAILING).verdicts());
        assertThat(visit.passed).singleElement().asString().startsWith("a!/disk.img: ");
    }

    @Test
    void theLogOfAShardThatDiedBeforeItsFirstResultIsAnError() throws IOException {
        String unloaded = "./fft: error while loading shared libraries: libOpenCL.so.1";

        Visit visit = visit(pack("zip", files("1.log", PASSING, "2.log", unloaded + "\n")));

        assertThat(visit.problems)
                .containsExactly(
                        "cannot read a!/2.log: it shows only that a program died or could not start: " + unloaded);
    }

    @Test
    void artifactWithoutALogIsRefused() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
            tar.putArchiveEntry(new TarArchiveEntry("link", TarConstants.LF_SYMLINK));
            tar.closeArchiveEntry();
        }

        assertThat(visit(bytes.toByteArray()).passed).containsExactly("a!/link: it is a link");
        assertThat(List.of(visit(bytes.toByteArray()), visit(pack("zip", Map.of())), Visit.of(write(files("a", "b")))))
                .allSatisfy(visit ->
                        assertThat(visit.problems).singleElement().asString().contains("it holds no log"));
    }

    @Test
    void artifactPastALimitIsRefusedBeforeAnyLogIsRead() throws IOException {
        Map<String, byte[]> many = files("one.log", PASSING);
        for (int count = 0; count < Limits.ARTIFACT_MEMBERS; count++) {
            many.put("n" + count, new byte[0]);
        }
        Map<String, byte[]> bombs = files("one.log", PASSING);
        byte[] bomb = compress("zstd", new byte[20 * Limits.MIB]);
        for (int count = 0; count < 7; count++) {
            bombs.put("n" + count, bomb);
        }

        assertThat(List.of(visit(pack("zip", many)), visit(pack("zip", bombs))))
                .allSatisfy(visit -> assertThat(visit.logs).isEmpty())
                .flatExtracting(visit -> visit.problems)
                .containsExactly(
                        "cannot read a: it has more members than the limit of 10000; name the logs in it",
                        "cannot read a: it unpacks to more than the limit of 1000 times its size; unpack it first");
    }

    @Test
    void archivesNestedPastTheLimitAreAnError() throws IOException {
        byte[] nested = PASSING.getBytes(UTF_8);
        for (int level = 0; level <= Limits.ARCHIVE_NESTING; level++) {
            nested = pack("zip", Map.of("z", nested));
        }

        assertThat(visit(nested).problems).singleElement().asString().contains("deeper than the limit of 3");
    }

    @Test
    void logKeepsItsTextInOrder() throws IOException {
        String text = PASSING.repeat(6000);
        ByteArrayOutputStream kept = new ByteArrayOutputStream();

        for (LogChunk chunk :
                Visit.of(write(files("a.log", text))).only().sink().all(LogChunk.class)) {
            kept.write(chunk.getGzip().array());
        }

        assertThat(new GZIPInputStream(new ByteArrayInputStream(kept.toByteArray())))
                .hasBinaryContent(text.getBytes(UTF_8));
    }

    private Visit visit(byte[] artifact) {
        return Visit.of(artifact, temporary.resolve("data"));
    }

    private Path write(Map<String, byte[]> files) throws IOException {
        Path logs = temporary.resolve("logs");
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Files.createDirectories(logs.resolve(file.getKey()).getParent());
            Files.write(logs.resolve(file.getKey()), file.getValue());
        }
        return logs;
    }

    private static Map<String, byte[]> files(String... namesAndTexts) {
        Map<String, byte[]> files = new LinkedHashMap<>();
        for (int index = 0; index < namesAndTexts.length; index += 2) {
            files.put(namesAndTexts[index], namesAndTexts[index + 1].getBytes(UTF_8));
        }
        return files;
    }

    /** A zip is deflated, with data descriptors; a zip64 is stored, without. */
    private static byte[] pack(String kind, Map<String, byte[]> files) throws IOException {
        int dot = kind.indexOf('.');
        if (dot >= 0) {
            return compress(kind.substring(dot + 1), pack(kind.substring(0, dot), files));
        }
        if (kind.equals("zip64")) {
            return storedZip64(files);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (kind.equals("zip")) {
            try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
                for (Map.Entry<String, byte[]> file : files.entrySet()) {
                    zip.putNextEntry(new ZipEntry(file.getKey()));
                    zip.write(file.getValue());
                }
            }
            return bytes.toByteArray();
        }
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
                entry.setSize(file.getValue().length);
                entry.setModTime(0);
                tar.putArchiveEntry(entry);
                tar.write(file.getValue());
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] storedZip64(Map<String, byte[]> files) throws IOException {
        SeekableInMemoryByteChannel channel = new SeekableInMemoryByteChannel();
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(channel)) {
            zip.setUseZip64(Zip64Mode.Always);
            zip.setMethod(ZipEntry.STORED);
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                zip.putArchiveEntry(new ZipArchiveEntry(file.getKey()));
                zip.write(file.getValue());
                zip.closeArchiveEntry();
            }
            zip.finish();
            return Arrays.copyOf(channel.array(), (int) channel.size());
        }
    }

    private static byte[] compress(String compression, byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = compression.equals("zstd")
                ? new ZstdOutputStream(bytes).setChecksum(true)
                : new CompressorStreamFactory().createCompressorOutputStream(compression, bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }

    private static int indexOf(byte[] bytes, String sought, int from) {
        return new String(bytes, ISO_8859_1).indexOf(sought, from);
    }
}
