package io.clpulse.cli.questions;

import static io.clpulse.query.questions.TestArchive.alert;
import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.PASS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QuestionCommandsTest extends CommandFixture {
    @Test
    void aDiffShowsTheSetupThatChangedButNotWhatASideDidNotRecord() throws Exception {
        List<Map<String, String>> setups = List.of(
                Map.of("device_version", "as a log words it"),
                Map.of("driver_variables", "1", "env.LP_CL", "1", "extensions", "a b", "device_version", "3.0"),
                Map.of("driver_variables", "0", "extensions", "a", "device_version", "1.2"));
        for (Map<String, String> setup : setups) {
            archive.run(setups.indexOf(setup) + 1, info -> info.setProperties(setup))
                    .test("t", Status.PASS)
                    .end();
        }

        assertThat(json(new DiffCommand(), "r1", "r2")).isEmpty();
        assertThat(json(new DiffCommand()).findValuesAsText("change"))
                .containsExactly("variable", "extension", "limit");
        assertThat(run(new DiffCommand()))
                .containsPattern("variable +LP_CL +1 +unset")
                .containsPattern("extension +b +present +absent")
                .containsPattern("limit +device_version +3.0 +1.2");
    }

    @Test
    void flakyListsRatesIterationsAndTheKernelsOfEachGroup() throws Exception {
        archive.run(1)
                .launch("racy", 2, "scan", "64", 10)
                .test("racy", PASS, FAIL, PASS, FAIL)
                .test("steady", PASS, PASS)
                .end();

        assertThat(run(new FlakyCommand()))
                .startsWith("1 flaky test of 2, 0 broken, in 1 run")
                .containsPattern("racy +flaky +2 +4 +50.0% +15.0% to 85.0% +2, 4")
                .containsPattern("scan +1 of 2 +0 of 2");
        assertThat(json(new FlakyCommand(), "--class=stable").findValuesAsText("test"))
                .containsExactly("steady");
        assertThat(json(new FlakyCommand(), "--groups")
                        .at("/0/kernels/0/failing")
                        .asInt())
                .isOne();
    }

    @Test
    void diffTimingAndExpectationsAnswerForPartOfADevicesName() throws Exception {
        archive.run(1).launch("t", 1, "scan", "64", 100_000).test("t", PASS).end();
        archive.run(2, info -> info.setDriverVersion("2.0"))
                .launch("t", 1, "scan", "64", 200_000)
                .test("t", FAIL)
                .end();
        archive.run(2, info -> info.setDevice("cpu")).test("t", PASS).end();

        assertThat(run(new DiffCommand(), "--device=GP"))
                .startsWith("1 new failure, 1 time with too few samples to judge")
                .containsPattern("Driver +unknown, then 2.0")
                .containsPattern("\\+100.0% +1, 1");
        assertThat(run(new TimingCommand(), "scan")).containsPattern("scan 64 +2 +200 us +▁█");
        assertThat(json(new TimingCommand(), "--points").findValuesAsText("position"))
                .containsExactly("1", "2");
        assertThat(run(new ExpectationsCommand(), "fails", "--device=gpu")).isEqualTo("# suite on gpu\nt,Fail\n");
        assertThatThrownBy(() -> run(new FlakyCommand(), "--device=pu"))
                .hasMessage("--device pu fits 2 devices; choose from: cpu; gpu");
        assertThatThrownBy(() -> run(new FlakyCommand(), "--suite=x"))
                .hasMessage("--suite x fits no run; choose from: suite");
    }

    @Test
    void anAcknowledgementOrMuteIsStoredAndCanBeTakenBack() throws Exception {
        archive.add(alert("abc", 1, AlertState.OPEN, "t"));

        run(new AlertsCommand(), "ack", "ab", "--note=mine");
        assertThat(run(new AlertsCommand(), "show", "abc"))
                .containsPattern("State +acknowledged\\s+Note +mine")
                .containsPattern("Last good +r6");
        run(new AlertsCommand(), "mute", "abc", "--until=2999-01-31");
        assertThat(run(new AlertsCommand())).contains("muted until 2999-01-31 00:00 UTC");
        assertThat(json(new AlertsCommand(), "clear", "abc").at("/0/state").asText())
                .isEqualTo("open");
    }

    @Test
    void aWrongActionChangesNothing() throws Exception {
        archive.add(alert("abc", 1, AlertState.OPEN, "t"));

        assertThatThrownBy(() -> run(new AlertsCommand(), "ack", "abc", "typo"))
                .hasMessageStartingWith("no alert has the id typo");
        assertThatThrownBy(() -> run(new AlertsCommand(), "ack", "abc", "--until=2d"))
                .hasMessageStartingWith("only a mute ends");
        assertThatThrownBy(() -> run(new AlertsCommand(), "mute", "abc")).hasMessageStartingWith("mute needs an end");
        assertThatThrownBy(() -> run(new AlertsCommand(), "mute", "abc", "--until=2001-01-01"))
                .hasMessageContaining("has passed");
        assertThatThrownBy(() -> run(new AlertsCommand(), "mute", "abc", "--until=01/02/2999"))
                .hasMessageStartingWith("--until takes a date");
        assertThat(json(new AlertsCommand()).findValuesAsText("state")).containsExactly("open");
    }

    @Test
    void aMuteMayEndAfterASpanOrAtATime() {
        assertThat(MuteEnd.parse("2w", Instant.EPOCH)).isEqualTo("1970-01-15T00:00:00Z");
        assertThat(MuteEnd.parse("1970-01-02T09:00+02:00", Instant.EPOCH)).isEqualTo("1970-01-02T07:00:00Z");
    }
}
