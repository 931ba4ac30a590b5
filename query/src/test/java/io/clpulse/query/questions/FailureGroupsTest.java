package io.clpulse.query.questions;

import static io.clpulse.schemas.avro.Status.CRASH;
import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.INCOMPLETE;
import static io.clpulse.schemas.avro.Status.PASS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.query.questions.FailureGroup.Kernel;
import io.clpulse.query.questions.FailureGroup.Mark;
import io.clpulse.query.questions.FailureGroup.WorkSize;
import io.clpulse.query.questions.TestArchive.NewRun;
import io.clpulse.schemas.avro.Ending;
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

        assertThat(group.mark()).isEqualTo(Mark.FLAKY);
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
        archive.history(Map.of("known", "PPPPFFFF", "new", "PPPPPPPC", "flaky", "PTPPTPPT"));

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
        assertThat(new FailureGroups(archive.database())
                        .unfinishedIn(archive.find(run), 10)
                        .groups())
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

    private static void fail(NewRun run, String test, int iteration, String message) {
        run.verdict(test, FAIL, verdict -> {
            verdict.setIteration(iteration);
            verdict.setMessage(message);
            verdict.setLocation("/src/check.cpp:12");
        });
    }

    private List<FailureGroup> groups(String runId) {
        return new FailureGroups(archive.database()).of(archive.find(runId), 10).groups();
    }
}
