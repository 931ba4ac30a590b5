package io.clpulse.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.cli.archive.QueryLimits;
import io.clpulse.cli.config.ConfigFile;
import io.clpulse.cli.config.OptionDefaults;
import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.process.Installation;
import io.clpulse.cli.process.Logging;
import io.clpulse.cli.report.ReportOptions;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

@Command(
        name = "clpulse",
        description = "Runs OpenCL tests, streams their results and tells flaky from broken.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Main.Version.class,
        footer = {"", "'clpulse COMMAND --help' describes a command."})
public final class Main {
    private static final Set<String> ROOT_REQUESTS = Set.of("-h", "--help", "-V", "--version");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version and its commit.")
    boolean version;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "The config file. Default: clpulse.yaml in the data folder.")
    @Nullable
    Path config;

    private Main() {}

    public static void main(String[] arguments) {
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        Logging.silence();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            try {
                ExitStatus.report(failure);
            } finally {
                Runtime.getRuntime().halt(ExitStatus.ENVIRONMENT);
            }
        });
        // The broker's threads would keep the process alive past the end of main.
        System.exit(execute(arguments));
    }

    /** The root command with the one of this name under it, or with all of them when no command has the name. */
    static CommandLine commandLine(String name) {
        return commandLine(root -> Commands.addTo(root, name));
    }

    private static CommandLine commandLine(Consumer<CommandLine> commands) {
        CommandLine root = new CommandLine(new Main());
        commands.accept(root);
        return root.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setOut(Terminal.out())
                .setErr(Terminal.err())
                .setParameterExceptionHandler((failure, arguments) -> failEarly(arguments, explain(failure)))
                .setExecutionStrategy(Main::start)
                .setExecutionExceptionHandler((failure, command, parsed) -> fail(command, failure));
    }

    /** Reports are claimed before the command does anything, so that however it ends, no earlier one is left. */
    private static int start(ParseResult parsed) {
        List<CommandLine> chain = parsed.asCommandLineList();
        CommandLine command = chain.get(chain.size() - 1);
        if (chain.stream().noneMatch(CommandLine::isUsageHelpRequested)) {
            try {
                ReportOptions.of(command.getCommandSpec())
                        .ifPresent(reports -> reports.claim(command.getCommandSpec()));
                if (Installation.hasServer()) {
                    QueryLimits.apply(command.getCommandSpec());
                }
            } catch (InputException | EnvironmentException e) {
                return fail(command, e);
            }
        }
        return new RunLast().execute(parsed);
    }

    /** Reads what it can of a refused command line, to find its reports. Where a value is missing, a name may be an input's. */
    private static int failEarly(String[] arguments, Exception failure) {
        if (Arrays.stream(arguments).noneMatch(word -> word.startsWith("--junit") || word.startsWith("--summary"))) {
            return ExitStatus.report(failure);
        }
        CommandLine root = commandLine(arguments[0]);
        CommandLine command = root.getSubcommands().get(arguments[0]);
        if (command == null) {
            return ExitStatus.report(failure);
        }
        command.getCommandSpec().parser().collectErrors(true);
        root.getCommandSpec().parser().collectErrors(true);
        List<Exception> errors = new ArrayList<>(root.parseArgs(arguments).errors());
        if (command.getParseResult() != null) {
            errors.addAll(command.getParseResult().errors());
        }
        return errors.stream().anyMatch(MissingParameterException.class::isInstance)
                ? ExitStatus.report(failure)
                : fail(command, failure);
    }

    private static int fail(CommandLine command, Exception failure) {
        CommandSpec spec = command.getCommandSpec();
        ReportOptions.of(spec).ifPresent(reports -> reports.writeFailure(spec, failure));
        return ExitStatus.report(failure);
    }

    private static int execute(String[] arguments) {
        try {
            if (arguments.length == 0) {
                commandLine(Commands::listIn).usage(Terminal.err());
                return ExitStatus.USAGE;
            }
            if (arguments.length == 1 && ROOT_REQUESTS.contains(arguments[0])) {
                return commandLine(Commands::listIn).execute(arguments);
            }
            CommandLine root = commandLine(arguments[0]);
            Map<String, String> environment = System.getenv();
            OptionDefaults defaults = new OptionDefaults(
                    ConfigFile.locate(arguments, environment, DataOptions.defaultFolder(environment)), environment);
            defaults.check(() -> commandLine(""));
            return defaults.applyTo(root).execute(arguments);
        } catch (RuntimeException e) {
            return failEarly(arguments, e);
        } finally {
            Terminal.out().flush();
        }
    }

    private static InputException explain(ParameterException failure) {
        String command = failure.getCommandLine().getCommandSpec().qualifiedName();
        String hint = failure instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? "Did you mean " + unmatched.getSuggestions().get(0) + "?"
                : "See '" + command + " --help'.";
        return new InputException(failure.getMessage() + ". " + hint, failure);
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"clpulse " + Installation.version()};
        }
    }
}
