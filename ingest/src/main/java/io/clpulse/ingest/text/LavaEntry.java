package io.clpulse.ingest.text;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * One line of a LAVA job's log: a YAML mapping with a time, a level and a message.
 *
 * @param message a text, or the mapping of a result
 */
public record LavaEntry(String time, String level, Object message) {
    private static final Pattern START = Pattern.compile("\\x{FEFF}?\\s*+(?:- )?(?=\\{[\"']?(?:dt|lvl)[\"']?:)");
    private static final LoadSettings YAML =
            LoadSettings.builder().setCodePointLimit(Limits.LINE_BYTES).build();
    private static final Set<String> DEVICE_LEVELS = Set.of("target", "feedback");

    public static boolean starts(String line) {
        return line.contains("lvl") && START.matcher(line).lookingAt();
    }

    /** Empty for a line that is no whole entry. */
    public static Optional<LavaEntry> of(String line) {
        Matcher start = START.matcher(line);
        try {
            return start.lookingAt()
                            && new Load(YAML).loadFromString(line.substring(start.end())) instanceof Map<?, ?> entry
                            && entry.get("dt") instanceof String time
                            && entry.get("lvl") instanceof String level
                    ? Optional.of(new LavaEntry(time, level, requireNonNullElse((Object) entry.get("msg"), "")))
                    : Optional.empty();
        } catch (YamlEngineException | StackOverflowError e) {
            return Optional.empty();
        }
    }

    /** What the device printed, each line behind its time. None for LAVA's own entries. */
    public List<String> deviceLines() {
        return DEVICE_LEVELS.contains(level)
                ? (message + "\n").lines().map(line -> time + ' ' + line).toList()
                : List.of();
    }

    /** Why the job did not reach its end, if this entry says so. */
    public Optional<String> jobFailure() {
        return message instanceof Map<?, ?> result
                        && "lava".equals(result.get("definition"))
                        && "job".equals(result.get("case"))
                        && "fail".equals(result.get("result"))
                ? Optional.of(Objects.toString(result.get("error_msg"), "it gives no reason"))
                : Optional.empty();
    }
}
