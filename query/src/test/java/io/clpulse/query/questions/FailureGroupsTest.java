package io.clpulse.query.questions;

import static io.clpulse.schemas.avro.Status.CRASH;
import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.INCOMPLETE;
import static io.clpulse.schemas.avro.Status.PASS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.query.questions.FailureGroup.FailedTest;
import io.clpulse.query.questions.FailureGroup.Kernel;
import io.clpulse.query.questions.FailureGroup.WorkSize;
import io.clpulse.query.questions.TestArchive.NewRun;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.FailureMarks;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FailureGroupsTest extends ArchiveFixture {
    @Test
    void messagesThatDifferInValuesAreOneGroupAndErrorCodesAreNot() {
        NewRun run = archive.run(1);
        fail(run, "a", 1, "expected 1.5 at 3, got 2");
        fail(run, "b", 1, "expected 7.25 at 4096, got 0x10");
        fail(run, "c", 1, "enqueue failed with -5");
        fail(run, "d", 1, "enqueue failed with -54");

        assertThat(groups(run.end()))
                .extracting(FailureGroup::failures, FailureGroup::testCount)
                .containsExactly(tuple(2L, 2L), tuple(1L, 1L), tuple(1L, 1L));
    }

    @Test
    void kernelsOfFailuresAreSetAgainstPassesOfTheSameTests() {
        NewRun run = archive.run(1).launch("t", 1, "blur", "64", 10).test("t", PASS);
        fail(
                run.launch("t", 2, "blur", "64", 10)
                        .launch("t", 2, "blur", "64", 10)
                        .launch("t", 2, "edge", "65", 10),
                "t",
                2,
                "wrong");
        run.launch("other", 1, "edge", "65", 10).test("other", PASS);

        FailureGroup group = groups(run.end()).get(0);

        assertThat(group.passesCompared()).isOne();
        assertThat(group.kernels())
                .extracting(Kernel::name, Kernel::failing, Kernel::passing)
                .containsExactly(tuple("edge", 1L, 0L), tuple("blur", 1L, 1L));
        assertThat(group.kernels().get(0).sizes()).containsExactly(new WorkSize("65", null, 1, 0));
    }

    @Test
    void aTestWithNoPassIsSetAgainstTheRunBeforeEvenWhileItsRunGoesOn() {
        archive.run(1).launch("t", 1, "blur", "64", 10).test("t", PASS).end();
        NewRun run = archive.run(2).launch("t", 1, "blur", "128", 10).test("t", FAIL);

        Kernel kernel = groups(run.summarise()).get(0).kernels().get(0);

        assertThat(kernel.passing()).isOne();
        assertThat(kernel.sizes()).containsExactly(new WorkSize("128", null, 1, 0));
    }

    @Test
    void historyMarksEachGroupAndNewOnesComeFirst() {
        archive.history(Map.of("known", "PPPPFFFF", "new", "PPPPPPPC", "flaky", "PTPPTPPT", "good", "PPPPPPPP"));

        List<FailureGroup> groups = groups("run-0008");

        assertThat(groups)
                .extracting(FailureGroup::status, FailureGroup::mark)
                .containsExactly(tuple("crash", Mark.NEW), tuple("fail", Mark.KNOWN), tuple("timeout", Mark.FLAKY));
        assertThat(groups.get(1).tests().get(0).since().position()).isEqualTo(5);
    }

    @Test
    void aSubtestsFailureStandsForItsTestButNotForACrash() {
        String run = archive.run(1)
                .subtest("a", "x", FAIL)
                .test("a", FAIL)
                .subtest("b", "x", FAIL)
                .test("b", CRASH)
                .end();

        assertThat(groups(run))
                .extracting(FailureGroup::status, FailureGroup::failures)
                .containsExactly(tuple("fail", 2L), tuple("crash", 1L));
    }

    @Test
    void anUnfinishedExecutionIsNoFailure() {
        String run = archive.run(1).test("a", FAIL).test("b", INCOMPLETE).end(Ending.TRUNCATED);

        assertThat(groups(run)).extracting(FailureGroup::status).containsExactly("fail");
        assertThat(archive.questions().unfinished(archive.find(run), 10).listed())
                .extracting(FailureGroup::status)
                .containsExactly("incomplete");
    }

    @Test
    void aVeryLargeGroupListsSomeTestsAndCountsAll() {
        NewRun run = archive.run(1);
        for (int test = 0; test < 1500; test++) {
            fail(run, "t" + test, 1, "wrong at " + test);
        }

        assertThat(groups(run.end())).singleElement().satisfies(group -> {
            assertThat(group.failures()).isEqualTo(1500);
            assertThat(group.testCount()).isEqualTo(1500);
            assertThat(group.tests()).hasSize(500);
        });
    }

    @Test
    void theRerunOfARedBuildIsStillNew() {
        archive.run(1).test("a", PASS).test("b", PASS).end();
        archive.run(2).test("a", PASS).test("b", FAIL).end();
        String rerun = archive.run(2).test("a", PASS).test("b", FAIL).end();

        assertThat(groups(rerun)).extracting(FailureGroup::mark).containsExactly(Mark.NEW);
    }

    @Test
    void storedMarksAreShownAsTheyAreAndANewOneLeadsAVeryLargeGroup() {
        String first = archive.run(1).test("other", PASS).end();
        NewRun run = archive.run(2);
        List<FailureMark> marks = new ArrayList<>();
        for (int test = 0; test < 600; test++) {
            fail(run, "t" + test, 1, "wrong");
            marks.add(
                    test < 599
                            ? new FailureMark(
                                    "t" + test,
                                    null,
                                    FAIL,
                                    Mark.KNOWN,
                                    Reason.FAILED_BEFORE,
                                    "It failed before.",
                                    new RunReference(first, 1L, "r1"))
                            : new FailureMark(
                                    "t" + test,
                                    null,
                                    FAIL,
                                    Mark.NEW,
                                    Reason.OTHER_CAUSE,
                                    "It has another cause.",
                                    null));
        }
        String id = run.end();
        archive.add(id, new FailureMarks(0, marks));
        archive.add(id, new RunJudged(1, List.of(), 0, 599, marks.subList(0, 100), List.of(), null));

        FailureGroup group = groups(id).get(0);

        assertThat(group.mark()).isEqualTo(Mark.NEW);
        assertThat(group.tests().subList(0, 2))
                .extracting(FailedTest::test, FailedTest::reason, FailedTest::explanation, FailedTest::since)
                .containsExactly(
                        tuple("t599", Reason.OTHER_CAUSE, "It has another cause.", null),
                        tuple("t0", Reason.FAILED_BEFORE, "It failed before.", archive.find(first)));
    }

    private static void fail(NewRun run, String test, int iteration, String message) {
        run.verdict(test, FAIL, verdict -> {
            verdict.setIteration(iteration);
            verdict.setMessage(message);
            verdict.setLocation("/src/check.cpp:12");
        });
    }

    private List<FailureGroup> groups(String runId) {
        return archive.questions().failures(archive.find(runId), 10).listed();
    }
}
