package io.clpulse.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.executor.trace.Trace;
import io.clpulse.executor.wrap.ExecSettings;
import io.clpulse.executor.wrap.Program;
import io.clpulse.executor.wrap.Wrapper;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Runs {@link LoaderProbe} as exec would, to see which loader a program gets and whether that loads the layer. */
final class LoaderCheck implements RunSink {
    private static final ExecSettings SETTINGS =
            new ExecSettings(1, 0, Duration.ofSeconds(30), true, Expectations.NONE, RerunPolicy.OFF);
    private static final String INSTALL = "Install ocl-icd 2.3 or later (Debian: ocl-icd-libopencl1).";

    private final Map<String, String> properties = new HashMap<>();
    private @Nullable String loader;

    Checkup loader() throws IOException, InterruptedException {
        if (!System.getProperty("os.name").equals("Linux")) {
            return Checkup.ok("the system's own");
        }
        Path folder = Files.createTempDirectory("clpulse-doctor");
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try {
            Wrapper.run(probe(folder), SETTINGS, this, output, () -> false);
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
        loader = output.toString(UTF_8)
                .lines()
                .filter(line -> line.startsWith(LoaderProbe.PREFIX))
                .map(line -> line.substring(LoaderProbe.PREFIX.length()))
                .findFirst()
                .orElse(null);
        return loader == null ? Checkup.fail("libOpenCL.so.1 was not found", INSTALL) : Checkup.ok(loader);
    }

    /** Call after {@link #loader}. */
    Checkup layer() {
        String trace = properties.getOrDefault(Trace.PROPERTY, "");
        if (trace.equals(Trace.ON)) {
            return Checkup.ok("the loader takes the trace layer, so exec records launches");
        }
        if (loader == null) {
            return Checkup.warn("exec records no launches without a loader for Linux", INSTALL);
        }
        return Checkup.warn("exec records no launches, as a probe showed", trace);
    }

    @Override
    public void describe(RunInfo facts) {
        if (facts.getProperties() != null) {
            properties.putAll(facts.getProperties());
        }
    }

    @Override
    public void emit(SpecificRecord payload) {}

    private static Program probe(Path folder) {
        String libraries = System.getenv().getOrDefault("LD_LIBRARY_PATH", "");
        return Program.of(List.of(
                "env",
                "LD_PRELOAD=libOpenCL.so.1",
                "LD_LIBRARY_PATH=" + folder + (libraries.isEmpty() ? "" : ":" + libraries),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:+ErrorFileToStdout",
                "-XX:-CreateCoredumpOnCrash",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                LoaderProbe.class.getName()));
    }
}
