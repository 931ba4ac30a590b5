package io.clpulse.cli.config;

import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** A place in the config file or a suite file. Any value may be a secret, so no error quotes one. */
public record Setting(Path file, int line, String name, Node node) {
    private static final int MAX_CHARACTERS = 1 << 20;
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_]\\w*)}");
    private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z0-9][\\w-]{0,63}");
    private static final Pattern NAME_KEY = Pattern.compile("\\P{Cc}+");

    /** A value names an environment variable that is unset or empty. */
    static final class UnsetVariableException extends InputException {
        private static final long serialVersionUID = 1L;

        UnsetVariableException(String message) {
            super(message);
        }
    }

    /** The whole file; empty if it holds only comments. */
    public static Optional<Setting> read(Path file) {
        LoadSettings settings =
                LoadSettings.builder().setCodePointLimit(MAX_CHARACTERS).build();
        try (InputStream in = Files.newInputStream(file)) {
            return new Compose(settings)
                    .composeInputStream(in)
                    .map(node -> new Setting(file, lineOf(node), "the file", node));
        } catch (NoSuchFileException e) {
            throw new InputException(file + ": no such config file; check --config and CLPULSE_CONFIG");
        } catch (MarkedYamlEngineException e) {
            // The exception's own message quotes the line, and its problem may quote a word of it.
            String problem =
                    e.getProblem().replaceFirst("(?s)(alias|tag handle|but found|escape character).*", "$1 something");
            throw new InputException(file + ":" + lineOf(e.getProblemMark()) + ": not valid YAML: " + problem);
        } catch (YamlEngineException | StackOverflowError e) {
            throw new InputException(file + ": not a YAML text file of at most 1 MB in UTF-8, or nested too deeply");
        } catch (IOException e) {
            throw new InputException(file + ": cannot read the file (" + e + ")");
        }
    }

    public InputException refused(String reason) {
        return new InputException(place() + ": " + reason);
    }

    public String place() {
        return file + ":" + line;
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    public boolean isMapping() {
        return node instanceof MappingNode;
    }

    /** The keys and values of a mapping, in order. */
    Map<String, Setting> entries() {
        return entries(PLAIN_KEY, "a key is a word of at most 64 letters, digits, - and _");
    }

    /** The same for a mapping whose keys are the user's own names, such as those of devices. */
    public Map<String, Setting> namedEntries() {
        return entries(NAME_KEY, "a key here is a name of one line");
    }

    private Map<String, Setting> entries(Pattern keys, String rule) {
        if (isEmpty()) {
            return Map.of();
        }
        if (!(node instanceof MappingNode mapping)) {
            throw refused(name + " must hold KEY: VALUE lines");
        }
        Map<String, Setting> entries = new LinkedHashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            String key = tuple.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
            Setting entry = new Setting(file, lineOf(tuple.getKeyNode()), key, tuple.getValueNode());
            if (!keys.matcher(key).matches()) {
                throw entry.refused(rule);
            }
            Setting first = entries.putIfAbsent(key, entry);
            if (first != null) {
                throw entry.refused(key + " is already set on line " + first.line);
            }
        }
        return entries;
    }

    /** The entries of a mapping that may have these keys only. */
    public Map<String, Setting> entries(List<String> allowedKeys) {
        Map<String, Setting> entries = entries();
        for (Setting entry : entries.values()) {
            if (!allowedKeys.contains(entry.name)) {
                throw entry.refused(
                        "unknown key " + entry.name + " in " + name + "; use " + String.join(", ", allowedKeys));
            }
        }
        return entries;
    }

    public Setting required(String key) {
        Setting entry = entries().get(key);
        if (entry == null) {
            throw refused(name + " needs the key " + key);
        }
        return entry;
    }

    /** The items of a list. A single value stands for a list of one. */
    public List<Setting> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> new Setting(file, lineOf(item), name, item))
                    .toList();
        }
        return isEmpty() ? List.of() : List.of(this);
    }

    public String text() {
        if (isEmpty() || !(node instanceof ScalarNode scalar)) {
            throw refused(name + " needs a single value; quote one that starts with [ or {");
        }
        return scalar.getValue();
    }

    /** The text, with each ${NAME} replaced from the environment. */
    public String text(Map<String, String> environment) {
        return VARIABLE.matcher(text()).replaceAll(variable -> {
            String value = environment.getOrDefault(variable.group(1), "").strip();
            if (value.isEmpty()) {
                throw new UnsetVariableException(place() + ": " + name + " needs the environment variable "
                        + variable.group(1) + ", which is not set");
            }
            return Matcher.quoteReplacement(value);
        });
    }

    URI url(Map<String, String> environment) {
        try {
            URI url = new URI(text(environment));
            boolean http = "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
            if (http && url.getHost() != null && url.getPort() <= 0xFFFF) {
                return url;
            }
            throw refused(name + " must be an http:// or https:// URL with a valid host and port");
        } catch (URISyntaxException e) {
            throw refused(name + " is not a URL: " + e.getReason());
        }
    }

    public boolean isEmpty() {
        return node instanceof ScalarNode scalar && scalar.getValue().isEmpty();
    }

    private static int lineOf(Node node) {
        return lineOf(node.getStartMark());
    }

    private static int lineOf(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }
}
