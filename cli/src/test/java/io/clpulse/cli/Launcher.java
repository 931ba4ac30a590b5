package io.clpulse.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.cli.config.ConfigFile;
import io.clpulse.cli.config.OptionDefaults;
import io.clpulse.cli.terminal.Terminal;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;

/**
 * Runs clpulse in a process of its own, as a user would. The data folder is {@code data} in the working folder, unless
 * an option names another.
 */
public record Launcher(Path folder, Map<String, String> environment) {
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    public record Result(int status, String out, String err) {
        /** The output of {@code --format json}, from a command that must have exited with 0. */
        public List<Map<String, Object>> rows() {
            assertThat(status).as(err).isZero();
            try {
                return new ObjectMapper().readValue(out, new TypeReference<>() {});
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** A command that is still running. Closing it kills it. */
    public record Running(Process process, Path outFile, Path errFile) implements AutoCloseable {
        public String out() {
            return read(outFile);
        }

        public String err() {
            return read(errFile);
        }

        public void awaitErr(String text) {
            await().atMost(PATIENCE).until(() -> err().contains(text) || !process.isAlive());
            assertThat(err()).contains(text);
        }

        /** Sends a signal such as INT, TERM, STOP or CONT. */
        public void signal(String name) {
            try {
                new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .onExit()
                        .join();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public Result finish() {
            process.onExit()
                    .completeOnTimeout(process, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
            assertThat(process.isAlive()).as("still running: " + err()).isFalse();
            return new Result(process.exitValue(), out(), err());
        }

        @Override
        public void close() {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }

        private static String read(Path file) {
            try {
                return new String(Files.readAllBytes(file), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public static Launcher in(Path folder) {
        return new Launcher(
                folder, Map.of("CLPULSE_DATA", folder.resolve("data").toString()));
    }

    public Launcher with(String variable, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value);
        return new Launcher(folder, more);
    }

    public Path data() {
        return Path.of(environment.get("CLPULSE_DATA"));
    }

    /** Each argument stands as its string. */
    public Result run(Object... arguments) {
        try (Running running = start(arguments)) {
            return running.finish();
        }
    }

    public List<Map<String, Object>> sql(String query) {
        return ask("sql", "--format", "json", query).rows();
    }

    /** As {@link #run}, inside this process, for a command that only reads or is refused. A path must be absolute. */
    public Result ask(Object... arguments) {
        String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Terminal.into(out, err, () -> {
            OptionDefaults defaults = new OptionDefaults(ConfigFile.locate(words, environment, data()), environment);
            return defaults.applyTo(Main.commandLine(words[0]).setExecutionStrategy(new CommandLine.RunLast()))
                    .execute(words);
        });
        return new Result(status, out.toString(), err.toString());
    }

    public Running start(Object... arguments) {
        return launch(ChildJvm.command(Main.class, "-Xmx1g"), arguments);
    }

    /** A script of bash, in this folder and with these variables. */
    public Running startShell(String script) {
        return launch(List.of("bash", "-eo", "pipefail", "-c", script));
    }

    public Running startSlim(Object... arguments) {
        return launch(ChildJvm.slimCommand(), arguments);
    }

    private Running launch(List<String> java, Object... arguments) {
        // A test runner in the background may have been told to ignore SIGINT, and its children with it.
        List<String> command = new ArrayList<>(List.of("env", "--default-signal=INT"));
        command.addAll(java);
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        try {
            Path out = Files.createTempFile(folder, ".out", null);
            Path err = Files.createTempFile(folder, ".err", null);
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("CLPULSE_"));
            builder.environment().put("LC_ALL", "C.UTF-8");
            builder.environment().putAll(environment);
            return new Running(builder.start(), out, err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
