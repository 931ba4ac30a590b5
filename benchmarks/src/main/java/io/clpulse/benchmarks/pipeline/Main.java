package io.clpulse.benchmarks.pipeline;

import io.clpulse.benchmarks.race.ServerJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** Measures the whole path at one size and at ten times that, each in a JVM of its own. Takes the smaller size. */
public final class Main {
    private static final String DEFAULT_EVENTS = "2400000";

    private Main() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        String events = arguments.length > 0 ? arguments[0] : DEFAULT_EVENTS;
        System.out.println("| Events | Events/s | CPU ns per event | Live heap, MB | Peak resident, MB |");
        System.out.println("|---|---|---|---|---|");
        for (String repeats : List.of("1", "10")) {
            Path data = Files.createTempDirectory("clpulse-benchmark");
            try {
                int status = ServerJvm.of(Trial.class, List.of(data.toString(), events, repeats))
                        .start()
                        .waitFor();
                if (status != 0) {
                    throw new IllegalStateException("the trial ended with status " + status);
                }
            } finally {
                PathUtils.deleteDirectory(data);
            }
        }
    }
}
