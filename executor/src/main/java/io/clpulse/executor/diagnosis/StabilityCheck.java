package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.diagnosis.Spread.Nature;
import io.clpulse.executor.replay.Regimen;
import io.clpulse.executor.replay.ReplayFiles;
import io.clpulse.executor.replay.ReplayResult.Finished;
import io.clpulse.executor.replay.ReplayResult.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Repeats launches on the driver under test, in rounds that grow, until one gives two outputs or the time is spent. */
final class StabilityCheck {
    private static final int SAMPLES = 10;
    private static final int GROWTH = 4;
    private static final int LAST_ROUND = 64;
    private static final int LAST_ROUND_FOR_A_FLAKE = 16_384;
    private static final int REPRODUCER_SAFETY = 50;
    private static final int LEAST_REPRODUCER_REPEATS = 1_000;
    private static final Duration REPRODUCER_TIME = Duration.ofSeconds(30);

    private final Docket docket;
    private final boolean flaky;
    private final List<Hunted> hunted = new ArrayList<>();
    private @Nullable Accusation benign;

    private static final class Hunted {
        final CapturedLaunch launch;
        int launches;
        boolean unlikeCapture;

        Hunted(CapturedLaunch launch) {
            this.launch = launch;
        }
    }

    private record Varying(LaunchOutput output, Spread spread) {}

    StabilityCheck(Docket docket) {
        this.docket = docket;
        this.flaky = docket.inquiry().flaky() || docket.inquiry().end() == Inquiry.TestEnd.PASSED;
    }

    /** The consumer hears of each launch that ran. */
    Optional<Accusation> run(List<CapturedLaunch> launches, Consumer<CapturedLaunch> replayed) {
        for (CapturedLaunch launch : launches) {
            Hunted prey = new Hunted(launch);
            Optional<Accusation> race = repeat(prey, Regimen.ONCE);
            if (prey.launches > 0) {
                replayed.accept(launch);
            }
            if (race.isPresent()) {
                return race;
            }
        }
        Optional<Accusation> race = rounds();
        hunted.stream()
                .filter(prey -> prey.unlikeCapture)
                .forEach(prey -> docket.remark(
                        prey.launch, "gave an output when captured that no replay gave, so it may be at fault"));
        return race.or(this::forFlake);
    }

    /** A launch that varies in a harmless way explains only a test that does not always fail. */
    Optional<Accusation> forFlake() {
        return Optional.ofNullable(flaky ? benign : null);
    }

    private Optional<Accusation> rounds() {
        boolean keen = benign == null && (flaky || hunted.stream().anyMatch(prey -> prey.unlikeCapture));
        Duration test = docket.inquiry().testTime();
        Duration budget = keen ? test.multipliedBy(4).plusSeconds(5) : test.plusSeconds(1);
        Duration spare = docket.timeLeft().multipliedBy(3).dividedBy(4);
        Instant end = Instant.now().plus(budget.compareTo(spare) < 0 ? budget : spare);
        for (int count = GROWTH; count <= (keen ? LAST_ROUND_FOR_A_FLAKE : LAST_ROUND); count *= GROWTH) {
            List<Hunted> round = new ArrayList<>(hunted);
            round.sort(Comparator.comparing(prey -> !prey.unlikeCapture));
            for (int index = 0; index < round.size() && Instant.now().isBefore(end); index++) {
                Hunted prey = round.get(index);
                Duration share =
                        Duration.between(Instant.now(), end).dividedBy(prey.unlikeCapture ? 2 : round.size() - index);
                Optional<Accusation> race =
                        repeat(prey, Regimen.untilItVaries(prey.unlikeCapture ? count * count : count, share));
                if (race.isPresent()) {
                    return race;
                }
            }
        }
        hunted.stream()
                .mapToInt(prey -> prey.launches)
                .min()
                .ifPresent(least -> docket.note(DiagnosisWords.launches(hunted.size()) + " gave one output in " + least
                        + " or more replays each"));
        return Optional.empty();
    }

    /** A launch stays hunted for as long as it runs and gives one output. */
    private Optional<Accusation> repeat(Hunted prey, Regimen regimen) {
        docket.files().clear();
        Finished done = docket.launch(docket.tested(), prey.launch, regimen).orElse(null);
        if (done == null) {
            hunted.remove(prey);
            return Optional.empty();
        }
        boolean first = prey.launches == 0;
        if (first) {
            hunted.add(prey);
        }
        prey.launches += done.launches();
        List<Sample> samples = new ArrayList<>(done.samples());
        boolean unlike = Docket.captured(prey.launch)
                .filter(captured -> !captured.outputs().equals(samples.get(0).outputs()))
                .isPresent();
        boolean news = samples.size() > 1 || unlike != prey.unlikeCapture;
        if (!news || !docket.canStudy(prey.launch)) {
            return Optional.empty();
        }
        if (!first && unlike && !prey.unlikeCapture) {
            // Earlier replays gave this one.
            Docket.captured(prey.launch).ifPresent(samples::add);
        }
        prey.unlikeCapture |= unlike;
        docket.launch(docket.tested(), prey.launch, Regimen.samples(SAMPLES))
                .ifPresent(more -> samples.addAll(more.samples()));
        return judge(prey, samples);
    }

    private Optional<Accusation> judge(Hunted prey, List<Sample> samples) {
        CapturedLaunch launch = prey.launch;
        List<Varying> varying = new ArrayList<>();
        for (int memory = 0; memory < launch.memory().size(); memory++) {
            int index = memory;
            List<CapturedBytes> contents = samples.stream()
                    .map(sample -> sample.outputs().get(index))
                    .distinct()
                    .toList();
            if (contents.size() > 1) {
                LaunchOutput output = docket.outputs()
                        .of(launch, memory, ReplayFiles.read(contents.get(0)), ReplayFiles.read(contents.get(1)));
                varying.add(
                        new Varying(output, Spread.of(output, docket.outputs().text(launch), samples)));
            }
        }
        Nature worst = varying.stream()
                .map(each -> each.spread().nature())
                .max(Comparator.naturalOrder())
                .orElse(null);
        if (worst == null) {
            return Optional.empty();
        }
        hunted.remove(prey);
        varying.removeIf(each -> each.spread().nature() != worst);
        if (worst == Nature.STEADY) {
            docket.remark(launch, "copied padding or uninitialised memory into an output");
            return Optional.empty();
        }
        Accusation accusation = accuse(prey, worst, varying);
        if (worst == Nature.RACE) {
            return Optional.of(accusation);
        }
        benign = benign == null ? accusation : benign;
        if (!flaky) {
            docket.remark(launch, "varied as " + cause(worst) + ", which does not explain a test that always fails");
        }
        return Optional.empty();
    }

    private Accusation accuse(Hunted prey, Nature nature, List<Varying> varying) {
        CapturedLaunch launch = prey.launch;
        List<ExpectedMemory> checks = varying.stream()
                .flatMap(each -> each.spread().example().stream()
                        .map(seen -> new Mismatch(
                                        seen.field(),
                                        seen.expected(),
                                        seen.got(),
                                        seen.wrong(),
                                        seen.garbage(),
                                        Margin.EXACT)
                                .toCheck(each.output(), false)))
                .toList();
        String values = varying.stream()
                .map(each -> DiagnosisWords.values(
                        each.output(), each.spread().example().get(0), "once", "then"))
                .collect(Collectors.joining());
        long affordable = REPRODUCER_TIME.toNanos() / Math.max(launch.durationNs(), 1);
        long repeats =
                Math.max((long) REPRODUCER_SAFETY * prey.launches, Math.min(LEAST_REPRODUCER_REPEATS, affordable));
        return new Accusation(
                Diagnosis.Kind.UNSTABLE,
                new Diagnosis.Culprit(
                        launch,
                        launch.kernel(),
                        new Manifestation.Varies((int) Math.min(repeats, Integer.MAX_VALUE), checks)),
                "%s gives different outputs in %s for the same inputs: %s"
                        .formatted(launch.kernel(), varying.get(0).output().label(), cause(nature)),
                values + advice(nature));
    }

    private static String cause(Nature nature) {
        return switch (nature) {
            case PERMUTATION -> "the same values in another order";
            case REORDERED_SUM -> "a float sum in another order";
            case ATOMIC_ORDER -> "a result that may follow the order of its atomics";
            default -> "a race";
        };
    }

    private static String advice(Nature nature) {
        return switch (nature) {
            case PERMUTATION -> "Atomics run in any order, so the test should not depend on where a value lands.";
            case REORDERED_SUM -> "Atomics run in any order, so the test should allow for the sum's rounding.";
            case ATOMIC_ORDER -> "The kernel uses what its atomics return, and they run in any order.";
            default -> "Neither rounding nor the order of atomics accounts for this.";
        };
    }
}
