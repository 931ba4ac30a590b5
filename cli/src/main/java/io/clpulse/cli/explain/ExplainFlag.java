package io.clpulse.cli.explain;

import io.clpulse.cli.terminal.Terminal;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code --explain} on {@code exec} and {@code suite}. */
public final class ExplainFlag {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(names = "--explain", description = "Look for the launch behind each new cause of failure.")
    boolean wanted;

    @Mixin
    ExplainOptions options = new ExplainOptions();

    /** As {@link ExplainOptions#settings}. */
    public Explaining explaining(@Nullable Duration timeout, Map<String, String> environment) {
        if (!wanted) {
            command.commandLine().getParseResult().matchedOptions().stream()
                    .map(option -> option.longestName())
                    .filter(name -> name.matches("--(?:reference|evidence|explain-|capture-).*"))
                    .distinct()
                    .forEach(name -> Terminal.warn(name + " does nothing without --explain."));
        }
        return Explaining.ofNewCauses(wanted ? options.settings(timeout, environment) : null);
    }
}
