package io.clpulse.cli.config;

import io.clpulse.ingest.delivery.ArchivePlace;
import io.clpulse.schemas.problem.InputException;
import java.lang.reflect.Field;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Gives an option that no flag sets its value: from a CLPULSE_* variable, else from the config file. */
public final class OptionDefaults implements IDefaultValueProvider {
    private final ConfigFile config;
    private final Map<String, Setting> options;
    private final Map<String, String> environment;

    public OptionDefaults(ConfigFile config, Map<String, String> environment) {
        this.config = config;
        this.options = config.options();
        this.environment = environment;
    }

    /** Call it once the root has its commands. */
    public CommandLine applyTo(CommandLine root) {
        // Otherwise a flag sets the opposite of its default, and --strict would undo the file's strict: true.
        return root.setDefaultValueProvider(this).setToggleBooleanFlags(true);
    }

    /** The file that gave this command its defaults. */
    public static ConfigFile configOf(CommandSpec command) {
        if (command.root().defaultValueProvider() instanceof OptionDefaults defaults) {
            return defaults.config;
        }
        throw new IllegalStateException(command.qualifiedName() + " was started without its option defaults");
    }

    /** Refuses keys that are no option or command. It asks for all commands only if the file has options. */
    public void check(Supplier<CommandLine> allCommands) {
        if (options.isEmpty()) {
            return;
        }
        CommandSpec root = allCommands.get().getCommandSpec();
        for (Setting setting : options.values()) {
            if (!setting.isMapping()) {
                checkOption(setting, root, "no command has the option --");
                continue;
            }
            CommandLine command = root.subcommands().get(setting.name());
            if (command == null) {
                throw setting.refused("there is no command " + setting.name());
            }
            for (Setting nested : setting.entries().values()) {
                checkOption(nested, command.getCommandSpec(), setting.name() + " has no option --");
            }
        }
    }

    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
        if (!(argument instanceof OptionSpec option)
                || option.usageHelp()
                || option.versionHelp()
                || isFlagOnly(option)) {
            return null;
        }
        try {
            String value = valueOf(option);
            // picocli would expand ${...} in a default value.
            return value == null ? null : value.replace("${", "$${");
        } catch (InputException e) {
            throw new ParameterException(option.command().commandLine(), e.getMessage());
        }
    }

    static String variableOf(String option) {
        return "CLPULSE_" + option.replace('-', '_').toUpperCase(Locale.ROOT);
    }

    private @Nullable String valueOf(OptionSpec option) {
        String name = nameOf(option);
        String variable = environment.get(variableOf(name));
        if (variable != null && !variable.isEmpty()) {
            return checked(variable, option, variableOf(name));
        }
        Setting setting = settingOf(option);
        if (setting == null) {
            return null;
        }
        List<String> values = new ArrayList<>();
        for (Setting item : setting.items()) {
            String value = checked(item.text(environment), option, item.place());
            values.add(
                    isPath(option, value) ? config.path().resolveSibling(value).toString() : value);
        }
        if (values.size() > 1 && option.splitRegex().isEmpty()) {
            throw setting.refused(name + " takes one value here");
        }
        return values.isEmpty() ? null : String.join(option.splitRegex(), values);
    }

    /** The command's own section comes before the options of all commands. */
    private @Nullable Setting settingOf(OptionSpec option) {
        CommandSpec command = option.command();
        while (command.parent() != null && command.parent().parent() != null) {
            command = command.parent();
        }
        Setting section = options.get(command.name());
        Setting own = section != null && section.isMapping() ? section.entries().get(nameOf(option)) : null;
        Setting shared = options.get(nameOf(option));
        return own != null || shared == null || shared.isMapping() ? own : shared;
    }

    /** picocli would refuse these too, but could not say where the value came from. */
    private static String checked(String value, OptionSpec option, String place) {
        Class<?> type = elementType(option);
        String expected = null;
        if (List.of(int.class, Integer.class, long.class, Long.class).contains(type)) {
            int bits = type == int.class || type == Integer.class ? Integer.SIZE : Long.SIZE;
            expected = value.matches("[-+]?\\d{1,19}") && new BigInteger(value).bitLength() < bits
                    ? null
                    : "a whole number";
        } else if (type == double.class || type == Double.class) {
            expected = value.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?") ? null : "a number";
        } else if (type == boolean.class || type == Boolean.class) {
            expected = value.matches("(?i)true|false") ? null : "true or false";
        } else if (option.completionCandidates() != null && option.converters().length == 0) {
            expected = missedChoices(value, option);
        }
        if (expected != null) {
            throw new InputException(place + ": " + option.longestName() + " must be " + expected);
        }
        return value;
    }

    /** Null if every word of the value is among the option's. An empty word is left to the option. */
    private static @Nullable String missedChoices(String value, OptionSpec option) {
        List<String> names = new ArrayList<>();
        option.completionCandidates().forEach(name -> names.add(name.toLowerCase(Locale.ROOT)));
        String[] words = option.splitRegex().isEmpty() ? new String[] {value} : value.split(option.splitRegex());
        boolean known = Arrays.stream(words)
                .map(word -> word.strip().toLowerCase(Locale.ROOT))
                .allMatch(word -> word.isEmpty() || names.contains(word));
        return known ? null : "one of " + String.join(", ", names);
    }

    private static void checkOption(Setting setting, CommandSpec command, String complaint) {
        if (optionsUnder(command).noneMatch(option -> nameOf(option).equals(setting.name()))) {
            throw setting.refused(complaint + setting.name());
        }
        if (optionsUnder(command)
                .filter(option -> nameOf(option).equals(setting.name()))
                .allMatch(OptionDefaults::isFlagOnly)) {
            throw setting.refused("--" + setting.name() + " can only be given on the command line here");
        }
    }

    private static boolean isPath(OptionSpec option, String value) {
        return elementType(option) == Path.class
                || (elementType(option) == ArchivePlace.class && !ArchivePlace.isUrl(value));
    }

    private static boolean isFlagOnly(OptionSpec option) {
        return option.userObject() instanceof Field field
                && field.getDeclaringClass().isAnnotationPresent(FlagOnly.class);
    }

    private static Stream<OptionSpec> optionsUnder(CommandSpec command) {
        return Stream.concat(
                command.options().stream(),
                command.subcommands().values().stream().flatMap(child -> optionsUnder(child.getCommandSpec())));
    }

    private static Class<?> elementType(OptionSpec option) {
        return option.auxiliaryTypes()[0];
    }

    private static String nameOf(OptionSpec option) {
        return option.longestName().replaceFirst("^-+", "");
    }
}
