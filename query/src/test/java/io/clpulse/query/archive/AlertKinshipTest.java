package io.clpulse.query.archive;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.query.archive.AlertKinship.Traits;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.AlertKind;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class AlertKinshipTest {
    private static final String WRONG = "fail|a.cc:7|got #";

    @Test
    void oneTestThatBreaksAtOneRevisionIsOneCauseHoweverItFails() {
        assertThat(groups(
                        alert("a", "s", WRONG, "t", 4, 5),
                        alert("b", "s", "crash||", "t", 4, 5),
                        alert("c", "s", "fail||other", "u", 4, 5)))
                .containsExactly("ab", "c");
    }

    @Test
    void onlyAMessageTiesSuitesTogether() {
        assertThat(groups(
                        alert("a", "s", WRONG, "t", 4, 5),
                        alert("b", "z", WRONG, "u", 4, 5),
                        alert("c", "s", "various", "v", 4, 5),
                        alert("d", "z", "various", "w", 4, 5)))
                .containsExactly("ab", "c", "d");
    }

    @Test
    void aDeviceThatSkipsRevisionsJoinsOneBreakAndNotTwo() {
        assertThat(groups(
                        alert("a", "s", WRONG, "t", 4, 5),
                        alert("b", "s", WRONG, "t", 8, 9),
                        alert("c", "s", WRONG, "t", 1, 12)))
                .containsExactly("a", "bc");
    }

    private static Traits alert(String id, String suite, String cause, String test, long lastGood, long firstBad) {
        return new Traits(
                id,
                AlertKind.NEW_FAILURE,
                StoredAlert.State.OPEN,
                new Lane(suite, id),
                cause,
                test,
                "r" + firstBad,
                lastGood + 1,
                firstBad);
    }

    private static List<String> groups(Traits... alerts) {
        return new AlertKinship(List.of(alerts))
                .groups().stream()
                        .map(group -> group.stream().map(Traits::alertId).collect(Collectors.joining()))
                        .toList();
    }
}
