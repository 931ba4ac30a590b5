package io.clpulse.processors.history;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.clpulse.schemas.RunInfos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A difference in how runs found their driver set up. What one side did not record is no difference.
 *
 * @param before null, like after, for a variable that is not set or an extension that is absent
 */
public record SetupChange(
        Kind kind,
        String name,
        @Nullable String before,
        @Nullable String after) {
    /** The properties that give the device's limits and capabilities. */
    public static final List<String> LIMITS = List.of("""
            device_type device_vendor device_version opencl_c_version platform_version compute_units
            max_work_group_size max_work_item_sizes max_sub_groups global_memory_bytes local_memory_bytes
            max_allocation_bytes max_constant_buffer_bytes max_constant_arguments max_parameter_bytes
            printf_buffer_bytes address_bits base_alignment_bits image_support max_image2d_width max_image2d_height
            max_image3d_width max_image3d_height max_image3d_depth max_read_images max_write_images max_samplers
            single_fp_config double_fp_config svm_capabilities timer_resolution_ns il_versions""".split("\\s+"));

    private static final String EXTENSIONS = "extensions";

    /** All properties that are compared, beside those of the variables. */
    public static final List<String> PROPERTIES = Stream.concat(
                    LIMITS.stream(), Stream.of(EXTENSIONS, RunInfos.VARIABLE_COUNT))
            .toList();

    private static final Set<String> COMPARED = Set.copyOf(PROPERTIES);
    private static final String UNSET = "(unset)";
    private static final String PRESENT = "present";
    private static final int MOST_LINES = 50;
    private static final int LONGEST_VALUE = 1000;

    /** What differs. */
    public enum Kind {
        VARIABLE,
        EXTENSION,
        LIMIT
    }

    /** Where the runs of one side disagree, that side has each of their values. */
    public static List<SetupChange> between(List<LaneRun> before, List<LaneRun> after) {
        List<SetupChange> changes = new ArrayList<>();
        List<Map<String, String>> earlier = recording(before, RunInfos.VARIABLE_COUNT);
        List<Map<String, String>> later = recording(after, RunInfos.VARIABLE_COUNT);
        Stream.concat(earlier.stream(), later.stream())
                .flatMap(properties -> properties.keySet().stream())
                .filter(key -> key.startsWith(RunInfos.VARIABLE_PREFIX))
                .distinct()
                .sorted()
                .forEach(key -> compare(Kind.VARIABLE, key, earlier, later, changes));
        compareExtensions(recording(before, EXTENSIONS), recording(after, EXTENSIONS), changes);
        // A log can give a limit in its own words. Only a run that asked the driver has the extensions too.
        LIMITS.forEach(key -> compare(
                Kind.LIMIT, key, recording(before, EXTENSIONS, key), recording(after, EXTENSIONS, key), changes));
        return changes;
    }

    /** A line for each variable and limit, and one each for the extensions that were added and removed. */
    public static List<String> describe(List<SetupChange> changes) {
        List<String> lines = new ArrayList<>();
        for (boolean added : List.of(false, true)) {
            String names = changes.stream()
                    .filter(change -> change.kind == Kind.EXTENSION && (change.after != null) == added)
                    .map(SetupChange::name)
                    .collect(joining(" "));
            if (!names.isEmpty()) {
                lines.add("extensions %s: %s".formatted(added ? "added" : "removed", shown(names)));
            }
        }
        changes.stream()
                .filter(change -> change.kind != Kind.EXTENSION)
                .forEach(change ->
                        lines.add("%s: %s -> %s".formatted(change.name, shown(change.before), shown(change.after))));
        return lines.size() <= MOST_LINES
                ? lines
                : Stream.concat(
                                lines.stream().limit(MOST_LINES),
                                Stream.of("and %d more".formatted(lines.size() - MOST_LINES)))
                        .toList();
    }

    /** Those of a run's properties that are compared: the same map if it has no others, and null for none. */
    static @Nullable Map<String, String> comparedAmong(@Nullable Map<String, String> properties) {
        if (properties == null || properties.keySet().stream().noneMatch(SetupChange::isCompared)) {
            return null;
        }
        if (properties.keySet().stream().allMatch(SetupChange::isCompared)) {
            return properties;
        }
        Map<String, String> compared = new HashMap<>(properties);
        compared.keySet().removeIf(key -> !isCompared(key));
        return compared;
    }

    /** Its program got as far as a queue on the device. */
    static boolean askedItsDriver(LaneRun run) {
        return !recording(List.of(run), EXTENSIONS).isEmpty();
    }

    private static boolean isCompared(String key) {
        return key.startsWith(RunInfos.VARIABLE_PREFIX) || COMPARED.contains(key);
    }

    private static List<Map<String, String>> recording(List<LaneRun> runs, String... keys) {
        return runs.stream()
                .flatMap(run -> Stream.ofNullable(run.info().getProperties()))
                .filter(properties -> Arrays.stream(keys).allMatch(properties::containsKey))
                .toList();
    }

    private static void compare(
            Kind kind,
            String key,
            List<Map<String, String>> before,
            List<Map<String, String>> after,
            List<SetupChange> changes) {
        String from = values(before, key);
        String to = values(after, key);
        if (!before.isEmpty() && !after.isEmpty() && !from.equals(to)) {
            String name = kind == Kind.VARIABLE ? key.substring(RunInfos.VARIABLE_PREFIX.length()) : key;
            changes.add(new SetupChange(kind, name, from.equals(UNSET) ? null : from, to.equals(UNSET) ? null : to));
        }
    }

    private static String values(List<Map<String, String>> side, String key) {
        return side.stream()
                .map(properties -> properties.getOrDefault(key, UNSET))
                .distinct()
                .sorted()
                .collect(joining(" or "));
    }

    private static void compareExtensions(
            List<Map<String, String>> before, List<Map<String, String>> after, List<SetupChange> changes) {
        if (before.isEmpty() || after.isEmpty()) {
            return;
        }
        SortedSet<String> earlier = extensions(before);
        SortedSet<String> later = extensions(after);
        earlier.stream()
                .filter(name -> !later.contains(name))
                .forEach(name -> changes.add(new SetupChange(Kind.EXTENSION, name, PRESENT, null)));
        later.stream()
                .filter(name -> !earlier.contains(name))
                .forEach(name -> changes.add(new SetupChange(Kind.EXTENSION, name, null, PRESENT)));
    }

    private static SortedSet<String> extensions(List<Map<String, String>> side) {
        return side.stream()
                .flatMap(properties ->
                        Arrays.stream(properties.getOrDefault(EXTENSIONS, "").split("\\s+")))
                .filter(name -> !name.isEmpty())
                .collect(toCollection(TreeSet::new));
    }

    private static String shown(@Nullable String value) {
        String line = requireNonNullElse(value, UNSET).replaceAll("\\R", " ");
        if (line.isEmpty()) {
            return "(empty)";
        }
        return line.length() <= LONGEST_VALUE ? line : line.substring(0, LONGEST_VALUE) + "...";
    }
}
