package io.clpulse.cli.execute;

import static io.clpulse.cli.execute.PaceOptions.positive;

import io.clpulse.executor.framework.Instrument;
import io.clpulse.executor.framework.TestSettings;
import io.clpulse.executor.run.Controls;
import io.clpulse.schemas.problem.InputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} that say how tests are run. */
final class ControlOptions {
    static final int DEFAULT_TIMEOUT_SECONDS = 60;
    private static final int LONGEST_TIMEOUT_SECONDS = 1_000_000;

    @Mixin
    PaceOptions pacing = new PaceOptions();

    @Option(
            names = "--iterations",
            paramLabel = "N",
            description = "Time N passes inside each verdict. The first of several is a warm-up.")
    @Nullable
    Integer iterations;

    @Option(
            names = "--instruments",
            paramLabel = "NAME",
            split = "[,\\n]",
            splitSynopsisLabel = ",",
            description = {
                "What else to measure: wall_clock, opencl_timer, opencl_timestamps, opencl_memory, build_time, all or"
                        + " none. Default: wall_clock with --iterations, else none."
            })
    List<String> instruments = new ArrayList<>();

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "The limit for each test. Default: 60.")
    double timeoutSeconds = DEFAULT_TIMEOUT_SECONDS;

    @Option(names = "--shuffle", description = "Run the tests in an order drawn from the seed.")
    boolean shuffle;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "The seed of the order and of random data. Default: a new one, which the run records.")
    long seed = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    @Option(names = "--strict", description = "Fail what only piglit's lenient float comparison would pass.")
    boolean strict;

    @Option(names = "--stop-on-error", description = "Start no more tests after a failure.")
    boolean stopOnError;

    @Option(
            names = "--error-on-missing-assets",
            description = "Fail a test whose program file is missing. Default: it is not_run.")
    boolean missingAssetsFail;

    @Option(
            names = "--fresh-context",
            paramLabel = "N",
            description = "Make a new OpenCL context after every N tests. Default: keep one.")
    int testsPerContext = Integer.MAX_VALUE;

    Controls controls() {
        if (!(timeoutSeconds >= 0.001 && timeoutSeconds <= LONGEST_TIMEOUT_SECONDS)) {
            throw new InputException("--timeout takes seconds from 0.001 to " + LONGEST_TIMEOUT_SECONDS + ".");
        }
        TestSettings settings = new TestSettings(
                seed,
                strict,
                iterations == null ? null : Integer.valueOf(positive("--iterations", iterations)),
                chosenInstruments(),
                positive("--fresh-context", testsPerContext));
        return new Controls(
                settings,
                Duration.ofMillis(Math.round(timeoutSeconds * 1000)),
                pacing.repeat(),
                pacing.rerunning.retries(),
                pacing.jobs(),
                shuffle,
                stopOnError,
                missingAssetsFail);
    }

    /** The options that can change one test's verdict. */
    List<String> forRerun() {
        List<String> words = new ArrayList<>(List.of("--seed", String.valueOf(seed)));
        if (iterations != null) {
            words.addAll(List.of("--iterations", String.valueOf(iterations)));
        }
        if (timeoutSeconds != DEFAULT_TIMEOUT_SECONDS) {
            words.addAll(List.of("--timeout", String.valueOf(timeoutSeconds).replaceFirst("\\.0$", "")));
        }
        words.addAll(meaningful());
        return words;
    }

    /** The options that change what a verdict means, so that results under others are those of other tests. */
    String arguments() {
        return String.join(" ", meaningful());
    }

    private List<String> meaningful() {
        List<String> words = new ArrayList<>();
        if (strict) {
            words.add("--strict");
        }
        if (missingAssetsFail) {
            words.add("--error-on-missing-assets");
        }
        return words;
    }

    private Set<Instrument> chosenInstruments() {
        if (instruments.isEmpty()) {
            return iterations == null ? Set.of() : Set.of(Instrument.WALL_CLOCK);
        }
        Set<Instrument> chosen = EnumSet.noneOf(Instrument.class);
        instruments.forEach(name -> chosen.addAll(Instrument.named(name)));
        return chosen;
    }
}
