package io.clpulse.cli.execute;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.cli.Launcher;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunStarted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class SuiteIT {
    private static final Path PROJECT = Path.of("src/test/resources/io/clpulse/cli/execute/ctest");

    @TempDir
    Path folder;

    @Test
    void aCtestProjectGetsCtestsVerdicts() throws IOException {
        tool("cmake", "-S", PROJECT.toAbsolutePath().toString(), "-B", ".");
        Map<String, String> ctests = Pattern.compile(
                        "Test +#\\d+: (\\w+) \\.*[ *]*(Not Run \\(Disabled|[A-Z][a-z]+|Subprocess)")
                .matcher(tool("ctest", "-j3"))
                .results()
                .collect(toMap(line -> line.group(1), line -> switch (line.group(2)) {
                    case "Passed" -> "pass";
                    case "Skipped" -> "skip";
                    case "Timeout" -> "timeout";
                    case "Exception", "Subprocess" -> "crash";
                    case "Not Run (Disabled" -> "disabled";
                    default -> line.group(1).equals("needs_broken_set_up") ? "not_run" : "fail";
                }));

        Launcher.Result result = Launcher.in(folder).run("suite", ".", "--jobs", 3, "--out", "run.avro");

        assertThat(result.status()).as(result.err()).isEqualTo(1);
        assertThat(ctests).hasSize(30).containsEntry("variables", "pass").containsEntry("built_by_a_fixture", "pass");
        assertThat(recorded().statuses()).containsExactlyInAnyOrderEntriesOf(ctests);
    }

    @Test
    void piglitsProfileGetsPiglitsNamesAndVerdictsWithLaunchesUnderTheirTests() throws IOException {
        String some = "^(api@clgetdeviceids|api@clcreatebuffer|custom@run simple kernel|program@check predefined.*"
                + "|program@execute@get-global-id|program@build@include-directories|program@build@fail@add-diff.*)$";
        tool("env", "PIGLIT_COMPRESSION=none", "piglit", "run", "-c", "-t", some, "cl", "piglits");
        Map<String, String> piglits = new HashMap<>();
        JsonNode results = new ObjectMapper()
                .readTree(folder.resolve("piglits/results.json").toFile());
        results.path("tests").properties().forEach(test -> {
            piglits.put(test.getKey(), test.getValue().path("result").asText());
            test.getValue().path("subtests").properties().stream()
                    .filter(subtest -> !subtest.getKey().equals("__type__"))
                    .forEach(subtest -> piglits.put(
                            test.getKey() + "@" + subtest.getKey(),
                            subtest.getValue().asText()));
        });

        Launcher.in(folder).run("suite", "piglit:cl", "--filter", some, "--jobs", 2, "--out", "run.avro");

        assertThat(results.path("tests")).hasSize(7);
        assertThat(recorded().statuses()).containsExactlyInAnyOrderEntriesOf(piglits);
        assertThat(recorded().all(Launch.class).map(Launch::getTest))
                .contains("custom@run simple kernel", "program@execute@get-global-id")
                .doesNotContainNull();
    }

    @Test
    void aListsRowsRunInTheirFoldersUnderItsSuiteFilesBaselineAndAMissingProgramFailsAlone() throws IOException {
        Path program = Files.writeString(
                Files.createDirectories(folder.resolve("cts/basic")).resolve("test_basic"), """
                #!/bin/sh
                test -f test_basic || exit 9
                echo ' Initializing random seed to 0.'
                printf 'a...\\na passed\\nb...\\nb FAILED\\nFAILED 1 of 2 tests.\\n'
                exit 1
                """);
        assertThat(program.toFile().setExecutable(true)).isTrue();
        Files.writeString(folder.resolve("cts/quick.csv"), """
                Gone,gone/test_gone
                CL_DEVICE_TYPE_CUSTOM,Elsewhere,basic/test_basic
                Basic Ops,basic/test_basic
                """);
        Files.writeString(folder.resolve("fails.txt"), "Basic Ops@b,Fail\n");
        Files.writeString(folder.resolve("all.yaml"), "baseline: fails.txt\nentries:\n- source: cts/quick.csv\n");

        Launcher.Result result = Launcher.in(folder).run("suite", "all.yaml", "--out", "run.avro");

        assertThat(result.status()).as(result.err()).isEqualTo(1);
        assertThat(recorded().statuses())
                .isEqualTo(Map.of("Gone", "fail", "Basic Ops@a", "pass", "Basic Ops@b", "expected_fail"));
    }

    @Test
    void aShardRunsWhatItListsAndRecordsItsSelection() throws IOException {
        Files.writeString(folder.resolve("list.csv"), "a,/bin/true\nb,/bin/true\nc,/bin/true\n");
        Launcher clpulse = Launcher.in(folder);

        assertThat(clpulse.run("suite", "list.csv", "--shard", "1/2", "--list", "--format", "json")
                        .rows())
                .containsExactly(Map.of("test", "a"), Map.of("test", "c"));
        assertThat(clpulse.run("suite", "list.csv", "--shard", "1/2", "--out", "run.avro")
                        .status())
                .isZero();
        assertThat(recorded().statuses()).containsOnlyKeys("a", "c");
        assertThat(recorded()
                        .all(RunStarted.class)
                        .map(started -> started.getInfo().getSelection()))
                .containsExactly("--shard 1/2");
    }

    @Test
    void aMalformedListStopsTheCommandBeforeAnyRun() throws IOException {
        Files.writeString(folder.resolve("list.csv"), "a,/bin/true\nno comma\n");

        Launcher.Result result = Launcher.in(folder).run("suite", "list.csv", "--out", "run.avro");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("list.csv:2: ");
        assertThat(folder.resolve("run.avro")).doesNotExist();
    }

    private Recorded recorded() throws IOException {
        return Recorded.in(folder.resolve("run.avro"));
    }

    private String tool(String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }
}
