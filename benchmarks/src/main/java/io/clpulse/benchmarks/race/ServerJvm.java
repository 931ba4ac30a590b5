package io.clpulse.benchmarks.race;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Starts a class of the benchmarks in a JVM of its own. CLPULSE_JAVA_OPTS adds options. */
public final class ServerJvm {
    private ServerJvm() {}

    /** With the settings that the launcher gives a server. */
    public static ProcessBuilder of(Class<?> main, List<String> arguments) {
        return withCollector("@packaging/short-pauses.options", main, arguments);
    }

    /** With those that it gives {@code serve --role archiver}. */
    public static ProcessBuilder ofArchiver(Class<?> main, List<String> arguments) {
        return withCollector("@packaging/archiver.options", main, arguments);
    }

    private static ProcessBuilder withCollector(String collector, Class<?> main, List<String> arguments) {
        ProcessBuilder java =
                with(List.of(collector, "@packaging/compiler.options", "@packaging/server.options"), main, arguments);
        java.environment().putAll(Map.of("MALLOC_ARENA_MAX", "2", "MALLOC_TRIM_THRESHOLD_", "1048576"));
        return java;
    }

    public static ProcessBuilder with(List<String> options, Class<?> main, List<String> arguments) {
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString());
        java.command().addAll(options);
        java.command().addAll(List.of(StringUtils.split(System.getenv().getOrDefault("CLPULSE_JAVA_OPTS", ""))));
        java.command()
                .addAll(List.of(
                        "-XX:+ExitOnOutOfMemoryError", "-cp", System.getProperty("java.class.path"), main.getName()));
        java.command().addAll(arguments);
        return java.inheritIO();
    }
}
