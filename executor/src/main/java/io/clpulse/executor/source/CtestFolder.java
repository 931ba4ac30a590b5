package io.clpulse.executor.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.executor.source.CommandEntry.Obstacle;
import io.clpulse.executor.source.CommandEntry.Reading;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A CMake build folder, whose tests ctest lists. */
final class CtestFolder {
    private static final List<String> NOT_HONOURED =
            List.of("TIMEOUT_AFTER_MATCH", "TIMEOUT_SIGNAL_NAME", "RESOURCE_GROUPS", "GENERATED_RESOURCE_SPEC_FILE");
    private static final Pattern ONE_GOOGLE_TEST = Pattern.compile("--gtest_filter=([^*?:-]+)");

    /** gtest_discover_tests puts a parameter's printed value in the name, and these differ from build to build. */
    private static final Pattern ADDRESS = Pattern.compile("-byte object <|0x\\p{XDigit}{6}");

    private static final ExitRule CTESTS_OWN_RULE = new PatternRule(
            List.of(), List.of(), List.of(new CmakeRegex("Test +#[0-9]+: [^\n]*\\*\\*\\*Skipped")), null, false);

    private final Path folder;
    private final SourceSettings settings;
    private final Map<String, String> environment;
    private final @Nullable Duration defaultTimeout;

    /** By CTest's name. Tests of different folders can share one, and then DEPENDS means the first. */
    private final Map<String, String> entryNames = new HashMap<>();

    private final Map<String, List<String>> testsByWarning = new LinkedHashMap<>();

    private CtestFolder(Path folder, SourceSettings settings) {
        this.folder = folder.toAbsolutePath().normalize();
        this.settings = settings;
        this.environment = settings.environment();
        this.defaultTimeout = settings.hasTimeout()
                ? null
                : find("DartConfiguration.tcl", "^TimeOut: *(\\d{1,9})")
                        .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                        .orElse(null);
    }

    static boolean is(Path folder) {
        return Files.exists(folder.resolve("CTestTestfile.cmake"));
    }

    static Plan read(Path folder, SourceSettings settings) {
        return new CtestFolder(folder, settings).plan();
    }

    private Plan plan() {
        requireConfiguration();
        JsonNode tests = CtestListing.tests(folder, settings);
        if (tests.isEmpty()) {
            throw new InputException(folder + ": ctest finds no tests there.");
        }
        EntryNames taken = new EntryNames();
        List<String> names = new ArrayList<>();
        for (JsonNode test : tests) {
            String own = test.path("name").asText();
            String name =
                    taken.claim(ADDRESS.matcher(own).find() ? googleTest(test).orElse(own) : own, null);
            names.add(name);
            entryNames.putIfAbsent(own, name);
        }
        List<CommandEntry> entries = new ArrayList<>();
        for (JsonNode test : tests) {
            entries.add(entry(names.get(entries.size()), entries.size() + 1, test));
        }
        refuseCycles(entries);
        String suite =
                find("CMakeCache.txt", "^CMAKE_PROJECT_NAME:\\w+=(.+)").orElse(String.valueOf(folder.getFileName()));
        return new Plan(suite, List.copyOf(entries), warnings());
    }

    /** The listing gives the order that fixtures need as DEPENDS too. */
    private void refuseCycles(List<CommandEntry> entries) {
        Map<String, Integer> awaited = new LinkedHashMap<>();
        Map<String, List<String>> followers = new HashMap<>();
        Deque<String> ready = new ArrayDeque<>();
        for (CommandEntry entry : entries) {
            Set<String> after = entry.ordering().after();
            after.forEach(earlier -> followers
                    .computeIfAbsent(earlier, first -> new ArrayList<>())
                    .add(entry.name()));
            awaited.put(entry.name(), after.size());
            if (after.isEmpty()) {
                ready.add(entry.name());
            }
        }
        while (!ready.isEmpty()) {
            String name = ready.remove();
            awaited.remove(name);
            for (String follower : followers.getOrDefault(name, List.of())) {
                if (awaited.merge(follower, -1, Integer::sum) == 0) {
                    ready.add(follower);
                }
            }
        }
        if (!awaited.isEmpty()) {
            throw new InputException("%s: the test %s can never start, since DEPENDS or fixtures make a cycle."
                    .formatted(folder, awaited.keySet().iterator().next()));
        }
    }

    private void requireConfiguration() {
        if (find("CMakeCache.txt", "^CMAKE_GENERATOR:\\w+=(.*Multi-Config|Xcode|Visual Studio)")
                .isEmpty()) {
            return;
        }
        List<String> known = List.of(find("CMakeCache.txt", "^CMAKE_CONFIGURATION_TYPES:\\w+=(.+)")
                .orElse("Debug;Release")
                .split(";"));
        if (known.stream().noneMatch(name -> name.equalsIgnoreCase(settings.buildConfig()))) {
            throw new InputException("%s has several configurations. Choose one with --build-config: %s."
                    .formatted(folder, String.join(", ", known)));
        }
    }

    private CommandEntry entry(String name, int number, JsonNode test) {
        CtestProperties properties = new CtestProperties(test);
        NOT_HONOURED.stream().filter(properties::has).forEach(key -> warn(name, key + " is not honoured"));
        Ordering ordering = properties.ordering(properties.list("DEPENDS").stream()
                .map(entryNames::get)
                .filter(Objects::nonNull)
                .collect(Collectors.toUnmodifiableSet()));
        List<String> command = CtestProperties.texts(test.path("command"));
        Obstacle obstacle = null;
        if (properties.get("DISABLED").asBoolean()) {
            obstacle = new Obstacle(Status.DISABLED, "its DISABLED property is set");
        } else if (command.isEmpty() && !ordering.after().isEmpty()) {
            return leftToCtest(name, number, ordering);
        } else if (command.isEmpty()) {
            obstacle = new Obstacle(Status.FAIL, "ctest cannot find its program; build it first");
        }
        Variables variables = Variables.NONE;
        try {
            variables = properties.variables(environment);
        } catch (IllegalArgumentException e) {
            obstacle = obstacle != null ? obstacle : new Obstacle(Status.FAIL, String.valueOf(e.getMessage()));
        }
        Path directory = folder.resolve(properties.get("WORKING_DIRECTORY").asText());
        PatternRule rule = properties.rule(warning -> warn(name, warning));
        return new CommandEntry(
                name,
                command.isEmpty() ? List.of(name) : command,
                directory,
                variables,
                properties.has("TIMEOUT")
                        ? Duration.ofMillis((long)
                                Math.ceil(Math.max(0, properties.get("TIMEOUT").asDouble()) * 1000))
                        : defaultTimeout,
                null,
                ordering,
                reading(test, rule, ordering, properties),
                rule,
                obstacle,
                properties.list("REQUIRED_FILES").stream()
                        .map(directory::resolve)
                        .toList());
    }

    /** The listing has no command for a program that is missing, and an earlier test may yet build it. */
    private CommandEntry leftToCtest(String name, int number, Ordering ordering) {
        return new CommandEntry(
                name,
                CtestListing.command(
                        settings, "-I", number + "," + number, "-FA", ".*", "--output-on-failure", "--no-tests=error"),
                folder,
                Variables.NONE,
                null,
                null,
                ordering,
                Reading.NONE,
                CTESTS_OWN_RULE,
                null,
                List.of());
    }

    private static Reading reading(JsonNode test, PatternRule rule, Ordering ordering, CtestProperties properties) {
        if (rule.overrulesTests() || googleTest(test).isPresent()) {
            return Reading.NONE;
        }
        boolean free = !ordering.serial()
                && ordering.locks().isEmpty()
                && ordering.fixtures().equals(Ordering.Fixtures.NONE);
        return free && rule.isExitStatusAlone() && !properties.has("TIMEOUT") ? Reading.HARNESS : Reading.HARNESS_WHOLE;
    }

    /** The one test that the command asks of a GoogleTest program. */
    private static Optional<String> googleTest(JsonNode test) {
        return CtestProperties.texts(test.path("command")).stream()
                .map(ONE_GOOGLE_TEST::matcher)
                .filter(Matcher::matches)
                .map(filter -> filter.group(1))
                .findFirst();
    }

    private void warn(String test, String warning) {
        testsByWarning.computeIfAbsent(warning, first -> new ArrayList<>()).add(test);
    }

    private List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        testsByWarning.forEach((warning, tests) -> warnings.add("CTest's test %s%s: %s."
                .formatted(tests.get(0), tests.size() > 1 ? " and " + (tests.size() - 1) + " more" : "", warning)));
        find("CTestCustom.cmake", "^[^#\\n]*(CTEST_CUSTOM_(?:PRE|POST)_TEST)")
                .ifPresent(name -> warnings.add("CTestCustom.cmake: " + name + " is not honoured; use a fixture."));
        return warnings;
    }

    /** The first group of the first match in one of the folder's files. */
    private Optional<String> find(String name, String pattern) {
        Path file = folder.resolve(name);
        try {
            String text = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
            Matcher match = Pattern.compile(pattern, Pattern.MULTILINE).matcher(text);
            return match.find() ? Optional.of(match.group(1)) : Optional.empty();
        } catch (IOException e) {
            throw new InputException("cannot read %s: %s.".formatted(file, Problems.reason(e)), e);
        }
    }
}
