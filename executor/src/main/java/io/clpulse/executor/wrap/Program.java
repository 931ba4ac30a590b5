package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.clpulse.executor.host.DriverVariables;
import io.clpulse.executor.host.Host;
import io.clpulse.executor.host.ShellWords;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A command line, and the test program in it: in {@code env X=1 valgrind ./tests -v} that is {@code ./tests}. */
public final class Program {
    private static final Set<String> PREFIXES = Set.of("""
            catchsegv chrt cliloader compute-sanitizer env ionice nice nohup numactl oclgrind prime-run setarch
            stdbuf sudo taskset time timeout valgrind xvfb-run""".split("\\s+"));
    private static final Pattern INTERPRETER = Pattern.compile("(?:ba|da|z)?sh|perl|python[\\d.]*");
    private static final int BLOCK_BYTES = 1 << 20;
    private static final int OVERLAP = 100;

    private final List<String> command;
    private final int index;
    private final Path file;

    private Program(List<String> command, int index, Path file) {
        this.command = List.copyOf(command);
        this.index = index;
        this.file = file;
    }

    /** Throws an InputException when the command cannot be started. */
    public static Program of(List<String> command) {
        Program program = new Program(command, 0, executable(command.get(0)).orElseThrow(() -> refuse(command.get(0))));
        for (int index = 1; index < command.size(); index++) {
            String word = command.get(index);
            Optional<Path> next = Optional.empty();
            if (PREFIXES.contains(program.name())) {
                next = executable(word);
            } else if (program.isInterpreter() && index == program.index + 1) {
                next = file(word);
            }
            if (next.isPresent()) {
                program = new Program(command, index, next.get());
            }
        }
        return program;
    }

    /** What is known of its run before it starts. */
    public RunInfo defaults() {
        RunInfo defaults = new RunInfo();
        defaults.setSource(ShellWords.join(command));
        defaults.setHost(Host.name());
        defaults.setSuite(name());
        defaults.setHarness("exec");
        defaults.setProperties(
                DriverVariables.properties(DriverVariables.of(System.getenv(), command.subList(0, index))));
        defaults.setArguments(parse(OptionStyle.COMMON, word -> false).arguments());
        return defaults;
    }

    TestCommand parse(OptionStyle style, Predicate<String> isTest) {
        return TestCommand.of(ownCommand(), style, isTest, path -> new File(path).exists());
    }

    String name() {
        return file.getFileName().toString();
    }

    List<String> command() {
        return command;
    }

    /** The command without what only starts the program. */
    List<String> ownCommand() {
        return command.subList(index, command.size());
    }

    List<String> arguments() {
        return command.subList(index + 1, command.size());
    }

    List<String> withArguments(List<String> arguments) {
        return Stream.concat(command.subList(0, index + 1).stream(), arguments.stream())
                .toList();
    }

    /** False for {@code sh -c}, and for a script that would ignore them and run everything again. */
    boolean takesArguments() throws IOException {
        if (isInterpreter()) {
            return false;
        }
        return isBinary() || mentions(List.of("$@", "${@", "$*", "argv", "ARGV"));
    }

    /** Whether the program's file holds any of these short texts. */
    boolean mentions(List<String> texts) throws IOException {
        if (!Files.isReadable(file)) {
            return false;
        }
        try (InputStream bytes = Files.newInputStream(file)) {
            String window = "";
            for (byte[] block = bytes.readNBytes(BLOCK_BYTES);
                    block.length > 0;
                    block = bytes.readNBytes(BLOCK_BYTES)) {
                window = window.substring(Math.max(0, window.length() - OVERLAP)) + new String(block, ISO_8859_1);
                if (texts.stream().anyMatch(window::contains)) {
                    return true;
                }
            }
            return false;
        }
    }

    private boolean isBinary() throws IOException {
        try (InputStream bytes = Files.newInputStream(file)) {
            return new String(bytes.readNBytes(OVERLAP), ISO_8859_1).indexOf('\0') >= 0;
        }
    }

    /** A program that cannot be read is a binary, since an interpreter would have to read it. */
    boolean isScript() throws IOException {
        return isInterpreter() || (Files.isReadable(file) && !isBinary());
    }

    boolean isInterpreter() {
        return INTERPRETER.matcher(name()).matches();
    }

    private static Optional<Path> executable(String word) {
        Stream<String> places = word.contains("/")
                ? Stream.of(word)
                : Pattern.compile(File.pathSeparator)
                        .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                        .map(folder -> (folder.isEmpty() ? "." : folder) + "/" + word);
        return places.flatMap(place -> file(place).stream())
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static Optional<Path> file(String word) {
        try {
            return Optional.of(Path.of(word)).filter(Files::isRegularFile);
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    private static InputException refuse(String word) {
        boolean exists = file(word).isPresent();
        String reason;
        if (word.contains("/")) {
            reason = exists ? "it is not executable; use chmod +x" : "there is no such file";
        } else {
            reason = exists ? "it is not on PATH; write ./" + word : "it is not on PATH";
        }
        return new InputException("cannot run '%s': %s.".formatted(word, reason));
    }
}
