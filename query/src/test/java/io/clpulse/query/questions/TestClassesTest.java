package io.clpulse.query.questions;

import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.PASS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.processors.flakiness.TestClass;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TestClassesTest extends ArchiveFixture {
    private static final Set<TestClass> ALL = EnumSet.allOf(TestClass.class);

    @Test
    void eachTestGetsItsClassAndWhereThatBegan() {
        archive.history(Map.of(
                "stable",
                "PPPPPPPP",
                "flaky",
                "PFPPFPFP",
                "broken",
                "PPP-FFFF",
                "fixed",
                "FFFFFPPP",
                "skipped",
                "SSSSSSSS"));

        ClassifiedTests answer = archive.questions().classes(Scope.ALL, ALL, null, 10);

        assertThat(answer.tests())
                .extracting(
                        ClassifiedTest::test,
                        ClassifiedTest::testClass,
                        test -> test.since().position())
                .containsExactly(
                        tuple("flaky", TestClass.FLAKY, 2L),
                        tuple("broken", TestClass.BROKEN, 5L),
                        tuple("fixed", TestClass.FIXED, 6L),
                        tuple("stable", TestClass.STABLE, 1L));
        assertThat(List.of(answer.flakyTests(), answer.brokenTests(), answer.allTests()))
                .containsExactly(1L, 1L, 4L);
    }

    @Test
    void testsWithOneHistoryAreAllCountedThoughFewAreListed() {
        archive.history(Map.of("c", "PF", "a", "PF", "b", "PF", "d", "PP"));

        ClassifiedTests answer = archive.questions().classes(Scope.ALL, Set.of(TestClass.BROKEN), null, 2);

        assertThat(answer.tests()).extracting(ClassifiedTest::test).containsExactly("a", "b");
        assertThat(List.of(answer.matching(), answer.brokenTests())).containsOnly(3L);
    }

    @Test
    void repeatsShowAFlakeAndFailedRetriesABreak() {
        String run = archive.run(1)
                .test("flake", PASS, FAIL, PASS, FAIL)
                .test("retried", FAIL)
                .verdict("retried", FAIL, verdict -> {
                    verdict.setIteration(2);
                    verdict.setRetry(true);
                })
                .end();

        List<ClassifiedTest> tests = archive.questions()
                .classesWithin(archive.find(run), ALL, null, 10)
                .tests();

        assertThat(tests).extracting(ClassifiedTest::testClass).containsExactly(TestClass.FLAKY, TestClass.BROKEN);
        assertThat(tests.get(0).lastFailure().iterations()).containsExactly(2, 4);
    }

    @Test
    void historyGoesByPositionAndLeavesChangesOut() {
        archive.run(2).test("t", PASS).end();
        archive.run(1).test("t", FAIL, FAIL).end();
        archive.run(3, info -> info.setBranch("topic")).test("t", FAIL).end();
        archive.run(4, info -> info.setBase("r2")).test("t", FAIL).end();

        assertThat(archive.questions().classes(Scope.ALL, ALL, "T", 10).tests())
                .extracting(ClassifiedTest::testClass)
                .containsExactly(TestClass.FIXED);
    }
}
