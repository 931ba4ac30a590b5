package io.clpulse.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

class OptionDefaultsTest {
    @TempDir
    Path folder;

    @Command(name = "run")
    static final class Run {
        @Option(names = "--job-name")
        String job = "built in";

        @Option(names = "--repeat")
        int repeat;

        @Option(names = "--strict")
        boolean strict;

        @Option(names = "--baseline", split = "\n")
        List<Path> baselines = new ArrayList<>();
    }

    @Command
    static final class Root {}

    @Test
    void aFlagBeatsAVariableWhichBeatsTheCommandsSectionWhichBeatsTheRest() throws IOException {
        String file = "options:\n  job-name: shared\n  run:\n    job-name: own\n";
        Map<String, String> variable = Map.of("CLPULSE_JOB_NAME", "${variable}");

        assertThat(parse(file, variable, "run", "--job-name", "flag").job).isEqualTo("flag");
        assertThat(parse(file, variable, "run").job).isEqualTo("${variable}");
        assertThat(parse(file, Map.of("CLPULSE_JOB_NAME", ""), "run").job).isEqualTo("own");
        assertThat(parse("options: {job-name: shared}", Map.of(), "run").job).isEqualTo("shared");
        assertThat(parse("", Map.of(), "run").job).isEqualTo("built in");
    }

    @Test
    void aSwitchThatTheFileTurnsOnStaysOnWithItsFlag() throws IOException {
        assertThat(parse("options: {strict: true}", Map.of(), "run").strict).isTrue();
        assertThat(parse("options: {strict: true}", Map.of(), "run", "--strict").strict)
                .isTrue();
        assertThat(parse("options: {strict: true}", Map.of(), "run", "--strict=false").strict)
                .isFalse();
    }

    @Test
    void pathsAreRelativeToTheFileAndAFlagReplacesItsList() throws IOException {
        String file = "options:\n  baseline: [a.txt, /b.txt]";

        assertThat(parse(file, Map.of(), "run").baselines).containsExactly(folder.resolve("a.txt"), Path.of("/b.txt"));
        assertThat(parse(file, Map.of(), "run", "--baseline", "c").baselines).containsExactly(Path.of("c"));
    }

    @Test
    void aWrongKeyOrValueSaysWhereItCameFrom() {
        assertThatThrownBy(() -> parse("options:\n  repaet: 2", Map.of(), "run"))
                .hasMessageEndingWith("clpulse.yaml:2: no command has the option --repaet");
        assertThatThrownBy(() -> parse("options:\n  walk: {repeat: 2}", Map.of(), "run"))
                .hasMessageEndingWith("clpulse.yaml:2: there is no command walk");
        assertThatThrownBy(() -> parse("options:\n  repeat: twice", Map.of(), "run"))
                .hasMessageEndingWith("clpulse.yaml:2: --repeat must be a whole number");
        assertThatThrownBy(() -> parse("options:\n  repeat: 99999999999", Map.of(), "run"))
                .hasMessageContaining("clpulse.yaml:2: --repeat");
        assertThatThrownBy(() -> parse("", Map.of("CLPULSE_STRICT", "maybe"), "run"))
                .hasMessage("CLPULSE_STRICT: --strict must be true or false");
    }

    private Run parse(String file, Map<String, String> environment, String... arguments) throws IOException {
        Run run = new Run();
        CommandLine root = new CommandLine(new Root()).addSubcommand(run);
        OptionDefaults defaults = new OptionDefaults(
                ConfigFile.read(Files.writeString(folder.resolve("clpulse.yaml"), file), environment), environment);
        defaults.check(() -> root);
        defaults.applyTo(root).parseArgs(arguments);
        return run;
    }
}
