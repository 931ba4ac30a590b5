package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;

/** Runs a line as a user would paste it, in another folder. */
final class Shell {
    private Shell() {}

    /** Returns all that it prints. */
    static String run(String line) throws IOException {
        Process process = new ProcessBuilder("sh", "-c", line)
                .directory(new File("/"))
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }
}
