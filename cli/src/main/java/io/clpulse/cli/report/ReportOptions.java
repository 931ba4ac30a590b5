package io.clpulse.cli.report;

import io.clpulse.cli.questions.JunitReport;
import io.clpulse.cli.questions.Ruling;
import io.clpulse.cli.questions.RunResults;
import io.clpulse.cli.questions.StepSummary;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The files that give a CI job a command's results. They are claimed as it starts, and written once, however it ends. */
public final class ReportOptions {
    /** GitHub drops the whole summary of a step that is above 1 MiB. The rest is left for the step's other commands. */
    private static final long MOST_SUMMARY_BYTES = 900_000;

    @Option(names = "--junit", paramLabel = "FILE", description = "Also write the judged results as JUnit XML.")
    @Nullable
    Path junit;

    @Option(
            names = "--summary",
            paramLabel = "FILE",
            description = "Also write them as Markdown. The file that GITHUB_STEP_SUMMARY names is added to.")
    @Nullable
    Path summary;

    private @Nullable ReportFile junitFile;
    private @Nullable ReportFile summaryFile;
    private @Nullable Path scratch;
    private boolean claimed;

    /** Empty for a command that makes no runs, or is only asked to list its tests. */
    public static Optional<ReportOptions> of(CommandSpec command) {
        OptionSpec list = command.findOption("--list");
        if (list != null && Boolean.TRUE.equals(list.getValue())) {
            return Optional.empty();
        }
        return command.userObject() instanceof ReportOptions own
                ? Optional.of(own)
                : command.mixins().values().stream()
                        .flatMap(mixin -> of(mixin).stream())
                        .findAny();
    }

    /** Throws if a file cannot be written, or is one that the command also uses for something else. */
    public synchronized void claim(CommandSpec command) {
        if (claimed) {
            return;
        }
        claimed = true;
        try {
            if (junit != null) {
                requireUnused("--junit", junit, command);
                junitFile = ReportFile.claim("--junit", junit, false);
            }
        } finally {
            if (summary != null) {
                requireUnused("--summary", summary, command);
                summaryFile =
                        ReportFile.claim("--summary", summary, isSame(summary, System.getenv("GITHUB_STEP_SUMMARY")));
            }
        }
    }

    public synchronized boolean areWanted() {
        return junitFile != null || summaryFile != null;
    }

    public CommandRun record() {
        return new CommandRun(scratchFile());
    }

    /** A new name in a folder that goes once the reports are written. */
    public synchronized Path scratchFile() {
        if (scratch == null) {
            try {
                scratch = Files.createTempDirectory("clpulse-reports");
            } catch (IOException e) {
                throw Problems.cannotWrite(FileUtils.getTempDirectory().toPath(), e);
            }
        }
        return scratch.resolve(UUID.randomUUID().toString());
    }

    /** Only the first call writes. */
    public synchronized void write(List<RunResults> runs, Ruling ruling) {
        ReportFile xml = junitFile;
        ReportFile markdown = summaryFile;
        junitFile = null;
        summaryFile = null;
        try {
            if (xml != null) {
                xml.write(out -> JunitReport.print(runs, ruling, out));
            }
            if (markdown != null) {
                String text = new StepSummary(runs, ruling).markdown(MOST_SUMMARY_BYTES - markdown.bytesHeld());
                markdown.write(out -> out.print(text));
            }
        } finally {
            FileUtils.deleteQuietly(scratch == null ? null : scratch.toFile());
        }
    }

    /** For a command that ends before it has results. The user is told of this failure, which no other may hide. */
    public void writeFailure(CommandSpec command, Throwable failure) {
        for (Runnable step : List.<Runnable>of(
                () -> claim(command), () -> write(List.of(), Ruling.broken(Problems.reason(failure))))) {
            try {
                step.run();
            } catch (InputException | EnvironmentException e) {
                failure.addSuppressed(e);
            }
        }
    }

    private static void requireUnused(String option, Path file, CommandSpec command) {
        for (ArgSpec argument : command.args()) {
            String name = argument instanceof OptionSpec other ? other.longestName() : argument.paramLabel();
            boolean takesFiles = argument.isPositional() || argument.auxiliaryTypes()[0] == Path.class;
            Object value = argument.getValue();
            Stream<?> values = value instanceof Collection<?> several ? several.stream() : Stream.ofNullable(value);
            if (takesFiles && !name.equals(option) && values.anyMatch(other -> isSame(file, other.toString()))) {
                throw new InputException("%s would overwrite %s, which is also given as %s. Name another file."
                        .formatted(option, file, name));
            }
        }
    }

    private static boolean isSame(Path file, @Nullable String other) {
        try {
            return other != null && file.toFile().getCanonicalFile().equals(new File(other).getCanonicalFile());
        } catch (IOException e) {
            return false;
        }
    }
}
