package io.clpulse.query.questions;

import static io.clpulse.query.questions.TestArchive.alert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.query.questions.StoredAlert.State;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.storage.AlertAction;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AlertsTest extends ArchiveFixture {
    @Test
    void eachAlertComesOnceInItsLatestStateWithOpenOnesFirst() {
        archive.add(alert("a-over", 1, AlertState.OPEN, "t"));
        archive.add(alert("a-over", 2, AlertState.RESOLVED, "t"));
        archive.add(alert("b-seen", 1, AlertState.OPEN));
        archive.add(alert("c-grown", 1, AlertState.OPEN, "t"));
        archive.add(alert("c-grown", 2, AlertState.OPEN, "u", "t"));
        Questions questions = archive.questions();
        archive.archive().recordAlertAction(List.of("b-seen"), AlertAction.ACK, null, "mine");

        assertThat(questions
                        .alerts(Scope.ALL, EnumSet.allOf(State.class), Set.of(), Slice.ALL)
                        .listed())
                .extracting(
                        StoredAlert::alertId,
                        StoredAlert::state,
                        found -> found.tests().size())
                .containsExactly(
                        tuple("c-grown", State.OPEN, 2),
                        tuple("b-seen", State.ACKNOWLEDGED, 0),
                        tuple("a-over", State.RESOLVED, 1));
        Found<StoredAlert> page = questions.alerts(Scope.ALL, StoredAlert.UNRESOLVED, Set.of(), new Slice(1, 1));
        assertThat(page.total()).isEqualTo(2);
        assertThat(page.listed()).extracting(StoredAlert::note).containsExactly("mine");
        assertThat(questions
                        .alerts(Scope.ALL, StoredAlert.UNRESOLVED, Set.of(AlertKind.SLOWDOWN), Slice.ALL)
                        .listed())
                .isEmpty();
    }

    @Test
    void theStartOfAnIdMustFitOneAlert() {
        archive.add(alert("abc1", 1, AlertState.OPEN, "t"));
        archive.add(alert("abd2", 1, AlertState.OPEN, "t"));
        Questions questions = archive.questions();

        assertThat(questions.findAlert("abc", 1).alertId()).isEqualTo("abc1");
        assertThatThrownBy(() -> questions.findAlert("ab", 1))
                .hasMessage("ab starts the ids of 2 alerts; give more of the id");
        assertThatThrownBy(() -> questions.findAlert("x", 1)).hasMessageStartingWith("no alert has the id x");
    }
}
