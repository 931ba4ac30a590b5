package io.clpulse.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Command lines for the JVMs that tests start. They share a class-data archive, which halves the cost of a start. */
public final class ChildJvm {
    private static final List<String> JAVA = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Path.of("../config/test-jvm.options").toAbsolutePath());
    private static final Map<Boolean, List<String>> BY_JAR = Arrays.stream(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .collect(partitioningBy(entry -> entry.endsWith(".jar")));
    /** An archive holds classes from jars alone, and those jars must lead the class path. */
    private static final List<String> JARS = BY_JAR.get(true);

    private static final List<String> CLASS_PATH =
            Stream.concat(JARS.stream(), BY_JAR.get(false).stream()).toList();
    private static final String SHARING = sharingOption();

    private static final String NOT_IN_THE_SLIM_PACKAGE =
            ".*(/(server|storage|iceberg)/target/|/clpulse-(server|storage|iceberg)/|duckdb|vertx).*";

    private ChildJvm() {}

    /** Runs clpulse with the classes of the slim executor. */
    public static List<String> slimCommand() {
        List<String> command = command(Main.class);
        command.set(
                command.indexOf("-cp") + 1,
                CLASS_PATH.stream()
                        .filter(entry -> !entry.matches(NOT_IN_THE_SLIM_PACKAGE))
                        .collect(joining(File.pathSeparator)));
        return command;
    }

    public static List<String> command(Class<?> main, String... options) {
        List<String> command = new ArrayList<>(JAVA);
        command.addAll(List.of(options));
        command.addAll(List.of(SHARING, "-cp", String.join(File.pathSeparator, CLASS_PATH), main.getName()));
        return command;
    }

    /** Before Maven's package phase the product is in folders, so there can be no archive. */
    private static String sharingOption() {
        if (!Main.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath()
                .endsWith(".jar")) {
            return "-Xshare:auto";
        }
        try {
            return "-XX:SharedArchiveFile=" + archiveClassesOfAnIngest();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path archiveClassesOfAnIngest() throws IOException {
        Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "classes-");
        Path archive = folder.resolve("classes.jsa");
        archive.toFile().deleteOnExit();
        Files.writeString(folder.resolve("test.log"), "[ RUN      ] A.b\n[  FAILED  ] A.b (1 ms)\n");
        List<String> command = new ArrayList<>(JAVA);
        command.addAll(List.of("-XX:ArchiveClassesAtExit=" + archive, "-cp", String.join(File.pathSeparator, JARS)));
        command.addAll(List.of(Main.class.getName(), "ingest", "--data", "data", "test.log"));
        Path output = folder.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().clear();
        builder.start().onExit().join();
        if (Files.notExists(archive)) {
            throw new IOException("Java made no class-data archive: " + Files.readString(output));
        }
        return archive;
    }
}
