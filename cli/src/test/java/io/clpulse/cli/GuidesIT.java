package io.clpulse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.executor.host.ShellWords;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each guide's commands in order. A command must exit with 0, unless a comment says that it exits with 1. */
@Tag("long")
class GuidesIT {
    private static final Path SOURCES = Path.of("..").toAbsolutePath().normalize();
    private static final Pattern COMMANDS = Pattern.compile("(?ms)^```sh\n(?!# Yours:)(.*?)^```$");
    private static final Map<String, List<String>> SHOWN = Map.of(
            "cts", List.of("Copies@copy_fails", "FAILED: quick", "PASSED: quick", "1 with another status"),
            "merge-gate", List.of("Not excused", "Doubling.ByAdding", "Excused", "Doubling.ByShifting", "Gate failed"),
            "compare-drivers",
                    List.of("1 new failure", "Doubling.ByMultiplying", "wrong_output in kernel by_multiplying"),
            "bug-report",
                    List.of("wrong_output in kernel by_multiplying", "is the first bad commit", "the guilty commit"),
            "lab-server", List.of("Stored by http://127.0.0.1", "/build?of=run:", "smoke"));

    @TempDir
    static Path built;

    @BeforeAll
    static void compile() throws IOException {
        Files.writeString(
                Files.createDirectory(built.resolve("bin")).resolve("clpulse"),
                "#!/bin/sh\nexec " + ShellWords.join(ChildJvm.command(Main.class)) + " \"$@\"\n");
        run(built, """
                chmod +x bin/clpulse
                ln -s "$sources/packaging/examples" examples
                samples=$sources/executor/src/test/resources/io/clpulse/executor/wrap
                gcc -o cts_sample "$samples/cts_sample.c" -lOpenCL
                gcc -shared -fPIC -o driver "$samples/faulty_driver.c"
                g++ -o opencl_tests "$sources/cli/src/test/resources/io/clpulse/cli/session/opencl_tests.cc" -lgtest -lgtest_main -lOpenCL -pthread
                """);
    }

    static List<String> guides() throws IOException {
        try (Stream<Path> files = Files.list(SOURCES.resolve("docs/guides"))) {
            return files.map(file -> file.getFileName().toString().replace(".md", ""))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("guides")
    void aGuidesCommandsDoWhatItSays(String guide, @TempDir Path folder) throws IOException {
        String commands = COMMANDS.matcher(Files.readString(SOURCES.resolve("docs/guides/" + guide + ".md")))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining())
                .replaceAll(" +# exits 1.*", " && exit 9 || test \\$? = 1");

        String out = run(
                folder,
                "source \"$sources/cli/src/test/resources/io/clpulse/cli/guides.sh\"\n" + guide + "\n" + commands);

        assertThat(out).containsSubsequence(SHOWN.get(guide));
    }

    private static String run(Path folder, String script) {
        Launcher shell = Launcher.in(folder)
                .with("built", built.toString())
                .with("sources", SOURCES.toString())
                .with("PATH", built.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
        try (Launcher.Running running = shell.startShell(script)) {
            Launcher.Result result = running.finish();
            assertThat(result.status()).as(result.out() + result.err()).isZero();
            return result.out();
        }
    }
}
