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
import org.jspecify.annotations.Nullable;

/**
 * Where a program runs, and with what.
 *
 * @param entry its name in a suite
 * @param folder null for our own
 */
record Surroundings(
        @Nullable String entry,
        @Nullable Path folder,
        Variables variables,
        @Nullable ChosenDevice device) {
    static final Surroundings OURS = new Surroundings(null, null, Variables.NONE, null);

    private static final String PATH = "PATH";

    static Surroundings of(CommandEntry entry) {
        return new Surroundings(entry.name(), entry.folder(), entry.variables(), null);
    }

    Surroundings on(ChosenDevice chosen) {
        return new Surroundings(entry, folder, variables, chosen);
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
