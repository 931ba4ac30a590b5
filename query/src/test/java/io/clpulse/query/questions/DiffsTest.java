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
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunReference;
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
                .extracting(Change::kind, Change::series, Change::beforeSamples, Change::afterSamples)
                .containsExactly(tuple(Kind.SLOWER, "slows 64", 9L, 9L));
    }

    @Test
    void aSingleSampleIsSlowerOnlyWhereHistoryShowsThatItsSeriesIsQuiet() {
        for (int position = 1; position <= 12; position++) {
            NewRun run = archive.run(position)
                    .launch("t", 1, "quiet", "64", position == 12 ? 150_000 : 100_000 + 500 * (position % 3))
                    .launch("t", 1, "noisy", "64", position % 2 == 0 ? 150_000 : 100_000);
            if (position >= 11) {
                run.launch("t", 1, "young", "64", position == 12 ? 900_000 : 100_000);
            }
            run.test("t", PASS).end();
        }

        assertThat(diff("r11", "r12").changes())
                .extracting(Change::kind, Change::series, Change::afterSamples)
                .containsExactly(tuple(Kind.SLOWER, "quiet 64", 1L), tuple(Kind.UNCERTAIN_TIME, "young 64", 1L));
    }

    @Test
    void aSpikeThatHasPassedIsNotSlower() {
        for (int position = 1; position <= 14; position++) {
            archive.run(position)
                    .launch("t", 1, "spiky", "64", position == 9 ? 300_000 : 100_000)
                    .test("t", PASS)
                    .end();
        }

        assertThat(diff("r8", "r9").totals()).containsOnlyKeys(Kind.UNCERTAIN_TIME);
    }

    @Test
    void aPageOfChangesKeepsTheTotal() {
        archive.history(Map.of("a", "PF", "b", "PF", "c", "PF"));

        Diff page = archive.questions().diff(null, "latest", Scope.ALL, 0.1, new Slice(1, 1));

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

    @Test
    void theLatestBuildIsAllItsShardsAndOneShardMeetsItsCounterpart() {
        for (int position = 1; position <= 2; position++) {
            for (String shard : List.of("a", "b")) {
                String job = shard + position;
                archive.run(position, info -> {
                            info.setSelection(shard);
                            info.setJob(job);
                        })
                        .test(shard, job.equals("a2") ? FAIL : PASS)
                        .end();
            }
        }

        assertThat(diff(null, "latest").changes())
                .extracting(Change::kind, Change::test)
                .containsExactly(tuple(Kind.NEW_FAILURE, "a"));
        assertThat(diff(null, "run-0004").changes()).isEmpty();
    }

    @Test
    void theRerunOfARedBuildIsSetAgainstTheBuildBefore() {
        archive.history(Map.of("a", "PF"));
        String rerun = archive.run(2).test("a", FAIL).end();

        assertThat(diff(null, "latest").totals()).containsOnlyKeys(Kind.NEW_FAILURE);
        assertThat(diff(null, rerun).totals()).containsOnlyKeys(Kind.NEW_FAILURE);
        assertThat(diff("run-0002", "latest").after()).extracting(Run::runId).containsExactly(rerun);
    }

    @Test
    void aChangeIsSetAgainstItsJudgedBaseAndIsNoBuildBefore() {
        archive.history(Map.of("a", "PF"));
        String change = archive.run(3, info -> {
                    info.setBranch("master");
                    info.setBase("r1");
                })
                .test("a", FAIL)
                .end();
        assertThatThrownBy(() -> diff(null, "latest")).hasMessageStartingWith("the change has no base");

        archive.add(
                change,
                new RunJudged(1, List.of(), 0, 0, List.of(), List.of(), new RunReference("run-0001", 1L, "r1")));
        assertThat(diff(null, "latest").totals()).containsOnlyKeys(Kind.NEW_FAILURE);

        archive.run(4).test("a", PASS).end();
        assertThat(diff(null, "latest").before()).extracting(Run::revision).containsExactly("r2");
    }

    @Test
    void testsPairOnlyUnderMatchingArguments() {
        archive.run(1).test("t", PASS).test("u", PASS).end();
        archive.run(2, info -> info.setArguments("-x")).test("t", FAIL).end();
        archive.run(2, info -> info.setArguments("-y"))
                .test("t", PASS)
                .test("u", PASS)
                .end();
        archive.run(3, info -> info.setArguments("-x")).test("t", PASS).end();
        archive.run(3, info -> info.setArguments("-y"))
                .test("t", FAIL)
                .test("u", PASS)
                .end();

        assertThat(diff("r1", "r2").changes())
                .as("arguments that were not recorded match any")
                .extracting(Change::kind, Change::test, Change::arguments)
                .containsExactly(tuple(Kind.NEW_FAILURE, "t", "-x"));
        assertThat(diff("r2", "r3").changes())
                .extracting(Change::kind, Change::arguments)
                .containsExactly(tuple(Kind.NEW_FAILURE, "-y"), tuple(Kind.FIXED, "-x"));
    }

    @Test
    void whatIsSkippedOrRemovedIsNotFixed() {
        archive.run(1)
                .test("skipped", FAIL)
                .test("removed", FAIL)
                .subtest("whole", "part", FAIL)
                .test("whole", FAIL)
                .end();
        archive.run(2)
                .test("skipped", SKIP)
                .subtest("whole", "part", SKIP)
                .test("whole", PASS)
                .end();

        assertThat(diff(null, "latest").totals())
                .containsOnly(Map.entry(Kind.MISSING, 1L), Map.entry(Kind.NEWLY_SKIPPED, 2L));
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

        return archive.questions().diff(before, after, Scope.ALL, Diff.DEFAULT_THRESHOLD, Slice.ALL);
    }
}
