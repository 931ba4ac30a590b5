package io.clpulse.executor.run;

import io.clpulse.executor.framework.Instrument;
import io.clpulse.executor.framework.TestSettings;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.executor.worker.WorkerPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Runs test files on PoCL. They share one program, so that it is compiled once. */
abstract class OnPocl {
    static final String KERNELS = """
            kernel void copy(global uchar *out, global const uchar *in, int bytes) {
              for (int i = 0; i < bytes; i++) out[i] = in[i];
            }
            kernel void add(global int *sum, volatile global int *step) { do *sum += *step; while (*step == 0); }
            kernel void shift(write_only image2d_t out, read_only image2d_t in, sampler_t sampler) {
              for (int x = 0; x < 2; x++)
                write_imagef(out, (int2)(x, 0), read_imagef(in, sampler, (float2)(0.75f + 0.5f * x, 0.5f)));
            }
            """;
    static final String RIGHT = adding("buffer int[1] 1", 2);
    static final String WRONG = adding("buffer int[1] 1", 3);
    static final String CRASHING = adding("buffer int[1] NULL", 2);
    static final String HANGING = adding("buffer int[1] 0", 2);

    static WorkerPool workers;

    @TempDir
    Path folder;

    long seed = 1;
    boolean strict;
    Integer passes;
    Set<Instrument> instruments = Set.of();
    int testsPerContext = Integer.MAX_VALUE;
    Duration timeout = Duration.ofMinutes(2);
    int repeat = 1;
    int retries;
    RerunPolicy reruns = RerunPolicy.OFF;
    int jobs = 1;
    boolean shuffle;
    boolean stopOnError;
    boolean missingAssetsFail;

    @BeforeAll
    static void startWorkers() {
        workers = new WorkerPool();
    }

    @AfterAll
    static void stopWorkers() {
        workers.close();
    }

    static Device pocl(WorkerPool pool) {
        return DeviceChoice.of(List.of("Portable Computing Language"), pool.devices())
                .get(0);
    }

    static String test(String name, String keys) {
        return "[test]\nname: " + name + "\n" + keys + "\n";
    }

    Path write(String name, String... sections) throws IOException {
        return Files.writeString(
                folder.resolve(name + ".cl"), "/*!\n[config]\n" + String.join("", sections) + "\n!*/\n" + KERNELS);
    }

    Controls controls() {
        TestSettings settings = new TestSettings(seed, strict, passes, instruments, testsPerContext);
        return new Controls(settings, timeout, repeat, retries, jobs, shuffle, stopOnError, missingAssetsFail);
    }

    CollectedRun run() {
        return run(Catalog.of(List.of(folder.toString())));
    }

    CollectedRun run(List<Entry> entries) {
        CollectedRun run = new CollectedRun();
        new Runner(workers, controls()).run(List.of(new Assignment(pocl(workers), entries, run, reruns)));
        return run;
    }

    private static String adding(String step, int sum) {
        return "kernel_name: add\narg_in: 0 buffer int[1] 1\narg_in: 1 %s\narg_out: 0 buffer int[1] %d"
                .formatted(step, sum);
    }
}
