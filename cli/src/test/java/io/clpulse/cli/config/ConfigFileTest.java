package io.clpulse.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.processors.notify.Receiver;
import io.clpulse.processors.run.LabelRules;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    private static final String RECEIVERS = """
            receivers:
              chat:
                type: slack
                url: ${CHAT_URL}
              hook:
                type: webhook
                url: https://hook.example/in
                secret: whsec_c2VjcmV0
                timeout: 2.5
            routes:
              - device: NVIDIA.*
                kind: [new_failure, slowdown]
                to: chat
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "commit: javascript:{revision}",
                "commit: https://{revision}/c",
                "compare: https://git.example/{from}",
                "job: https://ci.example/{id}"
            })
    void aLinkNeedsAFixedSiteAndItsOwnPlaceholders(String link, @TempDir Path own) throws IOException {
        Path file = Files.writeString(own.resolve("links.yaml"), "links:\n  " + link + "\n");

        assertThatThrownBy(() -> ConfigFile.read(file, Map.of()).links())
                .hasMessageContainingAll("links.yaml:2", "after its host");
    }

    @Test
    void readsReceiversAndRoutesEvenAsWindowsSavesThem() throws IOException {
        NotifyConfig config = read(
                        "\uFEFF" + RECEIVERS.replace("\n", "\r\n"), Map.of("CHAT_URL", "https://chat.example/x"))
                .notifications();

        assertThat(config.receivers())
                .extracting(Receiver::name, receiver -> receiver.url().getHost(), Receiver::timeout)
                .containsExactly(
                        tuple("chat", "chat.example", Duration.ofSeconds(10)),
                        tuple("hook", "hook.example", Duration.ofMillis(2500)));
        assertThat(config.routes().get(0).kinds()).containsOnly(AlertKind.NEW_FAILURE, AlertKind.SLOWDOWN);
    }

    @Test
    void anUnsetVariableStopsAServerAndOnlyWarnsACommand() throws IOException {
        ConfigFile file = read(RECEIVERS, Map.of());
        List<String> warnings = new ArrayList<>();

        assertThatThrownBy(file::notifications)
                .hasMessageContaining("clpulse.yaml:4: url needs the environment variable CHAT_URL");
        assertThat(file.notifications(warnings::add).receivers())
                .extracting(Receiver::name)
                .containsExactly("hook");
        assertThat(warnings).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            receivers:       | recievers:             | 1: unknown key recievers
            timeout: 2.5     | timeuot: 2.5           | 9: unknown key timeuot in hook
            timeout: 2.5     | timeout: 0             | 9: timeout is a number of seconds
            timeout: 2.5     | secret: HIDDEN         | 9: secret is already set on line 8
            type: slack      | type: HIDDEN           | 3: type must be one of webhook, slack, alertmanager
            ${CHAT_URL}      | ftp://host/HIDDEN      | 4: url must be an http:// or https:// URL
            ${CHAT_URL}      | https://host/HIDDEN x  | 4: url is not a URL
            ${CHAT_URL}      | *HIDDEN                | 4: not valid YAML
            ${CHAT_URL}      | !HIDDEN!x y            | 4: not valid YAML
            ${CHAT_URL}      | a: HIDDEN              | 4: not valid YAML
            whsec_c2VjcmV0   | whsec_HIDDEN!          | 8: a secret that starts with whsec_
            NVIDIA.*         | NVIDIA(                | 11: device is not a regular expression
            slowdown         | speedup                | 12: kind must be one of
            to: chat         | to: chta               | 13: to must name one of the receivers
            """)
    void aMistakeIsRefusedWithFileAndLineAndNoSecret(String right, String wrong, String message) {
        assertThatThrownBy(
                        () -> read(RECEIVERS.replace(right, wrong), Map.of("CHAT_URL", "https://chat.example/HIDDEN"))
                                .notifications())
                .isInstanceOf(InputException.class)
                .hasMessageContaining("clpulse.yaml:" + message)
                .hasMessageNotContaining("HIDDEN")
                .hasNoCause();
    }

    @Test
    void theFileIsNamedOrLiesInTheDataFolderAndAWrappedCommandsOptionsDoNotCount() throws IOException {
        Path named = Files.writeString(folder.resolve("named.yaml"), "# nothing");

        assertThat(locate("run", "--config=" + named).path()).isEqualTo(named);
        assertThat(locate("run", "--data", "/data").path()).hasToString("/data/clpulse.yaml");
        assertThat(locate("exec", "--", "tests", "--config", "theirs").path())
                .isEqualTo(folder.resolve("clpulse.yaml"));
        assertThatThrownBy(() -> locate("run", "--config", "absent.yaml"))
                .hasMessageStartingWith("absent.yaml: no such config file");
    }

    @Test
    void readsMainBranchesAndTheAliasesOfAnyDeviceName() throws IOException {
        String file = "main_branches: [develop, release/2.x]\ndevice_aliases: {'cpu-Intel(R) @ 2.20GHz': 'pthread: é'}";

        assertThat(read(file, Map.of()).labelRules())
                .isEqualTo(new LabelRules(
                        Set.of("develop", "release/2.x"), Map.of("cpu-Intel(R) @ 2.20GHz", "pthread: é")));
        assertThat(read("", Map.of()).labelRules()).isEqualTo(LabelRules.DEFAULT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            main_branches: []             | main_branches is empty
            main_branches: release/*      | main_branches takes whole names
            main_branches: main, develop  | main_branches takes whole names
            main_branches: {a: b}         | main_branches needs a single value
            device_aliases: [a, b]        | device_aliases must hold KEY: VALUE
            device_aliases: {a: [b]}      | a needs a single value
            device_aliases: {a: " "}      | an alias needs the name
            device_aliases: {a: a}        | this alias leads to a name that line 2 replaces
            device_aliases: {a: b, b: c}  | this alias leads to a name that line 2 replaces
            """)
    void aBadBranchOrAliasIsRefusedWithFileAndLine(String line, String message) {
        assertThatThrownBy(() -> read("# labels\n" + line, Map.of()))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("clpulse.yaml:2: " + message);
    }

    @Test
    void anUnplacedRunCanBeRouted() throws IOException {
        ConfigFile file =
                read(RECEIVERS.replace("slowdown", "unplaced_run"), Map.of("CHAT_URL", "https://chat.example"));

        assertThat(file.notifications().routes().get(0).kinds()).contains(AlertKind.UNPLACED_RUN);
    }

    @Test
    void endlessNestingIsRefused() {
        assertThatThrownBy(() -> read("options: " + "[".repeat(200_000), Map.of()))
                .isInstanceOf(InputException.class);
    }

    private ConfigFile locate(String... arguments) {
        return ConfigFile.locate(arguments, Map.of(), folder);
    }

    private ConfigFile read(String text, Map<String, String> environment) throws IOException {
        return ConfigFile.read(Files.writeString(folder.resolve("clpulse.yaml"), text), environment);
    }
}
