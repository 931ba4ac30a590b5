package io.clpulse.storage;

import static io.clpulse.storage.UpkeptArchive.SOURCE;
import static io.clpulse.storage.UpkeptArchive.fileOf;
import static io.clpulse.storage.UpkeptArchive.piece;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.clpulse.schemas.Topic;
import io.clpulse.storage.ArchiveProblem.Kind;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.Change;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class IntegrityCheckTest {
    @TempDir
    Path folder;

    private Path root;
    private Archive archive;

    private interface Harm {
        void to(Path root) throws IOException;
    }

    @BeforeEach
    void fill() throws IOException {
        root = folder.resolve("the lab's [archive]");
        archive = UpkeptArchive.fill(root);
    }

    static List<Arguments> harms() {
        return List.of(
                harm(Kind.MISSING_FILE, "marks the folder", root -> Files.delete(root.resolve("_format"))),
                harm(Kind.MANIFESTS, "1.manifest is missing", root -> Files.delete(manifest(root, 1))),
                harm(Kind.MANIFESTS, "cut short", root -> edit(manifest(root, 1), text -> text.substring(0, 30))),
                harm(Kind.MANIFESTS, "checkpoint is missing", root -> Files.delete(live(root, "checkpoint"))),
                harm(
                        Kind.MANIFESTS,
                        "ledger",
                        root -> Files.writeString(live(root, "ledger"), "b 0-1\nc 0-1\na 0-1\n")),
                harm(Kind.MANIFESTS, "ledger", root -> Files.writeString(live(root, "ledger"), "events.a 0-")),
                harm(
                        Kind.MANIFESTS,
                        "lacks 1 stored runs, such as gpu-a1",
                        root -> edit(manifest(root, 1), text -> text.replaceAll("holds summary.gpu-a1.*\n", ""))),
                harm(
                        Kind.MANIFESTS,
                        "names other runs than it holds",
                        root -> edit(
                                manifest(root, 0), text -> text.replaceAll("(add verdicts .* runs=)....", "$1AAAA"))),
                harm(Kind.STRAY_FILE, "no manifest names it", root -> Files.delete(manifest(root, 3))),
                harm(Kind.MISSING_FILE, "had 24 rows", root -> Files.delete(fileOf(root, "verdicts"))),
                harm(Kind.DAMAGED_FILE, "it has 4 bytes", root -> Files.writeString(fileOf(root, "verdicts"), "PAR1")),
                harm(Kind.DAMAGED_FILE, "checksum", root -> blankAPage(fileOf(root, "verdicts"))),
                harm(Kind.DAMAGED_FILE, "cannot be read", root -> {
                    edit(manifest(root, 0), text -> text.replaceAll(" crc32c=\\w+", ""));
                    blankAPage(fileOf(root, "verdicts"));
                }),
                harm(
                        Kind.DAMAGED_FILE,
                        "24 rows, and 25 were committed",
                        root -> edit(
                                manifest(root, 0), text -> text.replaceAll("(add verdicts \\S+ \\S+) 24", "$1 25"))),
                harm(
                        Kind.DAMAGED_FILE,
                        "cannot be read",
                        root -> blankAll(
                                UpkeptArchive.files(root.resolve("gaps")).get(0))),
                harm(
                        Kind.STRAY_FILE,
                        "outside readers see it",
                        root -> Files.copy(
                                fileOf(root, "verdicts"),
                                fileOf(root, "verdicts").resolveSibling("copy.parquet"))),
                harm(Kind.STRAY_FILE, "", root -> Files.writeString(root.resolve("launches/notes.txt"), "hello")),
                harm(Kind.MISSING_FILE, "outside readers miss it", root -> unpublish(root)),
                harm(Kind.DAMAGED_EVIDENCE, "do not fit its hash", root -> blankAll(piece(root, SOURCE))),
                harm(Kind.MISSING_EVIDENCE, "not pruned", root -> Files.delete(piece(root, SOURCE))));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("harms")
    void eachRuleCanFail(Kind kind, String words, Harm harm) throws IOException {
        harm.to(root);

        IntegrityCheck.Result result = IntegrityCheck.of(ArchiveSite.of(root));

        assertThat(result.isDamaged()).isTrue();
        assertThat(result.problems()).singleElement().satisfies(problem -> {
            assertThat(problem.kind()).isEqualTo(kind);
            assertThat(problem.problem()).contains(words);
        });
    }

    @ParameterizedTest
    @CsvSource({"verdicts, events", "launches, events", "test_summary_versions, test_summaries"})
    void rowsThatWereCommittedTwiceAreNamedByRun(String table, String view) throws IOException {
        CommitLog log = CommitLog.open(ArchiveSite.of(root));
        DataFile file = log.files().stream()
                .filter(stored -> stored.table().equals(table))
                .findFirst()
                .orElseThrow();
        try (Change change = new Change(log, Instant.now())) {
            Path copy = Files.copy(root.resolve(Keys.published(file)), change.stage(table, file.date()));
            change.add(copy, file.rows(), file.bounds());
            assertThat(change.commit()).isTrue();
        }

        IntegrityCheck.Result result = IntegrityCheck.of(ArchiveSite.of(root));

        assertThat(result.isDamaged()).isTrue();
        assertThat(result.problems()).allSatisfy(problem -> {
            assertThat(problem.kind()).isEqualTo(Kind.DOUBLED_ROWS);
            assertThat(problem.path()).isEqualTo(view);
            assertThat(problem.problem()).contains("rows of run gpu-");
        });
    }

    @Test
    void whatWasCompactedOrPrunedIsNoDamageAndTheCheckWritesNothing() throws IOException {
        Records.store(archive, Topic.EVENTS, Records.launches("more", 0, 3));
        archive.compact();
        archive.prune(new Retention(Set.of("verdicts", "evidence"), LocalDate.of(2025, 3, 5), run -> false));
        List<Path> before = UpkeptArchive.files(root);

        IntegrityCheck.Result result = IntegrityCheck.of(ArchiveSite.of(root));

        assertThat(piece(root, SOURCE)).doesNotExist();
        assertThat(result.problems()).isEmpty();
        assertThat(result.rows()).isGreaterThan(28);
        assertThat(UpkeptArchive.files(root)).isEqualTo(before);
    }

    @Test
    void aCommitThatItsWriterHasYetToPublishIsNamedAndIsNoDamage() throws IOException {
        unpublish(root);
        Files.copy(manifest(root, 0), root.resolve("_staging/1-writer.draft"));

        IntegrityCheck.Result result = IntegrityCheck.of(ArchiveSite.of(root));

        assertThat(result.problems()).extracting(ArchiveProblem::kind).containsExactly(Kind.UNFINISHED_COMMIT);
        assertThat(result.isDamaged()).isFalse();
        Archive.open(root);
        assertThat(IntegrityCheck.of(ArchiveSite.of(root)).problems()).isEmpty();
    }

    private static Arguments harm(Kind kind, String words, Harm harm) {
        return arguments(kind, words, harm);
    }

    private static void unpublish(Path root) throws IOException {
        DataFile file = CommitLog.open(ArchiveSite.of(root)).files().get(0);
        Files.move(root.resolve(Keys.published(file)), root.resolve(Keys.staged(file)));
    }

    /** The size and the footer stay as they were. */
    private static void blankAPage(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, 300, 400, (byte) 0xff);
        Files.write(file, bytes);
    }

    private static void blankAll(Path file) throws IOException {
        Files.write(file, new byte[(int) Files.size(file)]);
    }

    private static void edit(Path file, UnaryOperator<String> change) throws IOException {
        Files.writeString(file, change.apply(Files.readString(file)));
    }

    private static Path manifest(Path root, int number) {
        return live(root, number + ".manifest");
    }

    private static Path live(Path root, String name) {
        return root.resolve("_manifests/0/live/" + name);
    }
}
