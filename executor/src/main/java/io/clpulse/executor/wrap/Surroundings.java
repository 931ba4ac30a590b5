package io.clpulse.executor.wrap;

import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Variables;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where a program runs, and with what.
 *
 * @param entry null outside a suite
 * @param folder null for our own
 */
record Surroundings(
        @Nullable CommandEntry entry,
        @Nullable Path folder,
        Variables variables,
        @Nullable ChosenDevice device) {
    static final Surroundings OURS = new Surroundings(null, null, Variables.NONE, null);

    private static final String PATH = "PATH";
    private static final int MAX_NAME_CHARACTERS = 100;

    static Surroundings of(CommandEntry entry) {
        return new Surroundings(entry, entry.folder(), entry.variables(), null);
    }

    Surroundings on(ChosenDevice chosen) {
        return new Surroundings(entry, folder, variables, chosen);
    }

    Surroundings in(String other) {
        return new Surroundings(entry, path(other).orElse(folder), variables, device);
    }

    Surroundings with(Variables more) {
        return new Surroundings(entry, folder, variables.then(more), device);
    }

    Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        applyTo(environment);
        return environment;
    }

    ProcessBuilder builder(Invocation invocation) {
        ProcessBuilder builder = new ProcessBuilder(invocation.command().toArray(String[]::new));
        applyTo(builder.environment());
        builder.environment().keySet().removeAll(invocation.unset());
        if (folder != null) {
            builder.directory(folder.toFile());
        }
        if (variables.set().containsKey(PATH)) {
            // Java would search our own.
            executable(builder.command().get(0))
                    .ifPresent(found -> builder.command().set(0, found.toString()));
        }
        return builder;
    }

    private void applyTo(Map<String, String> environment) {
        if (folder != null) {
            environment.put("PWD", folder.toString());
        }
        variables.applyTo(environment);
        if (device != null) {
            environment.putAll(device.variables(List.of(ChosenDevice.Family.values())));
        }
        if (entry != null) {
            environment.computeIfPresent(Cts.REPORT, (name, shared) -> ownReport(shared, entry));
        }
    }

    /** The programs of a suite share the variable, so results.json becomes results.ENTRY.json for each. */
    private String ownReport(String shared, CommandEntry own) {
        boolean inherited = !variables.set().containsKey(Cts.REPORT);
        // A CTest test's own variable may name a file that another test reads.
        if (shared.isEmpty() || (!inherited && own.reading() != CommandEntry.Reading.HARNESS)) {
            return shared;
        }
        String path = inherited ? new File(shared).getAbsolutePath() : shared;
        String name = StringUtils.left(own.name().replaceAll("[^\\w-]+", "_"), MAX_NAME_CHARACTERS);
        String unique = name.equals(own.name())
                ? name
                : "%s-%08x".formatted(name, own.name().hashCode());
        int index = device == null ? 0 : device.device().index();
        String stem = FilenameUtils.removeExtension(path);
        return stem + "." + unique + (index == 0 ? "" : ".device" + index) + path.substring(stem.length());
    }

    Optional<Path> executable(String word) {
        Stream<String> places = word.contains("/")
                ? Stream.of(word)
                : Pattern.compile(File.pathSeparator)
                        .splitAsStream(variables
                                .set()
                                .getOrDefault(PATH, System.getenv().getOrDefault(PATH, "")))
                        .map(place -> (place.isEmpty() ? "." : place) + "/" + word);
        return places.flatMap(place -> file(place).stream())
                .filter(Files::isExecutable)
                .findFirst();
    }

    Optional<Path> file(String word) {
        return path(word).filter(Files::isRegularFile);
    }

    boolean exists(String word) {
        return path(word).filter(Files::exists).isPresent();
    }

    Optional<Path> path(String word) {
        try {
            return Optional.of(folder == null ? Path.of(word) : folder.resolve(word));
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }
}
