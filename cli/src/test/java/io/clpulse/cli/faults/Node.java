package io.clpulse.cli.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.cli.ChildJvm;
import io.clpulse.cli.Main;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A small JVM that can be killed, frozen and started again. Its standard error goes to NAME.log. */
final class Node implements AutoCloseable {
    private static final Set<Node> STARTED = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> STARTED.forEach(node -> node.process.destroyForcibly())));
    }

    private final Path folder;
    private final String name;
    private final Class<?> main;
    private final Consumer<String> listener;
    private final Map<String, String> environment;
    private List<String> arguments;
    private Process process;
    private Thread reader;
    private long logBytesAtStart;

    Node(Path folder, String name, Class<?> main, Consumer<String> listener, List<?> arguments) {
        this(folder, name, main, listener, arguments, Map.of());
    }

    Node(
            Path folder,
            String name,
            Class<?> main,
            Consumer<String> listener,
            List<?> arguments,
            Map<String, String> environment) {
        this.environment = environment;
        this.folder = folder;
        this.name = name;
        this.main = main;
        this.listener = listener;
        start(arguments);
        STARTED.add(this);
    }

    static Node clpulse(Path folder, String name, List<?> arguments) {
        return new Node(folder, name, Main.class, line -> {}, arguments);
    }

    /** Runs a system command, which must succeed. */
    static void system(Object... command) {
        try {
            Process process = new ProcessBuilder(
                            Arrays.stream(command).map(String::valueOf).toList())
                    .redirectErrorStream(true)
                    .start();
            String said = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue())
                    .as(command[0] + ": " + said)
                    .isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void restart() {
        start(arguments);
    }

    void start(List<?> newArguments) {
        arguments = newArguments.stream().map(String::valueOf).toList();
        List<String> command =
                new ArrayList<>(ChildJvm.command(main, "-Xms48m", "-Xmx384m", "-Djava.io.tmpdir=" + scratch()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.appendTo(log().toFile()));
        builder.environment().keySet().removeIf(variable -> variable.startsWith("CLPULSE_"));
        builder.environment().putAll(environment);
        try {
            // A killed JVM leaves the native libraries that it unpacked.
            system("rm", "-rf", scratch());
            Files.createDirectories(scratch());
            logBytesAtStart = log().toFile().length();
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        BufferedReader output = process.inputReader(UTF_8);
        reader = new Thread(() -> output.lines().forEach(listener), name);
        reader.setDaemon(true);
        reader.start();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void checkAlive() {
        assertThat(isAlive()).as("%s runs; see %s", name, log()).isTrue();
    }

    String loggedSinceStart() throws IOException {
        try (InputStream logged = Files.newInputStream(log())) {
            logged.skipNBytes(logBytesAtStart);
            return new String(logged.readAllBytes(), UTF_8);
        }
    }

    void tell(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void signal(String signal) {
        system("sh", "-c", "kill -" + signal + " " + process.pid());
    }

    /** Makes every write to a file fail, or succeed again. It takes no privilege. */
    void forbidWrites(boolean forbidden) {
        system(
                "sh",
                "-c",
                "prlimit --pid %d --fsize=%s: || ! kill -0 %1$d"
                        .formatted(process.pid(), forbidden ? "0" : "unlimited"));
    }

    List<Path> openFiles() throws IOException {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> descriptors =
                Files.newDirectoryStream(Path.of("/proc", Long.toString(process.pid()), "fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    files.add(Files.readSymbolicLink(descriptor));
                } catch (NoSuchFileException closed) {
                    continue;
                }
            }
        }
        return files;
    }

    /** Returns the exit status, once all of the output has been heard. */
    int awaitExit() {
        Waits.until(name + " has ended", () -> !process.isAlive() && !reader.isAlive());
        return process.exitValue();
    }

    void awaitSuccess() {
        assertThat(awaitExit()).as("exit status of %s; see %s", name, log()).isZero();
    }

    /** Sends SIGKILL, and leaves the pipes open for what the process has already said. */
    void kill() {
        process.toHandle().destroyForcibly();
        awaitExit();
    }

    @Override
    public void close() {
        kill();
    }

    private Path log() {
        return folder.resolve(name + ".log");
    }

    private Path scratch() {
        return folder.resolve("tmp").resolve(name);
    }
}
