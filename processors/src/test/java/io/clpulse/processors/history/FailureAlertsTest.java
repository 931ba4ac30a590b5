package io.clpulse.processors.history;

import static io.clpulse.processors.history.TestLane.testsOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Finding;
import io.clpulse.schemas.avro.FindingKind;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.Status;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FailureAlertsTest {
    private final TestLane lane = new TestLane();

    @Test
    void anAlertSaysWhichVariablesExtensionsAndLimitsChanged() {
        Map<String, String> before =
                Map.of("driver_variables", "0", "extensions", "a b", "compute_units", "8", "seed", "1");
        Map<String, String> after = Map.of(
                "driver_variables",
                "1",
                "env.LP_CL",
                "1",
                "extensions",
                "b c",
                "compute_units",
                "4",
                "address_bits",
                "64");
        lane.judge(lane.run(1).with(info -> info.setProperties(before)).pass("a", "b"));
        lane.judge(lane.run(2)
                .with(info -> info.setProperties(after))
                .fail("a", "wrong")
                .pass("b"));

        assertThat(lane.onlyAlert().getChanges())
                .containsExactly(
                        "extensions removed: a", "extensions added: c", "LP_CL: (unset) -> 1", "compute_units: 8 -> 4");
    }

    @Test
    void anAlertNamesItsTestsItsRangeAndWhatElseChanged() {
        lane.judge(lane.run(1).with(info -> info.setDriverVersion("23.1")).pass("a", "b", "c"));
        RunJudged judged = lane.judge(lane.run(4)
                .with(info -> info.setDriverVersion("23.2"))
                .fail("b", "expected 1, got 7")
                .fail("a", "expected 25, got -3")
                .pass("c"));

        Alert alert = lane.onlyAlert();
        assertThat(alert.getKind()).isEqualTo(AlertKind.NEW_FAILURE);
        assertThat(alert.getTitle()).isEqualTo("2 tests started failing: expected 1, got 7");
        assertThat(testsOf(alert)).containsExactly("a", "b");
        assertThat(alert.getLastGood().getRevision()).isEqualTo("r1");
        assertThat(alert.getFirstBad().getRevision()).isEqualTo("r4");
        assertThat(alert.getChanges()).containsExactly("driver: 23.1 -> 23.2");
        assertThat(judged.getFindings()).map(Finding::getAlertId).containsExactly(alert.getAlertId());
    }

    @Test
    void anAlertResolvesWithItsLastTestAndAReturnIsANewOne() {
        lane.judge(lane.run(1).pass("a", "b"));
        lane.judge(lane.run(2).fail("a").fail("b"));
        lane.judge(lane.run(3).fail("a").fail("b"));
        assertThat(lane.onlyAlert().getVersion()).isOne();

        lane.judge(lane.run(4).pass("a").fail("b"));
        assertThat(lane.onlyAlert().getTests()).map(AffectedTest::getRecovered).containsExactly(true, false);
        lane.judge(lane.run(5).pass("a", "b"));
        assertThat(lane.onlyAlert().getState()).isEqualTo(AlertState.RESOLVED);

        lane.judge(lane.run(6).fail("a").pass("b"));
        assertThat(lane.alerts(AlertKind.NEW_FAILURE)).hasSize(2);
    }

    @Test
    void aBaselineEntryResolvesTheAlertAndASkipDoesNot() {
        lane.judge(lane.run(1).pass("a"));
        lane.judge(lane.run(2).fail("a"));
        lane.judge(lane.run(3).shard("a").verdict("a", Status.SKIP));
        assertThat(lane.openAlerts()).hasSize(1);

        lane.judge(lane.run(4).verdict("a", Status.EXPECTED_FAIL));
        assertThat(lane.openAlerts()).isEmpty();
    }

    @Test
    void aTestThatFailsThroughItsSubtestsSharesTheirAlert() {
        lane.judge(lane.run(1).pass("a/x", "a/y", "a"));
        lane.judge(lane.run(2).fail("a/x").fail("a/y").fail("a", "2 subtests failed"));

        assertThat(lane.onlyAlert().getTitle()).isEqualTo("1 test and 2 subtests started failing: wrong value");
    }

    @Test
    void shardsOfOneBuildJoinOneAlertInWhateverOrderTheyEnd() {
        lane.judge(lane.run(1).shard("1/2").pass("a"));
        lane.judge(lane.run(1).shard("2/2").pass("b"));
        TestRun startedFirst = lane.run(2).shard("1/2").fail("a");
        lane.judge(lane.run(2).shard("2/2").fail("b"));
        lane.judge(startedFirst);

        assertThat(testsOf(lane.onlyAlert())).containsExactly("a", "b");
    }

    @Test
    void aBuildThatBreaksEverythingInManyWaysOpensFiveAlertsThatListEveryTest() {
        TestRun good = lane.run(1);
        TestRun bad = lane.run(2);
        for (int test = 0; test < 20_000; test++) {
            good.pass("test " + test);
            bad.fail("test " + test, "cause " + (char) ('a' + test % 26));
        }
        lane.judge(good);

        assertThat(lane.judge(bad).getRegressions()).isEqualTo(5);
        assertThat(lane.alerts()).hasSize(5);
        assertThat(lane.sent)
                .map(Judgement::getPayload)
                .filteredOn(Alert.class::isInstance)
                .hasSizeGreaterThan(5)
                .flatMap(part -> testsOf((Alert) part))
                .hasSize(20_000);
    }

    @Test
    void aTestThatIsAddedFailingAlertsWithNoLastGoodRun() {
        lane.judge(lane.run(1).pass("a"));
        lane.judge(lane.run(2).pass("a").fail("added"));

        assertThat(lane.onlyAlert().getLastGood()).isNull();
    }

    @Test
    void aKnownFlakeIsNoNewFailureUntilItAlwaysFails() {
        for (int position = 1; position <= 30; position++) {
            TestRun run = lane.run(position).pass("b");
            lane.judge(position == 1 ? run.fail("a").pass("a") : position % 4 == 0 ? run.fail("a") : run.pass("a"));
        }
        assertThat(lane.onlyAlert().getKind()).isEqualTo(AlertKind.NEW_FLAKE);

        int redRuns = 0;
        for (int position = 31; position <= 42; position++) {
            redRuns += lane.isGreen(lane.run(position).fail("a").pass("b")) ? 0 : 1;
        }

        assertThat(redRuns).isOne();
        assertThat(lane.openAlerts())
                .extracting(Alert::getKind, alert -> alert.getFirstBad().getPosition())
                .containsExactly(tuple(AlertKind.NEW_FAILURE, 31L));
    }

    @Test
    void aFlakeWhoseRetriesAllFailIsBrokenAtOnce() {
        lane.judge(lane.run(1).fail("a").retry("a", Status.PASS));
        lane.judge(lane.run(2).fail("a").retry("a", Status.FAIL).retry("a", Status.FAIL));

        assertThat(lane.openAlerts()).map(Alert::getKind).containsExactly(AlertKind.NEW_FAILURE);
    }

    @Test
    void aFailureThatPassesOnTheSameBuildTurnsIntoAFlakeWithItsMessage() {
        lane.judge(lane.run(1).pass("a"));
        lane.judge(lane.run(2).fail("a", "off by 3"));
        lane.judge(lane.run(2).pass("a"));

        assertThat(lane.openAlerts()).map(Alert::getTitle).containsExactly("a is flaky: off by 3");
    }

    @Test
    void aDeclaredFlakeAlertsOnlyOnceItHasStoppedPassing() {
        lane.judge(lane.run(1).pass("a"));
        for (int position = 2; position <= 6; position++) {
            assertThat(lane.alerts()).isEmpty();
            assertThat(lane.isGreen(lane.run(position)
                            .pass("b")
                            .verdict("a", Status.FAIL, verdict -> verdict.setDeclaredFlake(true))))
                    .isTrue();
        }

        assertThat(lane.onlyAlert().getFirstBad().getPosition()).isEqualTo(2);
    }

    @Test
    void olderRunsLoadedLaterRaiseNoStorm() {
        lane.judge(lane.run(99).pass("a", "b").fail("c"));
        lane.judge(lane.run(100).pass("a", "b").fail("c"));
        Random random = new Random(1);
        for (int position = 1; position < 99; position++) {
            TestRun run = lane.run(position).ending(position % 10 == 0 ? Ending.LOST : Ending.COMPLETED);
            for (String test : List.of("a", "b", "c", "removed " + position / 5)) {
                run.verdict(test, random.nextBoolean() ? Status.PASS : Status.FAIL);
            }
            lane.judge(run);
        }

        assertThat(lane.alerts()).isEmpty();
    }

    @Test
    void runsBetweenTheLastGoodAndTheFirstBadNarrowTheAlert() {
        lane.judge(lane.run(10).pass("a"));
        lane.judge(lane.run(20).fail("a"));
        lane.judge(lane.run(15).fail("a"));
        lane.judge(lane.run(12).pass("a"));

        Alert alert = lane.onlyAlert();
        assertThat(alert.getState()).isEqualTo(AlertState.OPEN);
        assertThat(alert.getLastGood().getPosition()).isEqualTo(12);
        assertThat(alert.getFirstBad().getPosition()).isEqualTo(15);
    }

    @Test
    void aBreakInTheNewestBuildIsSeenWhenItsPredecessorArrivesSecond() {
        lane.judge(lane.run(2).fail("a").fail("known"));
        lane.judge(lane.run(1).pass("a").fail("known"));

        assertThat(testsOf(lane.onlyAlert())).containsExactly("a");
    }

    @Test
    void oneRunWithoutAPositionHidesNoLaterBreak() {
        lane.judge(lane.run(1).pass("a"));
        assertThat(lane.isGreen(lane.run().pass("a").fail("b"))).isFalse();
        lane.judge(lane.run(2).fail("a"));

        assertThat(lane.openAlerts())
                .extracting(Alert::getKind, alert -> alert.getFirstBad().getPosition())
                .containsExactly(tuple(AlertKind.NEW_FAILURE, 2L));
    }

    @Test
    void anAlertNamesTheFindingAndItsKernelAlsoWhenALaterRunExplainsIt() {
        lane.judge(lane.run(1).pass("t", "t/part", "other"));
        lane.judge(lane.run(2).fail("t/part").fail("t").pass("other"));
        assertThat(lane.onlyAlert().getTitle()).doesNotContain("kernel");

        lane.judge(lane.run(3).fail("t/part").fail("t").pass("other").add(finding(FindingKind.NONE, null)));
        assertThat(lane.onlyAlert().getTitle()).doesNotContain("none");

        lane.judge(lane.run(4).fail("t/part").fail("t").pass("other").add(finding(FindingKind.WRONG_OUTPUT, "blur")));
        assertThat(lane.onlyAlert().getTitle()).endsWith("started failing (wrong_output in kernel blur): wrong value");
        assertThat(lane.onlyAlert().getTests()).hasSize(2).allSatisfy(test -> {
            assertThat(test.getKernel()).isEqualTo("blur");
            assertThat(test.getFinding()).isEqualTo("wrong_output");
        });
    }

    @Test
    void aChangesFindingNamesItsKernel() {
        lane.judge(lane.run(1).pass("t", "other"));

        assertThat(lane.judge(lane.run().base("r1").fail("t").pass("other").add(finding(FindingKind.CRASH, "blur")))
                        .getFindings()
                        .get(0)
                        .getTitle())
                .isEqualTo("t started failing (crash in kernel blur): wrong value");
    }

    private static KernelFinding finding(FindingKind kind, String kernel) {
        return KernelFinding.newBuilder()
                .setTest("t")
                .setKind(kind)
                .setSummary("found")
                .setKernel(kernel)
                .build();
    }
}
