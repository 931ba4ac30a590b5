package io.clpulse.query.questions;

import static io.clpulse.schemas.avro.Status.CRASH;
import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.INCOMPLETE;
import static io.clpulse.schemas.avro.Status.PASS;
import static io.clpulse.schemas.avro.Status.SKIP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.query.questions.Diff.Change;
import io.clpulse.query.questions.Diff.Kind;
import io.clpulse.query.questions.TestArchive.NewRun;
import io.clpulse.schemas.problem.InputException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DiffsTest extends ArchiveFixture {
    @Test
    void listsEachKindOfChangeMostUrgentFirst() {
        archive.run(1)
                .test("breaks", PASS)
                .test("mended", FAIL)
                .test("gone", PASS)
                .test("skipped", PASS)
                .test("same", PASS)
                .test("still", FAIL)
                .test("worse", FAIL)
                .test("wobbles", PASS)
                .test("cut", PASS)
                .end();
        archive.run(2)
                .test("breaks", CRASH)
                .test("mended", PASS)
                .test("skipped", SKIP)
                .test("same", PASS)
                .test("still", FAIL)
                .test("worse", CRASH)
                .test("wobbles", PASS, FAIL)
                .test("cut", INCOMPLETE)
                .test("fresh", PASS)
                .test("stillborn", FAIL)
                .end();

        assertThat(diff(null, "latest").changes())
                .extracting(Change::kind, Change::test)
                .containsExactly(
                        tuple(Kind.NEW_FAILURE, "breaks"),
                        tuple(Kind.NEW_FAILURE, "stillborn"),
                        tuple(Kind.NEW_FLAKE, "wobbles"),
                        tuple(Kind.FIXED, "mended"),
                        tuple(Kind.MISSING, "cut"),
                        tuple(Kind.MISSING, "gone"),
                        tuple(Kind.NEWLY_SKIPPED, "skipped"),
                        tuple(Kind.CHANGED, "worse"),
                        tuple(Kind.ADDED, "fresh"));
    }

    @Test
    void subtestsStandForTheirTestUnlessItWentWrongAnotherWay() {
        NewRun before = archive.run(1);
        for (String test : List.of("mismatch", "crash", "gone")) {
            before.subtest(test, "a", PASS).subtest(test, "b", PASS).test(test, PASS);
        }
        before.end();
        archive.run(2)
                .subtest("mismatch", "a", FAIL)
                .subtest("mismatch", "b", PASS)
                .test("mismatch", FAIL)
                .subtest("crash", "a", FAIL)
                .subtest("crash", "b", PASS)
                .test("crash", CRASH)
                .end();

        assertThat(diff("r1", "r2").changes())
                .extracting(Change::kind, Change::test, Change::subtest)
                .containsExactly(
                        tuple(Kind.NEW_FAILURE, "crash", null), tuple(Kind.NEW_FAILURE, "crash", "a"),
                        tuple(Kind.NEW_FAILURE, "mismatch", "a"), tuple(Kind.MISSING, "gone", null));
    }

    @Test
    void theShardsOfARevisionAreOneSideAndDevicesPairBySuite() {
        archive.run(1).test("a", PASS).end();
        archive.run(1).test("b", PASS).end();
        archive.run(2).test("b", FAIL).end();
        archive.run(2).test("a", PASS).end();
        archive.run(2, info -> info.setDevice("cpu"))
                .test("a", FAIL)
                .test("b", PASS)
                .end();

        assertThat(diff("r1", "run-0003").totals()).containsOnlyKeys(Kind.NEW_FAILURE, Kind.MISSING);
        assertThat(diff("gpu", "cpu").changes())
                .extracting(Change::kind, Change::test)
                .containsExactly(tuple(Kind.NEW_FAILURE, "a"), tuple(Kind.FIXED, "b"));
        assertThat(diff(null, "device:gpu").changes())
                .extracting(Change::kind, Change::test)
                .containsExactly(tuple(Kind.NEW_FAILURE, "b"));
    }

    @Test
    void aTimeMustPassTheThresholdAndTheSpread() {
        timed(archive.run(1), 100_000, 100_000, 500_000).end();
        timed(archive.run(2), 150_000, 105_000, 150_000).end();

        assertThat(diff("r1", "r2").changes())
                .extracting(Change::kind, Change::series)
                .containsExactly(tuple(Kind.SLOWER, "slows 64"));
    }

    @Test
    void aPageOfChangesKeepsTheTotal() {
        archive.history(Map.of("a", "PF", "b", "PF", "c", "PF"));
        Diffs diffs = new Diffs(archive.database());

        Diff page = diffs.compare(diffs.select(null, "latest", Scope.ALL), 0.1, 1, 1);

        assertThat(page.changes()).extracting(Change::test).containsExactly("b");
        assertThat(page.totals()).containsEntry(Kind.NEW_FAILURE, 3L);
    }

    @Test
    void aBranchWithNoPositionIsComparedWithTheNewestOfMain() {
        archive.history(Map.of("a", "FP"));
        archive.run(0, info -> {
                    info.setPosition(null);
                    info.setBranch("topic");
                })
                .test("a", FAIL)
                .end();

        assertThat(diff(null, "topic").totals()).containsOnlyKeys(Kind.NEW_FAILURE);
    }

    @Test
    void aSideThatIsUnknownOrStillRunningIsRefused() {
        archive.run(1).test("a", PASS).end();
        archive.run(2).test("a", PASS).summarise();

        assertThatThrownBy(() -> diff("r1", "r9"))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("r9 is no run");
        assertThatThrownBy(() -> diff("r1", "r2")).hasMessageContaining("still running");
        assertThatThrownBy(() -> diff(null, "r1")).hasMessageContaining("name both sides");
    }

    private static NewRun timed(NewRun run, long slowsNs, long steadyNs, long noisyPeakNs) {
        for (int pass = 0; pass < 10; pass++) {
            run.launch("t", 1, "slows", "64", slowsNs)
                    .launch("t", 1, "steady", "64", steadyNs)
                    .launch("t", 1, "noisy", "64", pass < 7 ? slowsNs : noisyPeakNs);
        }
        return run.test("t", PASS);
    }

    private Diff diff(String before, String after) {
        Diffs diffs = new Diffs(archive.database());
        return diffs.compare(diffs.select(before, after, Scope.ALL), Diffs.DEFAULT_THRESHOLD, Integer.MAX_VALUE, 0);
    }
}
