package io.clpulse.cli.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Ordering;
import io.clpulse.executor.source.SourceSettings;
import io.clpulse.executor.source.Variables;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuiteFileTest {
    @TempDir
    Path folder;

    @Test
    void combinesSourcesAndCommandsWithPathsFromTheFile() throws IOException {
        Files.createDirectory(folder.resolve("cts"));
        Files.writeString(folder.resolve("cts/list.csv"), "Basic,basic/test_basic\n");
        Files.writeString(folder.resolve("cts/fails.txt"), "");
        Files.writeString(folder.resolve("cts/all.yml"), "baseline: fails.txt\nentries:\n- source: list.csv\n");

        SuiteDefinition suite = read("""
                env: {A: shared, B: "${OUTER}/b"}
                entries:
                  - source: cts/all.yml
                  - {source: cts/list.csv, name: again, env: {A: own}}
                  - name: blur
                    command: ./blur --size "3 3"
                    folder: build
                    timeout: 1.5
                    serial: true
                """);

        List<CommandEntry> entries =
                suite.plan().entries().stream().map(CommandEntry.class::cast).toList();
        assertThat(suite.plan().suite()).isEqualTo("nightly");
        assertThat(suite.baselines()).containsExactly(folder.resolve("cts/fails.txt"));
        assertThat(entries)
                .extracting(
                        CommandEntry::name,
                        CommandEntry::folder,
                        entry -> entry.variables().set())
                .containsExactly(
                        tuple("Basic", folder.resolve("cts/basic"), Map.of("A", "shared", "B", "/outer/b")),
                        tuple("again@Basic", folder.resolve("cts/basic"), Map.of("A", "own", "B", "/outer/b")),
                        tuple("blur", folder.resolve("build"), Map.of("A", "shared", "B", "/outer/b")));
        assertThat(entries.get(2))
                .extracting(CommandEntry::command, CommandEntry::timeout, CommandEntry::ordering)
                .containsExactly(List.of("./blur", "--size", "3 3"), Duration.ofMillis(1500), Ordering.SERIAL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            - {name: b, comand: x}                 | unknown key comand
            - {name: a, command: x}                | there is already an entry 'a'
            - {command: x}                         | needs the key name
            - {name: b, command: []}               | the command is empty
            - {name: b, command: x, timeout: soon} | timeout is a number of seconds
            - {name: b, command: x, name: c}       | name is already set on line 3
            - {name: b, command: ["${UNSET}"]}     | needs the environment variable UNSET
            - {source: x.csv, command: x}          | unknown key command
            - source: absent.csv                   | there is no file or folder 'absent.csv'
            - source: ./nightly.yaml               | includes itself
            - just a line                          | an entry is
            skips: absent.txt                      | there is no file
            """)
    void aMistakeIsRefusedWithItsLine(String line, String problem) {
        assertThatThrownBy(() -> read("entries:\n- {name: a, command: x}\n" + line))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("nightly.yaml:3: ", problem);
    }

    private SuiteDefinition read(String text) throws IOException {
        return SuiteDefinition.read(
                Files.writeString(folder.resolve("nightly.yaml"), text).toString(),
                new SourceSettings(Map.of("OUTER", "/outer"), Variables.NONE, false, null));
    }
}
