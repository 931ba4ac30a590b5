package io.clpulse.cli.suite;

import io.clpulse.cli.config.Setting;
import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.CommandEntry.Reading;
import io.clpulse.executor.source.EntryNames;
import io.clpulse.executor.source.Ordering;
import io.clpulse.executor.source.Plan;
import io.clpulse.executor.source.PlanEntry;
import io.clpulse.executor.source.SourceSettings;
import io.clpulse.executor.source.Variables;
import io.clpulse.executor.source.WrittenCommand;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** A YAML file that combines sources and commands. Its paths are relative to it. */
final class SuiteFile {
    private static final List<String> KEYS = List.of("name", "env", "baseline", "flakes", "skips", "entries");
    private static final List<String> SOURCE_KEYS = List.of("source", "name", "env", "build_config");
    private static final List<String> COMMAND_KEYS =
            List.of("command", "name", "env", "folder", "timeout", "serial", "read_output");
    private static final int DEEPEST = 16;
    private static final int MOST_ENTRIES = 200_000;

    private final Path file;
    private final Path folder;
    private final SourceSettings settings;
    private final List<Path> chain;
    private final EntryNames names = new EntryNames();
    private final List<PlanEntry> entries = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<Path> baselines = new ArrayList<>();
    private final List<Path> flakes = new ArrayList<>();
    private final List<Path> skips = new ArrayList<>();

    private SuiteFile(Path file, SourceSettings settings, List<Path> chain) {
        this.file = file;
        this.folder = file.resolveSibling("");
        this.settings = settings;
        this.chain = chain;
    }

    /** The includers are the real paths of the files that led here. */
    static SuiteDefinition read(Path file, SourceSettings settings, List<Path> includers) {
        Path real;
        try {
            real = file.toRealPath();
        } catch (IOException e) {
            throw new InputException("cannot read %s: %s.".formatted(file, Problems.reason(e)), e);
        }
        if (includers.contains(real)) {
            throw new InputException(file + " includes itself");
        }
        if (includers.size() == DEEPEST) {
            throw new InputException("suite files include each other more than " + DEEPEST + " deep");
        }
        List<Path> chain = Stream.concat(includers.stream(), Stream.of(real)).toList();
        return new SuiteFile(file, settings, chain)
                .define(Setting.read(file)
                        .orElseThrow(() -> new InputException(file + ":1: the file needs the key entries")));
    }

    private SuiteDefinition define(Setting root) {
        Map<String, Setting> keys = root.entries(KEYS);
        Variables variables = variables(keys.get("env"), Variables.NONE);
        baselines.addAll(files(keys.get("baseline")));
        flakes.addAll(files(keys.get("flakes")));
        skips.addAll(files(keys.get("skips")));
        Setting list = root.required("entries");
        for (Setting item : list.items()) {
            if (!item.isMapping()) {
                throw item.refused("an entry is 'source: PATH', or 'name: NAME' with 'command: COMMAND'");
            }
            if (item.namedEntries().containsKey("source")) {
                include(item, variables);
            } else {
                add(item, command(item, variables));
            }
        }
        if (entries.isEmpty()) {
            throw list.refused("entries needs at least one entry");
        }
        Setting name = keys.get("name");
        String suite = name == null ? FilenameUtils.getBaseName(file.toString()) : name(name);
        return new SuiteDefinition(new Plan(suite, entries, warnings), baselines, flakes, skips);
    }

    private void include(Setting item, Variables shared) {
        Map<String, Setting> keys = item.entries(SOURCE_KEYS);
        Variables variables = variables(keys.get("env"), shared);
        Setting source = item.required("source");
        Setting config = keys.get("build_config");
        SourceSettings inner = new SourceSettings(
                settings.inherited(),
                settings.variables().then(variables),
                settings.hasTimeout(),
                config == null ? settings.buildConfig() : text(config));
        String named = text(source);
        SuiteDefinition included;
        try {
            included = SuiteDefinition.read(named, folder, inner, chain);
        } catch (InputException e) {
            throw new InputException(source.place() + ": " + e.getMessage(), e);
        }
        Setting name = keys.get("name");
        if (name != null && included.hasExpectations()) {
            throw name.refused("a name would keep the expectation files of " + named + " from matching");
        }
        String prefix = name == null ? "" : name(name) + "@";
        String scope = entries.size() + ":";
        for (PlanEntry entry : included.plan().entries()) {
            add(item, entry.within(prefix, scope, variables));
        }
        warnings.addAll(included.plan().warnings());
        baselines.addAll(included.baselines());
        flakes.addAll(included.flakes());
        skips.addAll(included.skips());
    }

    private CommandEntry command(Setting item, Variables shared) {
        Map<String, Setting> keys = item.entries(COMMAND_KEYS);
        Setting directory = keys.get("folder");
        boolean serial = flag(keys.get("serial"), false);
        Reading reading = serial ? Reading.HARNESS_WHOLE : Reading.HARNESS;
        return new CommandEntry(
                name(item.required("name")),
                words(item.required("command")),
                folder.resolve(directory == null ? "" : text(directory))
                        .toAbsolutePath()
                        .normalize(),
                variables(keys.get("env"), shared),
                timeout(keys.get("timeout")),
                null,
                serial ? Ordering.SERIAL : Ordering.FREE,
                flag(keys.get("read_output"), true) ? reading : Reading.NONE,
                null,
                null,
                List.of());
    }

    private void add(Setting item, PlanEntry entry) {
        String type = entry instanceof CommandEntry command ? command.deviceType() : null;
        if (!names.claim(entry.name(), type).equals(entry.name())) {
            throw item.refused("there is already an entry '%s'; give this one another name".formatted(entry.name()));
        }
        if (entries.size() == MOST_ENTRIES) {
            throw item.refused("a suite may have at most " + MOST_ENTRIES + " entries");
        }
        entries.add(entry);
    }

    /** A line's variables are left to its shell, so that a value is never read as a command. */
    private List<String> words(Setting command) {
        if (!command.isList()) {
            try {
                return WrittenCommand.of(command.text());
            } catch (IllegalArgumentException e) {
                throw command.refused(String.valueOf(e.getMessage()));
            }
        }
        List<String> words = command.items().stream().map(this::textOrEmpty).toList();
        if (words.isEmpty() || words.get(0).isEmpty()) {
            throw command.refused("the command is empty");
        }
        return words;
    }

    private Variables variables(@Nullable Setting mapping, Variables shared) {
        Variables variables = shared;
        for (Setting variable :
                mapping == null ? List.<Setting>of() : mapping.namedEntries().values()) {
            if (variable.name().contains("=")) {
                throw variable.refused("write a variable as NAME: VALUE");
            }
            variables = variables.then(Variables.of(variable.name(), textOrEmpty(variable)));
        }
        return variables;
    }

    private List<Path> files(@Nullable Setting list) {
        List<Path> files = new ArrayList<>();
        for (Setting item : list == null ? List.<Setting>of() : list.items()) {
            Path path = folder.resolve(text(item));
            if (!Files.isRegularFile(path)) {
                throw item.refused("there is no file " + path);
            }
            files.add(path);
        }
        return files;
    }

    private @Nullable Duration timeout(@Nullable Setting setting) {
        if (setting == null) {
            return null;
        }
        String seconds = text(setting);
        if (!seconds.matches("\\d{1,9}(\\.\\d{1,3})?")) {
            throw setting.refused("timeout is a number of seconds, or 0 for no limit");
        }
        return Duration.ofMillis(Math.round(Double.parseDouble(seconds) * 1000));
    }

    private boolean flag(@Nullable Setting setting, boolean byDefault) {
        if (setting != null && !text(setting).matches("(?i)true|false")) {
            throw setting.refused(setting.name() + " is true or false");
        }
        return setting == null ? byDefault : Boolean.parseBoolean(text(setting));
    }

    private String name(Setting setting) {
        String name = text(setting).strip();
        if (!name.matches("\\P{Cc}+")) {
            throw setting.refused("a name is one line of text");
        }
        return name;
    }

    private String textOrEmpty(Setting setting) {
        return setting.isEmpty() ? "" : text(setting);
    }

    private String text(Setting setting) {
        String text = setting.text(settings.environment());
        if (text.indexOf('\0') >= 0) {
            throw setting.refused(setting.name() + " holds a NUL character");
        }
        return text;
    }
}
