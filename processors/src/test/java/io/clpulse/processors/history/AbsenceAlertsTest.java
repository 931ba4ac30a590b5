package io.clpulse.processors.history;

import static io.clpulse.processors.history.TestLane.testsOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AbsenceAlertsTest {
    private final TestLane lane = new TestLane();

    @Test
    void testsThatVanishAreOneAlertUntilTheyAreBack() {
        lane.judge(lane.run(1).pass("a", "b/x", "b", "c/x", "c/y", "c"));

        assertThat(lane.isGreen(lane.run(2).pass("a", "c/x", "c"))).isFalse();
        assertThat(lane.isGreen(lane.run(3).pass("a", "c/x", "c"))).isTrue();
        assertThat(lane.onlyAlert().getKind()).isEqualTo(AlertKind.MISSING_TESTS);
        assertThat(testsOf(lane.onlyAlert())).containsExactly("b", "c / y");

        lane.judge(lane.run(4).pass("a", "b/x", "b", "c/x", "c/y", "c"));
        assertThat(lane.openAlerts()).isEmpty();
    }

    @Test
    void anEntryThatNoLongerFailsOutsideItsTestsHasRecovered() {
        lane.judge(lane.run(1).pass("Basic@a", "plain"));
        lane.judge(lane.run(2).pass("Basic@a", "plain").fail("Basic"));
        assertThat(lane.openAlerts()).hasSize(1);

        assertThat(lane.isGreen(lane.run(3).pass("Basic@a", "plain"))).isTrue();
        assertThat(lane.openAlerts()).isEmpty();
        assertThat(lane.isGreen(lane.run(4).pass("Basic@a", "plain@a"))).isFalse();
    }

    @Test
    void aTestThatStaysAwayForTenBuildsLeavesEveryAlert() {
        lane.judge(lane.run(1).pass("a", "b"));
        lane.judge(lane.run(2).pass("a").fail("b"));
        for (int position = 3; position <= 12; position++) {
            assertThat(lane.openAlerts()).isNotEmpty();
            lane.judge(lane.run(position).pass("a"));
        }

        assertThat(lane.alerts()).hasSize(2);
        assertThat(lane.openAlerts()).isEmpty();
    }

    @Test
    void aTestThatIsRemovedOrSkippedHasNotRecovered() {
        lane.judge(lane.run(1).pass("a", "removed", "skipped"));
        lane.judge(lane.run(2).pass("a").fail("removed").fail("skipped"));
        for (int position = 3; position <= 20; position++) {
            lane.judge(lane.run(position).pass("a").verdict("skipped", Status.SKIP));
        }

        Alert alert = lane.alerts(AlertKind.NEW_FAILURE).get(0);
        assertThat(alert.getState()).isEqualTo(AlertState.OPEN);
        assertThat(alert.getTests())
                .extracting(AffectedTest::getTest, AffectedTest::getRecovered, AffectedTest::getGone)
                .containsExactly(tuple("removed", false, true), tuple("skipped", false, false));
    }

    @Test
    void logsOfOtherProgramsMissNothingUnlessTheyClaimTheSameSuite() {
        for (String program : List.of("a", "b", "a", "c", "b")) {
            assertThat(lane.isGreen(lane.run().pass(program + "1", program + "2")))
                    .isTrue();
        }
        assertThat(lane.alerts()).isEmpty();
        assertThat(lane.isGreen(lane.run().pass("a1"))).isFalse();

        lane.judge(lane.run().with(info -> info.setSuite("named")).pass("a1"));
        assertThat(lane.isGreen(lane.run().with(info -> info.setSuite("named")).pass("b1")))
                .isFalse();
    }

    @Test
    void aSkipIsNewInAShardOrARerunUntilAnEarlierBuildHasIt() {
        lane.judge(lane.run(1).shard("1/2").pass("a").verdict("b", Status.SKIP));
        lane.judge(lane.run(2).shard("1/2").pass("a", "b"));

        assertThat(Stream.of(3, 3, 4))
                .map(position -> lane.judge(
                                lane.run(position).shard("1/2").pass("a").verdict("b", Status.SKIP))
                        .getNewSkips())
                .containsExactly(1, 1, 0);
    }

    @Test
    void skipsAreNewInARunThatFoundNoDeviceThoughItsSuiteHasOne() {
        lane.otherDevices.add(
                FinishedRun.of(lane.run(1).with(info -> info.setDevice("gpu")).parts())
                        .facts());

        for (int position = 2; position <= 3; position++) {
            assertThat(lane.judge(lane.run(position).pass("host").verdict("kernel", Status.SKIP))
                            .getNewSkips())
                    .isOne();
        }
    }

    @Test
    void aFilteredOrTruncatedRunMissesNothingAndIsNoBaseline() {
        lane.judge(lane.run(1).pass("a", "b"));
        assertThat(lane.isGreen(lane.run(2).shard("a*").pass("a", "extra"))).isTrue();
        lane.judge(lane.run(3).pass("a").ending(Ending.TRUNCATED));
        assertThat(lane.isGreen(lane.run(4).pass("a", "b"))).isTrue();

        assertThat(lane.alerts()).isEmpty();
    }

    @Test
    void shardsThatSayOnlyTheirBuildMissNothing() {
        for (int position = 1; position <= 4; position++) {
            for (int shard = 0; shard < 7; shard++) {
                assertThat(lane.isGreen(lane.run(position).pass("test " + (shard + position) % 7)))
                        .isTrue();
            }
        }

        assertThat(lane.alerts()).isEmpty();
    }

    @Test
    void newSkipsAlertAndStayGreen() {
        lane.judge(lane.run(1).pass("a", "fp64").verdict("old", Status.SKIP));

        assertThat(lane.isGreen(
                        lane.run(2).pass("a").verdict("fp64", Status.SKIP).verdict("old", Status.SKIP)))
                .isTrue();
        assertThat(lane.onlyAlert().getTitle()).isEqualTo("fp64 is newly skipped");
    }

    @Test
    void lostRunsAreOneAlertUntilALaterRunCompletes() {
        lane.judge(lane.run(1).pass("a"));
        lane.judge(lane.run(2).shard("1/2").ending(Ending.LOST));
        lane.judge(lane.run(2).shard("2/2").pass("a"));
        lane.judge(lane.run(3).ending(Ending.LOST));
        assertThat(lane.openAlerts()).map(Alert::getKind).containsExactly(AlertKind.RUN_LOST);

        lane.judge(lane.run(4).pass("a"));
        assertThat(lane.onlyAlert().getState()).isEqualTo(AlertState.RESOLVED);
    }

    @Test
    void aLostRunIsCorrectedByItsLateSpoolAndStaysSo() {
        TestRun run = lane.run(1).pass("a").ending(Ending.LOST);
        List<Summary> lost = run.parts();
        lost.forEach(lane::feed);

        assertThat(lane.isGreen(run.pass("b").ending(Ending.COMPLETED))).isTrue();
        lost.forEach(lane::feed);
        assertThat(lane.onlyAlert().getState()).isEqualTo(AlertState.RESOLVED);
    }
}
