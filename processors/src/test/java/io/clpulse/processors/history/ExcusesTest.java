package io.clpulse.processors.history;

import static io.clpulse.schemas.avro.Reason.BEYOND_RATE;
import static io.clpulse.schemas.avro.Reason.FAILED_BEFORE;
import static io.clpulse.schemas.avro.Reason.FIRST_CRASH;
import static io.clpulse.schemas.avro.Reason.KNOWN_FLAKE;
import static io.clpulse.schemas.avro.Reason.NOTHING_PASSED;
import static io.clpulse.schemas.avro.Reason.OTHER_CAUSE;
import static io.clpulse.schemas.avro.Reason.PASSED_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.FailureMarks;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExcusesTest {
    private final TestLane lane = new TestLane();

    @Test
    void aProgramInWhichNothingPassedIsNeverKnownButToABaseline() {
        for (int position = 1; position <= 3; position++) {
            assertThat(lane.reason(lane.run(position).fail("tests"))).isEqualTo(NOTHING_PASSED);
        }
        assertThat(lane.reason(lane.run(4).verdict("tests", Status.EXPECTED_FAIL)))
                .isEqualTo(Reason.BASELINE);
    }

    @Test
    void eachProgramOfARunNeedsItsOwnPass() {
        for (int position = 1; position <= 2; position++) {
            RunJudged judged = lane.judge(lane.run(position)
                    .verdict("a", Status.PASS, verdict -> verdict.setProgram("first"))
                    .verdict("b", Status.FAIL, verdict -> verdict.setProgram("first"))
                    .verdict("c", Status.FAIL, verdict -> verdict.setProgram("second")));

            assertThat(judged.getFirstMarks())
                    .extracting(FailureMark::getTest, FailureMark::getReason)
                    .containsExactlyInAnyOrder(
                            tuple("b", position == 1 ? Reason.NO_HISTORY : FAILED_BEFORE), tuple("c", NOTHING_PASSED));
        }
    }

    @Test
    void aFlakeListDoesNotCoverADeadProgram() {
        Consumer<Verdict> listed = verdict -> {
            verdict.setProgram("dead");
            verdict.setDeclaredFlake(true);
        };

        assertThat(lane.isGreen(lane.run(1).pass("a").verdict("b", Status.CRASH, listed)))
                .isTrue();
        assertThat(lane.isGreen(
                        lane.run(2).pass("a").verdict("b", Status.CRASH, listed).verdict("c", Status.CRASH, listed)))
                .isFalse();
    }

    @Test
    void aBaselineExpectsADeadProgramThatAFlakeListNamesToo() {
        Consumer<Verdict> listed = verdict -> verdict.setDeclaredFlake(true);

        assertThat(lane.isGreen(lane.run(1)
                        .verdict("a", Status.EXPECTED_FAIL, listed)
                        .verdict("b", Status.EXPECTED_FAIL, listed)))
                .isTrue();
    }

    @Test
    void aDeadDriverIsNoEvidenceForTheTestsThatItTookDown() {
        for (int position = 1; position <= 6; position++) {
            TestRun run = lane.run(position);
            lane.judge(
                    position % 2 == 1
                            ? run.pass("a", "b")
                            : run.verdict("a", Status.CRASH).verdict("b", Status.CRASH));
        }

        assertThat(lane.alerts()).map(Alert::getKind).hasSize(3).containsOnly(AlertKind.NEW_FAILURE);
        assertThat(lane.reason(lane.run(7).pass("a").verdict("b", Status.CRASH)))
                .isEqualTo(PASSED_BEFORE);
    }

    @Test
    void anUnknownDevicesHistoryCountsOnlyWhileTheSuiteHasNoOther() {
        lane.judge(lane.run(1).pass("a").fail("b"));
        assertThat(lane.reason(lane.run(2).pass("a").fail("b"))).isEqualTo(FAILED_BEFORE);

        lane.otherDevices.add(
                FinishedRun.of(lane.run(1).with(info -> info.setDevice("gpu")).parts())
                        .facts());
        assertThat(lane.reason(lane.run(3).pass("a").fail("b"))).isEqualTo(Reason.UNKNOWN_DEVICE);
    }

    @Test
    void otherArgumentsMakeOtherTestsAndUnrecordedOnesMatchAny() {
        for (int position = 1; position <= 3; position++) {
            lane.judge(lane.run(position).arguments("").pass("a", "b"));
            TestRun pitched = lane.run(position).arguments("use_pitches").pass("a");
            lane.judge(position == 1 ? pitched.pass("b") : pitched.fail("b"));
        }
        lane.judge(lane.run(4).arguments("").pass("a", "b"));

        assertThat(lane.onlyAlert().getState()).isEqualTo(AlertState.OPEN);
        assertThat(lane.reason(change().arguments("").fail("b"))).isEqualTo(PASSED_BEFORE);
        assertThat(lane.reason(change().arguments("use_pitches").fail("b"))).isEqualTo(FAILED_BEFORE);
        assertThat(lane.reason(change().arguments("small").fail("b"))).isEqualTo(Reason.OTHER_ARGUMENTS);

        lane.judge(lane.run(5).pass("a").fail("b"));
        assertThat(lane.reason(change().arguments("small").fail("b"))).isEqualTo(FAILED_BEFORE);
    }

    @Test
    void aFailureUnderOtherArgumentsOfItsEntryIsNew() {
        lane.judge(lane.run(1).pass("a").verdict("b", Status.FAIL, verdict -> verdict.setArguments("small")));

        assertThat(lane.reason(change().verdict("b", Status.FAIL, verdict -> verdict.setArguments("small"))))
                .isEqualTo(FAILED_BEFORE);
        assertThat(lane.reason(change().verdict("b", Status.FAIL, verdict -> verdict.setArguments("use_pitches"))))
                .isEqualTo(Reason.OTHER_CAUSE);
        assertThat(lane.reason(change().verdict("b", Status.FAIL))).isEqualTo(Reason.OTHER_CAUSE);
    }

    @ParameterizedTest
    @EnumSource(names = {"CRASH", "TIMEOUT"})
    void aRetryExcusesADeathOnlyOnceAnEarlierBuildHadIt(Status death) {
        history("p");
        assertThat(lane.reason(change().verdict("b", death).retry("b", Status.PASS)))
                .isEqualTo(FIRST_CRASH);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(lane.reason(lane.run(2).pass("a").verdict("b", death).retry("b", Status.PASS)))
                    .isEqualTo(FIRST_CRASH);
        }
        assertThat(lane.reason(change().verdict("b", death).retry("b", Status.PASS)))
                .isEqualTo(Reason.RETRY);
    }

    @Test
    void aKnownFailureIsNewWhenItFailsInAnotherWayButNotWhenItsLineMoves() {
        lane.judge(lane.run(1).pass("a").verdict("b", Status.FAIL, at("t.cc:10", "got 5")));

        assertThat(lane.reason(change().verdict("b", Status.FAIL, at("t.cc:14", "got 7"))))
                .isEqualTo(FAILED_BEFORE);
        assertThat(lane.reason(change().verdict("b", Status.FAIL, at("t.cc:10", "error -5"))))
                .isEqualTo(OTHER_CAUSE);
    }

    @Test
    void aKnownFlakeIsNewWithACauseThatItNeverHadEvenBehindAKnownOne() {
        history("pFppFppp");

        assertThat(lane.reason(change().fail("b"))).isEqualTo(KNOWN_FLAKE);
        assertThat(lane.reason(change().fail("b", "out of resources"))).isEqualTo(OTHER_CAUSE);
        assertThat(lane.reason(change().fail("b").fail("b", "out of resources").pass("b")))
                .isEqualTo(OTHER_CAUSE);
    }

    @Test
    void aKnownFlakeIsNewWhenItsRepeatsFailFarMoreOftenThoughOnePasses() {
        history("pFppppppFppppppppppp");
        TestRun run = change().pass("b");
        IntStream.range(0, 19).forEach(repeat -> run.fail("b"));

        assertThat(lane.reason(run)).isEqualTo(BEYOND_RATE);
    }

    @Test
    void aBranchsEarlierFailuresCountAgainstItAndAgainstNoOther() {
        history("pFppFppp");
        List<Reason> pushes = IntStream.range(0, 8)
                .mapToObj(push -> lane.reason(change().fail("b")))
                .toList();

        assertThat(pushes).startsWith(KNOWN_FLAKE).endsWith(BEYOND_RATE, BEYOND_RATE);
        assertThat(lane.reason(change().with(info -> info.setBranch("other")).fail("b")))
                .isEqualTo(KNOWN_FLAKE);
    }

    @Test
    void theRerunsOfAKnownFlakeAreEnoughToShowABreak() {
        LaneHistory history = LaneHistory.empty(List::of);
        for (char result : "pFppFppp".toCharArray()) {
            TestRun run = lane.run().pass("a", "stable");
            history.judge(FinishedRun.of((result == 'p' ? run.pass("b") : run.fail("b")).parts()));
        }
        TestRun run = change().fail("b").fail("stable");

        assertThat(history.reruns(FinishedRun.of(run.parts())).flakes()).isEqualTo(Map.of("b", 6));
        assertThat(history.reruns(FinishedRun.of(change().fail("b", "other").parts()))
                        .flakes())
                .isEmpty();

        // Without the retry flag, as the rate alone would have it.
        IntStream.range(0, 5).forEach(again -> run.fail("b"));
        assertThat(history.marks(FinishedRun.of(run.parts())))
                .map(FailureMark::getReason)
                .contains(KNOWN_FLAKE);
        assertThat(history.marks(FinishedRun.of(run.fail("b").parts())))
                .map(FailureMark::getReason)
                .contains(BEYOND_RATE);
    }

    @Test
    void aSecondBreakWithAnotherCauseIsDatedToItself() {
        history("pppFpppppG");

        assertThat(lane.openAlerts())
                .extracting(Alert::getKind, alert -> alert.getFirstBad().getPosition())
                .containsExactly(tuple(AlertKind.NEW_FAILURE, 10L));
    }

    @Test
    void aBrokenTestThatBreaksAnotherWayGetsAnotherAlertAndBothEndWithAPass() {
        history("pFFGG");
        assertThat(lane.openAlerts())
                .map(alert -> alert.getFirstBad().getPosition())
                .containsExactly(2L, 4L);

        lane.judge(lane.run(6).pass("a", "b"));
        assertThat(lane.openAlerts()).isEmpty();
    }

    @Test
    void twoLoneFailuresOfOneCauseMakeAFlakeWhoseAlertOutlastsAnotherBreak() {
        history("pFppFpGp");

        assertThat(lane.alerts(AlertKind.NEW_FLAKE)).map(Alert::getState).containsExactly(AlertState.OPEN);
    }

    @Test
    void everyMarkIsSentHoweverManyThereAre() {
        TestRun run = lane.run(1).pass("a");
        IntStream.range(0, 5000).forEach(test -> run.fail("test " + test));

        assertThat(lane.judge(run).getFirstMarks()).hasSize(100);
        assertThat(lane.sent)
                .map(Judgement::getPayload)
                .filteredOn(FailureMarks.class::isInstance)
                .flatMap(part -> ((FailureMarks) part).getMarks())
                .hasSize(5000);
    }

    /** A build for each letter: b passes, Fails, or fails with another cause (G). */
    private void history(String results) {
        for (int index = 0; index < results.length(); index++) {
            TestRun run = lane.run(index + 1).pass("a");
            char result = results.charAt(index);
            lane.judge(
                    result == 'p' ? run.pass("b") : run.fail("b", result == 'F' ? "wrong value" : "out of resources"));
        }
    }

    private TestRun change() {
        return lane.run().branch().pass("a");
    }

    private static Consumer<Verdict> at(String location, String message) {
        return verdict -> {
            verdict.setLocation(location);
            verdict.setMessage(message);
        };
    }
}
