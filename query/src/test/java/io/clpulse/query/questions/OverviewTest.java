package io.clpulse.query.questions;

import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.NOT_RUN;
import static io.clpulse.schemas.avro.Status.PASS;
import static io.clpulse.schemas.avro.Status.SKIP;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.query.questions.TestArchive.NewRun;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.schemas.avro.Severity;
import org.junit.jupiter.api.Test;

class OverviewTest extends ArchiveFixture {
    @Test
    void shardsWithTheirOwnJobsAreOneBuildUntilTheNextPosition() {
        String red = archive.run(1, info -> info.setJob("101")).test("a", FAIL).end();
        archive.run(1, info -> info.setJob("102")).test("b", PASS).end();
        assertThat(lane()).extracting(LaneState::outcome, LaneState::runId).containsExactly(Outcome.FAILED, red);

        archive.run(2).test("a", PASS).end();
        assertThat(lane().outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void onlyARunOfTheSameTestsReplacesARedOne() {
        archive.run(1, info -> info.setArguments(""))
                .test("a", FAIL)
                .test("b", FAIL)
                .end();
        archive.run(1).test("c", PASS).end();
        archive.run(1).test("a", PASS).end();
        archive.run(1).test("a", PASS).test("b", SKIP).end();
        archive.run(1, info -> info.setArguments("-w"))
                .test("a", PASS)
                .test("b", PASS)
                .end();
        archive.run(1, info -> info.setSelection("a:b"))
                .test("a", PASS)
                .test("b", PASS)
                .end();
        archive.run(1).test("a", PASS).test("b", PASS).summarise();
        assertThat(lane().outcome()).isEqualTo(Outcome.FAILED);

        archive.run(1).test("a", PASS).test("b", PASS).end();
        assertThat(lane().outcome()).as("the one that is still going").isEqualTo(Outcome.RUNNING);
    }

    @Test
    void aRunThatStoppedShortIsReplacedByOneWithAllItsTests() {
        archive.run(1).test("a", PASS).test("b", NOT_RUN).end(Ending.TRUNCATED);
        archive.run(1).test("b", PASS).end();
        assertThat(lane().outcome()).isEqualTo(Outcome.INCOMPLETE);

        archive.run(1).test("a", PASS).test("b", SKIP).end();
        assertThat(lane().outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aProgramThatDiedBeforeItsTestsIsReplacedOnlyByItself() {
        NewRun dead = archive.run(1, info -> info.setSource("one"));
        dead.emit(Payloads.notice(Severity.FAILURE, "SIGSEGV"));
        dead.end();
        archive.run(1, info -> info.setSource("other")).test("b", PASS).end();
        assertThat(lane().outcome()).isEqualTo(Outcome.FAILED);

        archive.run(1, info -> info.setSource("one")).test("a", PASS).end();
        assertThat(lane().outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aRunWithABaseIsNeverShown() {
        archive.run(2, info -> info.setBase("r1")).test("a", PASS).end();
        assertThat(archive.questions().lanes(Slice.ALL)).isEmpty();

        String red = archive.run(1).test("a", FAIL).end();
        assertThat(lane().outcome()).isEqualTo(Outcome.FAILED);
        assertThat(lane().runs()).extracting(LaneState.Recent::runId).containsExactly(red);
        assertThat(archive.questions().pastResults(red, "a", null, Slice.ALL).rows())
                .hasSize(1);
    }

    @Test
    void aLaneDoesNotPassWhileARunOfItIsUnplaced() {
        archive.run(1).test("a", PASS).end();
        String stray =
                archive.run(0, info -> info.setPosition(null)).test("a", PASS).end();
        archive.add(unplaced(1, AlertState.OPEN, stray));
        assertThat(lane())
                .extracting(LaneState::outcome, LaneState::runId, LaneState::unplacedAlertId)
                .containsExactly(Outcome.INCOMPLETE, stray, "stray");

        archive.add(unplaced(2, AlertState.RESOLVED, stray));
        assertThat(lane().outcome()).isEqualTo(Outcome.PASSED);
    }

    private static Alert unplaced(int version, AlertState state, String runId) {
        Alert alert = TestArchive.alert("stray", version, state);
        alert.setKind(AlertKind.UNPLACED_RUN);
        alert.setRaised(new RunReference(runId, null, null));
        return alert;
    }

    private LaneState lane() {
        return archive.questions().lanes(Slice.ALL).get(0);
    }
}
