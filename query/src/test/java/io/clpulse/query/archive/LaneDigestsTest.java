package io.clpulse.query.archive;

import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.PASS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.ArchiveFixture;
import io.clpulse.query.questions.ClassifiedTests;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.RunFilter;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.TestArchive;
import io.clpulse.query.questions.TestArchive.NewRun;
import io.clpulse.query.questions.Trend;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.storage.Database;
import io.clpulse.storage.tables.AmendmentLog;
import io.clpulse.storage.tables.AmendmentLog.AmendedRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class LaneDigestsTest extends ArchiveFixture {
    private static final Set<TestClass> UNSTABLE = Set.copyOf(LaneDigest.CLASSES);

    /** Every name holds the empty text, and a search never uses a digest. */
    private static final String FROM_THE_TABLES = "";

    private final Random random = new Random(1);

    private record Answers(ClassifiedTests classes, Found<Trend> trends) {
        static Answers of(Questions questions, Scope scope, @Nullable String text, int limit) {
            return new Answers(questions.classes(scope, UNSTABLE, text, limit), questions.trends(scope, text, limit));
        }
    }

    @BeforeEach
    void fillTwoLanes() {
        for (int position = 1; position <= 6; position++) {
            run("gpu", position).end();
            run("cpu", position).end();
        }
    }

    @Test
    void digestsAloneGiveTheAnswersOfTheTables() {
        archive.add(slowdown(1));
        assertThatThrownBy(() -> answers(withoutDuckDb())).hasMessageContaining("closed");

        Answers first = answers(archive.questions());

        assertThat(first.classes().tests()).extracting("testClass").containsAll(UNSTABLE);
        assertThat(first.trends().listed().get(0).steps()).hasSize(1);
        assertThat(answers(withoutDuckDb())).isEqualTo(first);
        Map.of(Scope.ALL, 3, new Scope(null, "cpu"), 0, new Scope("suite", "gpu"), 100)
                .forEach((scope, limit) -> assertThat(Answers.of(withoutDuckDb(), scope, null, limit))
                        .isEqualTo(Answers.of(archive.questions(), scope, FROM_THE_TABLES, limit)));
        assertThat(withoutDuckDb().laneNames()).containsExactly(new Lane("suite", "cpu"), new Lane("suite", "gpu"));
    }

    @Test
    void aListGoesOnPastWhatADigestHolds() {
        for (int position = 1; position <= 2; position++) {
            NewRun run = archive.run(position, info -> info.setDevice("large"));
            for (int test = 0; test < LaneDigest.MOST_TESTS + 20; test++) {
                run.verdict("t" + test, FAIL, verdict -> verdict.setDurationNs(1_000_000L));
            }
            run.end();
        }
        int limit = LaneDigest.MOST_TESTS + 15;

        assertThat(Answers.of(archive.questions(), Scope.ALL, null, limit))
                .isEqualTo(Answers.of(archive.questions(), Scope.ALL, FROM_THE_TABLES, limit));
    }

    @Test
    void noDigestOutlivesAChangeToItsLane() {
        NewRun late = run("gpu", 8);
        late.summarise();
        List<Runnable> changes = List.of(
                late::end,
                () -> archive.add(slowdown(1)),
                () -> {
                    Alert withdrawn = slowdown(2);
                    withdrawn.setWithdrawn(true);
                    archive.add(withdrawn);
                },
                () -> amend("run-0001", "gpu", "renamed", false),
                () -> amend("run-0001", "gpu", "renamed again", false),
                () -> amend("run-0003", "cpu", "moved", false),
                () -> amend("run-0005", "gpu", "removed", true));
        Answers before = answers(archive.questions());

        for (Runnable change : changes) {
            change.run();

            Answers after = answers(archive.questions());
            assertThat(after).isNotEqualTo(before).isEqualTo(fromTheTables());
            before = after;
        }
    }

    @Test
    void openRunsChangesAndCompactionLeaveTheLanesDigestsAlone() throws IOException {
        answers(archive.questions());
        List<Path> before = digests();
        run("gpu", 7).summarise();
        archive.run(7, info -> info.setBase("r6")).test("broken", PASS).end();
        archive.database();
        archive.archive().compact();

        assertThat(answers(archive.questions())).isEqualTo(fromTheTables());
        assertThat(digests()).hasSize(3).filteredOn(before::contains).hasSize(2);
    }

    @Test
    void aTornOrDamagedDigestIsMadeAgain() throws IOException {
        Answers right = answers(archive.questions());
        List<Path> files = digests();
        Files.write(files.get(0), new byte[0]);
        byte[] torn = Files.readAllBytes(files.get(1));
        Files.write(files.get(1), Arrays.copyOf(torn, torn.length - 1));
        byte[] damaged = Files.readAllBytes(files.get(2));
        damaged[damaged.length / 2] ^= 1;
        Files.write(files.get(2), damaged);

        assertThat(answers(archive.questions())).isEqualTo(right);
        assertThat(answers(withoutDuckDb())).isEqualTo(right);
    }

    @Test
    void anArchiveThatCannotKeepDigestsStillAnswers() throws IOException {
        Files.createFile(folder.resolve("archive/_digests"));

        assertThat(answers(archive.questions())).isEqualTo(fromTheTables());
    }

    @Test
    void upkeepWaitsForARestButNotForEver() {
        DigestUpkeep upkeep = new DigestUpkeep(archive.database(), () -> false);
        upkeep.run();
        assertThat(folder.resolve("archive/_digests")).doesNotExist();
        upkeep.run();
        assertThat(answers(withoutDuckDb())).isEqualTo(fromTheTables());

        for (int turn = 1; turn <= DigestUpkeep.LONGEST_WAIT_IN_INTERVALS; turn++) {
            assertThat(turn == 1 || !isUpToDate()).isTrue();
            run("gpu", 6 + turn).end();
            archive.database();
            upkeep.run();
        }
        assertThat(answers(withoutDuckDb())).isEqualTo(fromTheTables());
    }

    @Test
    void upkeepGivesTheOnlyLaneADigest() {
        for (int run = 1; run <= 12; run++) {
            amend("run-%04d".formatted(run), "gpu", "moved", false);
        }
        new LaneDigests(archive.database()).update(() -> true);

        assertThat(withoutDuckDb().laneNames()).containsExactly(new Lane("suite", "gpu"));
        assertThat(answers(withoutDuckDb())).isEqualTo(fromTheTables());
    }

    @Test
    void rememberedRunsSpareTheQueryUntilTheirTablesChange() {
        archive.database();
        Database closed = archive.archive().openDatabase();
        Questions questions = new ArchiveQuestions(closed);
        Supplier<List<Object>> remembered = () -> List.of(
                questions.runs(RunFilter.of(Scope.ALL), Slice.first(100)),
                questions.run("run-0001"),
                questions.jobs(Slice.first(100)),
                StoredRuns.in(closed, new Scope("suite", "gpu")).all());
        List<Object> before = remembered.get();
        amend("run-0001", "gpu", "renamed", false);
        List<Object> amended = remembered.get();
        run("gpu", 7).end();
        archive.database();
        List<Object> grown = remembered.get();
        closed.close();

        assertThat(List.of(0, 1, 3))
                .allSatisfy(at -> assertThat(amended.get(at)).isNotEqualTo(before.get(at)));
        assertThat(List.of(0, 3)).allSatisfy(at -> assertThat(grown.get(at)).isNotEqualTo(amended.get(at)));
        assertThat(remembered.get()).isEqualTo(grown);
    }

    private boolean isUpToDate() {
        try {
            answers(withoutDuckDb());
            return true;
        } catch (IllegalStateException e) {
            return false;
        }
    }

    private NewRun run(String device, int position) {
        return archive.run(position, info -> info.setDevice(device))
                .test("flaky", PASS, position % 2 == 0 ? FAIL : PASS)
                .subtest("broken", "part", position > 3 ? FAIL : PASS)
                .test("broken", position > 3 ? FAIL : PASS)
                .test("fixed", position < 3 ? FAIL : PASS)
                .launch("timed", 1, "slows", "64", 100_000 + random.nextInt(1000))
                .launch("timed", 1, "tied", "64", 500_000)
                .launch("timed", 1, "tied", "128", 500_000)
                .verdict("host", PASS, verdict -> verdict.setDurationNs(1_000_000L + random.nextInt(1000)));
    }

    private static Alert slowdown(int version) {
        Alert alert = TestArchive.alert("slow", version, AlertState.OPEN, "timed");
        alert.setKind(AlertKind.SLOWDOWN);
        alert.setFirstBad(new RunReference("run-0007", 4L, "r4"));
        alert.setTests(List.of(new AffectedTest("timed", null, "slows global 64", 100_000.0, 150_000.0, false)));
        return alert;
    }

    private void amend(String runId, String device, String revision, boolean removed) {
        RunInfo labels = new RunInfo();
        labels.setSuite("suite");
        labels.setDevice(device);
        labels.setRevision(revision);
        AmendmentLog log = archive.archive().amendments();
        assertThat(log.append(
                        log.latest() + 1, List.of(new AmendedRun(runId, new Lane("suite", "gpu"), labels, removed))))
                .isTrue();
    }

    private static Answers answers(Questions questions) {
        return Answers.of(questions, Scope.ALL, null, 100);
    }

    private Answers fromTheTables() {
        return Answers.of(archive.questions(), Scope.ALL, FROM_THE_TABLES, 100);
    }

    /** A closed database refuses every query. */
    private Questions withoutDuckDb() {
        archive.database();
        Database closed = archive.archive().openDatabase();
        closed.close();
        return new ArchiveQuestions(closed);
    }

    private List<Path> digests() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("archive/_digests"))) {
            return files.toList();
        }
    }
}
