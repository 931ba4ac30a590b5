package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.clpulse.executor.host.DriverVariables;
import io.clpulse.executor.host.Host;
import io.clpulse.executor.host.ShellWords;
import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Variables;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A command line, and the test program in it: in {@code env X=1 valgrind ./tests -v} that is {@code ./tests}. */
public final class Program {
    private static final Set<String> PREFIXES = Set.of("""
            catchsegv chrt cliloader compute-sanitizer env ionice nice nohup numactl oclgrind prime-run setarch
            stdbuf sudo taskset time timeout valgrind xvfb-run""".split("\\s+"));
    private static final Pattern INTERPRETER = Pattern.compile("(?:ba|da|z)?sh|perl|python[\\d.]*");
    private static final Pattern REPORT_REQUEST =
            Pattern.compile("(?:" + Cts.REPORT + "|GTEST_OUTPUT|--gtest_output|--junit-?xml)(?:=|$)");
    private static final int BLOCK_BYTES = 1 << 20;
    private static final int OVERLAP = 100;

    private final List<String> command;
    private final int index;
    private final Path file;
    private final Surroundings surroundings;
    private final @Nullable Path results;
    private @Nullable List<ChosenDevice.Family> families;
    private @Nullable List<String> listed;
    private @Nullable CtsReport ctsReport;

    private Program(List<String> command, int index, Path file, Surroundings surroundings, @Nullable Path results) {
        this.command = List.copyOf(command);
        this.index = index;
        this.file = file;
        this.surroundings = surroundings;
        this.results = results;
    }

    /** In our own folder and environment. Throws an InputException when the command cannot be started. */
    public static Program of(List<String> command) {
        return resolve(command, Surroundings.OURS);
    }

    /** The same for an entry of a suite. Each entry needs its own on each device, at its turn. */
    public static Program of(CommandEntry entry) {
        return resolve(entry.command(), Surroundings.of(entry));
    }

    private static Program resolve(List<String> command, Surroundings surroundings) {
        String first = command.get(0);
        Path start = surroundings.executable(first).orElseThrow(() -> refuse(first, surroundings));
        Program program = new Program(command, 0, start, surroundings, null);
        for (int index = 1; index < command.size(); index++) {
            String word = command.get(index);
            Optional<Path> next = Optional.empty();
            if (PREFIXES.contains(program.name())) {
                next = surroundings.executable(word);
            } else if (program.isInterpreter() && index == program.index + 1) {
                next = surroundings.file(word);
            }
            if (next.isPresent()) {
                program = new Program(command, index, next.get(), surroundings, null);
            }
        }
        return program;
    }

    /** The same program, told to use this device. {@link ChosenDevice#watch} sees whether it does. */
    public Program on(ChosenDevice device) {
        Set<String> chosen =
                device.variables(List.of(ChosenDevice.Family.values())).keySet();
        List<String> words = new ArrayList<>(command.subList(0, index + 1));
        words.removeIf(word -> word.contains("=") && chosen.contains(word.substring(0, word.indexOf('='))));
        int own = words.size() - 1;
        try {
            words.addAll(device.arguments(this));
        } catch (IOException e) {
            throw new InputException("cannot read %s: %s.".formatted(file, Problems.reason(e)), e);
        }
        return new Program(words, own, file, surroundings.on(device), results);
    }

    /** The same program, whose verdicts are also in a report that each of its processes writes. */
    public Program withResults(Path report) {
        if (Files.isDirectory(report)) {
            throw new InputException("--results takes a file, and %s is a folder.".formatted(report));
        }
        return new Program(command, index, file, surroundings, report);
    }

    Program with(Variables more) {
        return new Program(command, index, file, surroundings.with(more), results);
    }

    /** The same program, with nothing that asks its harness for a report. */
    Program withoutReports() {
        List<String> words = withoutReports(command);
        int own = withoutReports(command.subList(0, index)).size();
        Variables unset = new Variables(Map.of(), Set.of(Cts.REPORT, "GTEST_OUTPUT"));
        return new Program(words, own, file, surroundings.with(unset), results);
    }

    private static List<String> withoutReports(List<String> words) {
        return IntStream.range(0, words.size())
                .filter(at -> !REPORT_REQUEST.matcher(words.get(at)).lookingAt())
                .filter(at -> at == 0
                        || !REPORT_REQUEST.matcher(words.get(at - 1) + "=").matches())
                .mapToObj(words::get)
                .toList();
    }

    /** The invocation with these values in place of those that an {@code env} in it gives. */
    Invocation imposing(Map<String, String> variables, Invocation invocation) {
        List<String> words = new ArrayList<>(invocation.command());
        variables.forEach(
                (name, value) -> words.replaceAll(word -> word.startsWith(name + "=") ? name + "=" + value : word));
        return new Invocation(words, invocation.unset());
    }

    /** What the program finds, after any {@code env} in the command. */
    public Map<String, String> foundEnvironment() {
        return DriverVariables.after(environment(), command.subList(0, index));
    }

    /** A shell command that runs the whole program again. */
    public String rerun() {
        return RerunCommand.of(surroundings, command, deviceFamilies());
    }

    /** Those whose variables may choose its device. */
    synchronized List<ChosenDevice.Family> deviceFamilies() {
        if (families == null) {
            try {
                families = surroundings.device() == null ? List.of() : ChosenDevice.Family.of(this);
            } catch (IOException e) {
                families = List.of(ChosenDevice.Family.values());
            }
        }
        return families;
    }

    /** The names of all its tests, for which it is asked once. */
    synchronized List<String> remembered(Supplier<List<String>> listing) {
        if (listed == null) {
            listed = listing.get();
        }
        return listed;
    }

    /** Takes the names of the devices that one of its processes used. */
    void checkDevice(Set<String> used) {
        ChosenDevice chosen = surroundings.device();
        CommandEntry entry = surroundings.entry();
        if (chosen != null) {
            chosen.check(entry == null ? name() : entry.name(), Set.copyOf(used));
        }
    }

    Optional<Path> results() {
        return Optional.ofNullable(results);
    }

    /** One for all its processes, if the user asked for that file. */
    synchronized Optional<CtsReport> ctsReport() {
        if (ctsReport == null) {
            String given = Cts.REPORT + "=";
            ctsReport = command.subList(0, index).stream()
                    .filter(word -> word.startsWith(given))
                    .map(word -> word.substring(given.length()))
                    .reduce((earlier, later) -> later)
                    .or(() -> Optional.ofNullable(environment().get(Cts.REPORT)))
                    .filter(name -> !name.isEmpty())
                    .flatMap(surroundings::path)
                    .map(path -> new CtsReport(
                            path, command.get(index), String.join(" ", new CtsArguments(arguments()).options())))
                    .orElse(null);
        }
        return Optional.ofNullable(ctsReport);
    }

    /** Starts one of this program's invocations in its folder and environment. */
    ProcessBuilder builder(Invocation invocation) {
        return surroundings.builder(invocation);
    }

    /** What the command is started with, before any {@code env} in it. */
    Map<String, String> environment() {
        return surroundings.environment();
    }

    Surroundings surroundings() {
        return surroundings;
    }

    /** What is known of its run before it starts. */
    public RunInfo defaults() {
        RunInfo defaults = new RunInfo();
        defaults.setSource(ShellWords.join(command));
        defaults.setHost(Host.name());
        defaults.setSuite(Pytest.firstOwnArgument(this).isPresent() ? "pytest" : name());
        defaults.setHarness("exec");
        defaults.setProperties(
                DriverVariables.properties(DriverVariables.of(environment(), command.subList(0, index))));
        defaults.setArguments(parse(OptionStyle.COMMON, word -> false).arguments());
        return defaults;
    }

    TestCommand parse(OptionStyle style, Predicate<String> isTest) {
        return TestCommand.of(ownCommand(), style, isTest, surroundings::exists);
    }

    public String name() {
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

    private static InputException refuse(String word, Surroundings surroundings) {
        boolean exists = surroundings.file(word).isPresent();
        String reason;
        if (word.contains("/")) {
            reason = exists ? "it is not executable; use chmod +x" : "there is no such file";
        } else {
            reason = exists ? "it is not on PATH; write ./" + word : "it is not on PATH";
        }
        return new InputException("cannot run '%s': %s.".formatted(word, reason));
    }
}
