package io.clpulse.processors.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Finding;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GateTest {
    private final TestLane lane = new TestLane();

    @Test
    void aFailureWithNoHistoryIsARegressionThatAlertsNobody() {
        RunJudged judged = lane.judge(lane.run(1).pass("a").fail("b"));

        assertThat(judged.getRegressions()).isOne();
        assertThat(judged.getFindings().get(0).getTitle())
                .isEqualTo("b failed, with no history to compare with: wrong value");
        assertThat(lane.alerts()).isEmpty();
    }

    @Test
    void onlyTheFirstBuildWithAFailureIsRed() {
        assertThat(lane.isGreen(lane.run(1).pass("a", "b"))).isTrue();
        assertThat(lane.isGreen(lane.run(2).fail("a").pass("b"))).isFalse();
        assertThat(lane.isGreen(lane.run(3).fail("a").pass("b"))).isTrue();
        assertThat(lane.isGreen(lane.run(4).fail("a").fail("b"))).isFalse();
    }

    @Test
    void runningARedBuildAgainDoesNotTurnItGreen() {
        lane.judge(lane.run(1).pass("a", "b"));
        TestRun red = lane.run(2).fail("a").pass("b");
        lane.judge(red);

        assertThat(lane.isGreen(lane.run(2).fail("a").pass("b"))).isFalse();
        assertThat(lane.isGreen(red)).as("the same run, resent").isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"LOST", "TRUNCATED", "INTERRUPTED"})
    void aRunThatDidNotEndProperlyIsNeverGreen(Ending ending) {
        for (int position = 1; position <= 3; position++) {
            assertThat(lane.isGreen(lane.run(position).pass("a").ending(ending)))
                    .isFalse();
            assertThat(lane.isGreen(lane.run(position).pass("a").branch().ending(ending)))
                    .isFalse();
        }
    }

    @Test
    void aKnownFailureDoesNotHideThatTheRunIsIncomplete() {
        lane.judge(lane.run(1).fail("a").pass("b"));

        assertThat(lane.isGreen(lane.run(2).fail("a").verdict("b", Status.NOT_RUN)))
                .isFalse();
        assertThat(lane.isGreen(
                        lane.run(3).fail("a").verdict("a", Status.INCOMPLETE).pass("b")))
                .isFalse();
        assertThat(lane.isGreen(lane.run(4).fail("a").pass("b").add(Payloads.notice(Severity.INCOMPLETE, "cut"))))
                .isFalse();
        assertThat(lane.isGreen(lane.run(5).fail("a").pass("b"))).isTrue();
    }

    @Test
    void aRunWithNoTestsOrOnlySkipsIsNeverGreen() {
        assertThat(lane.isGreen(lane.run(1))).isFalse();
        assertThat(lane.isGreen(lane.run(2).verdict("a", Status.SKIP))).isFalse();
        assertThat(lane.isGreen(lane.run(3).verdict("a", Status.SKIP))).isFalse();
    }

    @Test
    void theSubtestsThatAKnownCrashDoesNotReachAreKnownToo() {
        for (int position = 1; position <= 2; position++) {
            TestRun run = lane.run(position)
                    .verdict("a/late", Status.NOT_RUN)
                    .verdict("a", Status.CRASH)
                    .pass("b");
            assertThat(lane.isGreen(run)).isEqualTo(position == 2);
        }
    }

    @Test
    void aFailureOutsideTheTestsIsRedEveryTimeAndAlertsOnce() {
        lane.judge(lane.run(1).pass("a"));
        for (int position = 2; position <= 3; position++) {
            assertThat(lane.isGreen(lane.run(position).pass("a").add(Payloads.notice(Severity.FAILURE, "exit 139"))))
                    .isFalse();
        }

        assertThat(lane.onlyAlert().getTitle()).isEqualTo("Something outside the tests started failing: exit 139");
    }

    @Test
    void aNewSubtestFailureShowsUnderATestThatWasFailingAlready() {
        lane.judge(lane.run(1).fail("a/x").pass("a/y").fail("a"));

        RunJudged judged =
                lane.judge(lane.run(2).fail("a/x").fail("a/y").fail("a").pass("b"));

        assertThat(judged.getFindings()).flatMap(Finding::getTests).containsExactly("a / y");
    }

    @Test
    void aFirstCrashIsNewInATestThatIsKnownToFail() {
        lane.judge(lane.run(1).fail("broken").pass("flaky").fail("flaky"));

        RunJudged judged = lane.judge(lane.run(2)
                .verdict("broken", Status.CRASH)
                .verdict("flaky", Status.TIMEOUT)
                .pass("other"));

        assertThat(judged.getRegressions()).isEqualTo(2);
        assertThat(lane.isGreen(lane.run(3).verdict("broken", Status.CRASH).pass("flaky", "other")))
                .isTrue();
    }

    @Test
    void aFlakeThatPassesOnARetryIsReportedAndGreen() {
        lane.judge(lane.run(1).pass("a"));

        RunJudged judged = lane.judge(lane.run(2).fail("a").retry("a", Status.PASS));

        assertThat(judged.getRegressions()).isZero();
        assertThat(judged.getFindings()).map(Finding::getKind).containsExactly(AlertKind.NEW_FLAKE);
    }

    @Test
    void aFlakeIsRedUntilItIsKnown() {
        assertThat(lane.isGreen(lane.run(1).pass("a").fail("a"))).isFalse();
        assertThat(lane.isGreen(lane.run(2).fail("a").pass("b"))).isTrue();
    }

    @Test
    void oneEarlierFailureDoesNotExcuseTheNext() {
        lane.judge(lane.run(1).pass("a", "b"));
        lane.judge(lane.run(2).fail("a").pass("b"));
        lane.judge(lane.run(3).pass("a", "b"));

        assertThat(lane.isGreen(lane.run(4).fail("a").pass("b"))).isFalse();
    }

    @Test
    void expectedFailuresAreGreenAndANewUnexpectedPassIsNot() {
        assertThat(lane.isGreen(lane.run(1).verdict("a", Status.EXPECTED_FAIL))).isTrue();
        assertThat(lane.isGreen(lane.run(2).verdict("a", Status.UNEXPECTED_PASS)))
                .isFalse();
        assertThat(lane.alerts()).isEmpty();
    }

    @Test
    void aBranchIsJudgedAgainstMainAndLeavesNoTrace() {
        lane.judge(lane.run(1).pass("a").fail("known").pass("b"));

        assertThat(lane.isGreen(lane.run().branch().pass("a").fail("known").pass("b")))
                .isTrue();
        assertThat(lane.isGreen(lane.run().branch().fail("a").fail("known").pass("b")))
                .isFalse();
        assertThat(lane.isGreen(lane.run().branch().fail("a").fail("known").pass("b")))
                .isFalse();
        assertThat(lane.alerts()).isEmpty();
        assertThat(lane.isGreen(lane.run(2).fail("a").fail("known").pass("b"))).isFalse();

        lane.judge(lane.run().branch().pass("a", "known", "b"));
        assertThat(lane.openAlerts()).hasSize(1);
    }

    @Test
    void aBranchWithAPositionIsComparedWithMainAsItStoodThere() {
        lane.judge(lane.run(1).pass("a"));
        lane.judge(lane.run(5).fail("a").pass("b"));

        assertThat(lane.isGreen(lane.run(3).branch().fail("a").pass("b"))).isFalse();
        assertThat(lane.isGreen(lane.run(5).branch().fail("a").pass("b"))).isTrue();
    }

    @Test
    void lanesKnowNothingOfEachOther() {
        lane.judge(lane.run(1).fail("a").pass("b"));

        assertThat(lane.isGreen(lane.run(2)
                        .with(info -> info.setDevice("other"))
                        .fail("a")
                        .pass("b")))
                .isFalse();
    }
}
