package io.clpulse.query.archive;

import io.clpulse.query.questions.BuildState;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.InARun;
import io.clpulse.query.questions.SharedCause;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredBuild;
import io.clpulse.query.questions.StoredFinding;
import io.clpulse.query.questions.TestGrid;
import io.clpulse.query.questions.TestTimes;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Table;
import io.clpulse.storage.Database;
import io.clpulse.storage.RunMemory;
import io.clpulse.storage.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What only the page asks across lanes, so no command needs a remote form of it. It is thread-safe. */
public final class TriageViews {
    private static final Sql RECENT = load("recent-runs.sql");
    private static final Sql TEST_SUITES = load("test-suites.sql");
    private static final Sql KERNEL_TESTS = load("kernel-tests.sql");
    private static final int MOST_RECENT_RUNS = 2000;
    private static final int MOST_RECENT_EVENTS = 1_000_000;
    private static final Slice TIMED_BUILDS = Slice.first(30);

    private final Database database;

    /** What a search looks among. */
    public enum Sought {
        TESTS,
        KERNELS,
        MESSAGES,
        REVISIONS
    }

    private record Recent() implements RunMemory.Question<String> {}

    public TriageViews(Database database) {
        this.database = database;
    }

    /** Takes a side of a diff. A run stands for its revision, else its position, else its job. */
    public BuildState build(String word) {
        return BuildStates.of(database, BuildRuns.of(database, word));
    }

    /** Of the build's runs that no rerun has replaced. */
    public Found<SharedCause> causes(String word, Slice slice) {
        return causesOf(word).list(slice);
    }

    public List<SharedCause.Member> testsOfCause(String word, String causeId, Slice slice) {
        return causesOf(word).tests(causeId, slice);
    }

    public List<String> suitesWith(String test) {
        return recent().list(TEST_SUITES, row -> row.text("suite"), test);
    }

    /** The slice counts back from the suite's latest build. */
    public TestGrid results(String suite, String test, @Nullable String subtest, Slice builds) {
        return new TestLanes(database, SuiteBuilds.of(database, suite, builds)).results(test, subtest);
    }

    /** In the suite's latest builds. A null test stands for what is outside tests, and a null name for any. */
    public TestTimes times(String suite, @Nullable String test, @Nullable String name, Slice series) {
        return new TestLanes(database, SuiteBuilds.of(database, suite, TIMED_BUILDS)).times(test, name, series);
    }

    public Table testsLaunching(String kernel, Slice slice) {
        return recent().query(KERNEL_TESTS, ArchiveQuestions.paged(slice, kernel));
    }

    public List<InARun<StoredBuild>> programsWith(String kernel, Slice slice) {
        return new RunEvidence(recent()).buildsOf(kernel, slice);
    }

    public List<InARun<StoredFinding>> findingsAgainst(String kernel, Slice slice) {
        return new RunEvidence(database).findingsAgainst(kernel, slice);
    }

    public Table search(Sought sought, String words, Slice slice) {
        return (sought == Sought.REVISIONS ? database : recent())
                .query(load("search-" + Names.of(sought) + ".sql"), ArchiveQuestions.paged(slice, words));
    }

    private SharedCauses causesOf(String word) {
        BuildRuns build = BuildRuns.of(database, word);
        BuildOutcomes outcomes = build.outcomes(database);
        return new SharedCauses(
                database,
                build.all().stream().filter(run -> !outcomes.isReplaced(run)).toList());
    }

    /** Names are looked for in each lane's latest builds, since a year has a hundred million results. */
    private Database recent() {
        return database.ofRuns(database.memory()
                .answer(
                        new Recent(),
                        () -> database.list(RECENT, StoredRuns::id, MOST_RECENT_RUNS, MOST_RECENT_EVENTS)));
    }

    private static Sql load(String name) {
        return Sql.load(TriageViews.class, name);
    }
}
