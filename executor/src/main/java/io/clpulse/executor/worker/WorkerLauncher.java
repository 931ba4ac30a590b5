package io.clpulse.executor.worker;

import java.io.File;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command line and environment of a worker. */
final class WorkerLauncher {
    /** A worker spends its life in the driver, so its JVM is set up to start quickly and stay out of the way. */
    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xms32m",
            "-Xss16m",
            "-XX:+ErrorFileToStdout",
            "-XX:-CreateCoredumpOnCrash",
            "-Dfile.encoding=UTF-8",
            "-Duser.language=en",
            "-Duser.country=US");

    private WorkerLauncher() {}

    static UnixDomainSocketAddress address(Path scratch) {
        return UnixDomainSocketAddress.of(scratch.resolve("s"));
    }

    /** The scratch folder is private to this worker and is needed only until its greeting. */
    static Process start(Path scratch, Path output, Map<String, String> extraEnvironment) throws IOException {
        Path javaHome = Path.of(System.getProperty("java.home"));
        List<String> command = new ArrayList<>();
        command.add(javaHome.resolve("bin").resolve("java").toString());
        command.addAll(JVM_OPTIONS);
        if (Runtime.version().feature() >= 22) {
            command.add("--enable-native-access=ALL-UNNAMED");
        }
        // JOCL unpacks its native library there, under a fixed name that workers would otherwise race for.
        command.add("-Djava.io.tmpdir=" + scratch);
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), WorkerMain.class.getName(), scratch.toString()));

        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()));
        Map<String, String> environment = builder.environment();
        environment.putAll(extraEnvironment);
        // Otherwise glibc returns a compiler's memory after each build, and the next one faults it all in again.
        environment.putIfAbsent("MALLOC_TRIM_THRESHOLD_", String.valueOf(256 << 20));
        environment.putIfAbsent("MALLOC_MMAP_THRESHOLD_", String.valueOf(32 << 20));
        environment.putIfAbsent("MALLOC_TOP_PAD_", String.valueOf(16 << 20));
        append(environment, "LD_LIBRARY_PATH", scratch);
        // Drivers built on LLVM install signal handlers, which must be chained behind the JVM's, not replace them.
        Path signalChaining = javaHome.resolve("lib").resolve("libjsig.so");
        if (Files.exists(signalChaining) && !signalChaining.toString().contains(" ")) {
            append(environment, "LD_PRELOAD", signalChaining);
        }
        return builder.start();
    }

    private static void append(Map<String, String> environment, String variable, Path path) {
        environment.merge(
                variable, path.toString(), (old, added) -> old.isEmpty() ? added : old + File.pathSeparator + added);
    }
}
