package io.clpulse.processors.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.RunJudged;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    private final TestLane lane = new TestLane();

    @ParameterizedTest
    @CsvSource({
        "r10, PASSED_BEFORE",
        "r20, FAILED_BEFORE",
        "revision:r20, FAILED_BEFORE",
        "position:19, PASSED_BEFORE",
        "position:29, FAILED_BEFORE",
        "latest, PASSED_BEFORE",
        "position:9, NO_BASE",
        "r25, NO_BASE",
        "run-, NO_BASE",
    })
    void aChangeIsJudgedAgainstHistoryUpToItsBase(String base, Reason reason) {
        lane.judge(lane.run(10).pass("a", "b"));
        lane.judge(lane.run(20).pass("a").fail("b"));
        lane.judge(lane.run(30).pass("a", "b"));

        assertThat(lane.reason(lane.run(21).base(base).pass("a").fail("b"))).isEqualTo(reason);
    }

    @Test
    void aChangeFromABranchCalledMasterLeavesNoTrace() {
        lane.judge(lane.run(1).pass("a", "b"));
        for (int position = 2; position <= 3; position++) {
            TestRun fork =
                    lane.run(position).with(info -> info.setBranch("master")).base("r1");
            assertThat(lane.isGreen(fork.pass("a").fail("b"))).isFalse();
        }

        assertThat(lane.alerts()).isEmpty();
        assertThat(lane.isGreen(lane.run(4).pass("a").fail("b"))).isFalse();
    }

    @Test
    void theNotesSayWhatARunWasComparedWith() {
        assertThat(lane.judge(lane.run(1).pass("a")).getNotes())
                .singleElement()
                .asString()
                .contains("has no history");
        assertThat(lane.judge(lane.run(2).pass("a")).getNotes()).isEmpty();
        assertThat(lane.judge(lane.run().base("r1").pass("a")).getBase().getRevision())
                .isEqualTo("r1");
        assertThat(lane.judge(lane.run().base("r7").pass("a")).getNotes())
                .singleElement()
                .asString()
                .contains("The base r7 was not found", "from r1 to r2");
    }

    @ParameterizedTest
    @CsvSource({"pthread-haswell-AMD EPYC 7B13, true", "NVIDIA H100, false"})
    void anAliasIsSuggestedForADeviceThatLooksRenamed(String former, boolean suggested) {
        lane.otherDevices.add(
                FinishedRun.of(lane.run(1).with(info -> info.setDevice(former)).parts())
                        .facts());

        RunJudged judged = lane.judge(lane.run(2)
                .with(info -> info.setDevice("cpu-znver3-AMD EPYC 7B13"))
                .pass("a"));

        String alias = "device_aliases: {'cpu-znver3-AMD EPYC 7B13': '%s'}".formatted(former);
        assertThat(judged.getNotes().stream().anyMatch(note -> note.endsWith(alias)))
                .isEqualTo(suggested);
    }

    @Test
    void aRedRunWithoutAPositionAlertsUntilAPlacedRunFollows() {
        lane.judge(lane.run(1).pass("a", "b"));
        RunJudged judged = lane.judge(lane.run().pass("a").fail("b"));
        lane.judge(lane.run().pass("a").ending(Ending.TRUNCATED));

        assertThat(judged.getNotes()).singleElement().asString().contains("no position");
        assertThat(lane.openAlerts()).map(Alert::getKind).containsExactly(AlertKind.UNPLACED_RUN);

        lane.judge(lane.run(2).pass("a", "b"));
        assertThat(lane.openAlerts()).isEmpty();
    }

    @Test
    void aRunFromAClockThatSteppedBackIsRedAgainstTheNewestAndAlerts() {
        lane.judge(lane.run().pass("a").fail("b"));
        TestRun stepped = lane.run();
        lane.judge(lane.run().pass("a", "b"));

        assertThat(lane.reason(stepped.pass("a").fail("b"))).isEqualTo(Reason.PASSED_BEFORE);
        assertThat(lane.openAlerts()).map(Alert::getKind).containsExactly(AlertKind.UNPLACED_RUN);
    }

    @Test
    void aRunThatBeganLaterAndEndedFirstExcusesNothing() {
        lane.judge(lane.run().pass("a", "b"));
        TestRun slow = lane.run();
        lane.judge(lane.run().pass("a").fail("b"));

        assertThat(lane.reason(slow.pass("a").fail("b"))).isEqualTo(Reason.PASSED_BEFORE);
        assertThat(lane.openAlerts()).map(Alert::getKind).containsExactly(AlertKind.NEW_FAILURE);
    }

    @Test
    void aJobThatIsTheSameEveryNightIsNoBuildButItsShardsAre() {
        lane.judge(nightly("1/2").pass("a").fail("b"));

        assertThat(lane.reason(nightly("2/2").pass("c").fail("b"))).isEqualTo(Reason.NO_HISTORY);
        assertThat(lane.reason(nightly("1/2").pass("a").fail("b"))).isEqualTo(Reason.FAILED_BEFORE);
    }

    private TestRun nightly(String shard) {
        return lane.run().with(info -> info.setJob("nightly")).shard(shard);
    }
}
