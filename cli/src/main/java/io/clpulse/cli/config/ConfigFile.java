package io.clpulse.cli.config;

import io.clpulse.processors.links.LinkTemplates;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.processors.run.LabelRules;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one YAML file of option defaults, label rules, receivers and routes. Anything wrong is an InputException with file and line. */
public final class ConfigFile {
    private static final String FILE_NAME = "clpulse.yaml";
    private static final List<String> KEYS =
            List.of("options", "receivers", "routes", "page_url", "links", "main_branches", "device_aliases");

    private final Path path;
    private final Map<String, Setting> sections;
    private final Map<String, String> environment;
    private final LabelRules labelRules;

    private ConfigFile(Path path, Map<String, Setting> sections, Map<String, String> environment) {
        this.path = path;
        this.sections = sections;
        this.environment = environment;
        this.labelRules = LabelSections.read(sections);
    }

    /**
     * Reads the file that --config or CLPULSE_CONFIG names, else clpulse.yaml in the data folder if there is one. It
     * looks at the raw arguments, because parsing them needs the file's defaults.
     */
    public static ConfigFile locate(String[] arguments, Map<String, String> environment, Path defaultDataFolder) {
        String named = given("config", arguments, environment);
        if (named != null) {
            return read(Path.of(named), environment);
        }
        String data = given("data", arguments, environment);
        Path path = (data == null ? defaultDataFolder : Path.of(data)).resolve(FILE_NAME);
        return Files.exists(path) ? read(path, environment) : new ConfigFile(path, Map.of(), environment);
    }

    static ConfigFile read(Path path, Map<String, String> environment) {
        return new ConfigFile(
                path, Setting.read(path).map(root -> root.entries(KEYS)).orElse(Map.of()), environment);
    }

    /** Where the file is, or would be. */
    public Path path() {
        return path;
    }

    /** The main branches and the device aliases. */
    public LabelRules labelRules() {
        return labelRules;
    }

    /** The receivers and routes. Only this and the next method need the pipeline's classes. */
    public NotifyConfig notifications() {
        return new NotifySections(sections, environment).read(unset -> {
            throw unset;
        });
    }

    /** Leaves out, with a warning, each receiver that needs an unset variable. Its notifications wait in the archive. */
    public NotifyConfig notifications(Consumer<String> warnings) {
        return new NotifySections(sections, environment)
                .read(unset -> warnings.accept(unset.getMessage() + "; that receiver's alerts will wait"));
    }

    public LinkTemplates links() {
        return LinkSection.read(sections.get("links"));
    }

    /** Where people reach the page. Empty too if it needs an unset variable, which only a server must have. */
    public Optional<URI> pageUrl() {
        try {
            return Optional.ofNullable(sections.get("page_url")).map(setting -> setting.url(environment));
        } catch (Setting.UnsetVariableException e) {
            return Optional.empty();
        }
    }

    Map<String, Setting> options() {
        Setting options = sections.get("options");
        return options == null ? Map.of() : options.entries();
    }

    private static @Nullable String given(String option, String[] arguments, Map<String, String> environment) {
        String flag = "--" + option;
        for (int index = 0; index < arguments.length && !arguments[index].equals("--"); index++) {
            if (arguments[index].equals(flag) && index + 1 < arguments.length) {
                return arguments[index + 1];
            }
            if (arguments[index].startsWith(flag + "=")) {
                return arguments[index].substring(flag.length() + 1);
            }
        }
        String variable = environment.get(OptionDefaults.variableOf(option));
        return variable == null || variable.isEmpty() ? null : variable;
    }
}
