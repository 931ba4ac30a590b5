package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.capture.CapturedStep;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.replay.Regimen;
import io.clpulse.executor.replay.ReplayFiles;
import io.clpulse.executor.replay.ReplayResult;
import io.clpulse.executor.replay.ReplayResult.Sample;
import io.clpulse.executor.replay.Replayer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the checks of one inquiry share: the drivers, the time and the notes. */
final class Docket {
    private static final Duration LEAST_LIMIT = Duration.ofSeconds(30);
    private static final int SLOWER_AT_MOST = 100;
    private static final int DEATHS_PER_KERNEL = 2;
    private static final int NAMED_KERNELS = 3;
    private static final int MAX_NOTES = 20;
    private static final int CONTENTS_HELD = 12;

    private final Inquiry inquiry;
    private final Replayer tested;
    private final @Nullable Replayer reference;
    private final ReplayFiles files;
    private final LaunchOutputs outputs = new LaunchOutputs(this);
    private final Set<String> notes = new LinkedHashSet<>();
    private final Map<String, Map<Integer, String>> kernelsByRemark = new LinkedHashMap<>();
    private final Map<List<Object>, Integer> deaths = new HashMap<>();

    /** The deadline passed, or the user cancelled. */
    static final class OutOfTime extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    Docket(Inquiry inquiry, Replayer tested, @Nullable Replayer reference, ReplayFiles files) {
        this.inquiry = inquiry;
        this.tested = tested;
        this.reference = reference;
        this.files = files;
    }

    Inquiry inquiry() {
        return inquiry;
    }

    Replayer tested() {
        return tested;
    }

    Optional<Replayer> reference() {
        return Optional.ofNullable(reference);
    }

    /** The better one to ask about a program. */
    Replayer trusted() {
        return reference == null ? tested : reference;
    }

    ReplayFiles files() {
        return files;
    }

    LaunchOutputs outputs() {
        return outputs;
    }

    Duration timeLeft() {
        return Duration.between(Instant.now(), inquiry.deadline());
    }

    boolean isOver() {
        return timeLeft().isNegative() || inquiry.cancelled().getAsBoolean();
    }

    /** Whether the reference is the same device under the same version of the driver. */
    boolean sameDriver(CapturedStep step) {
        Optional<List<String>> own = tested.deviceFor(step).map(Docket::identity);
        return reference != null
                && reference.deviceFor(step).map(Docket::identity).equals(own);
    }

    /** Under a limit that only a fault reaches. A kernel that keeps ending its worker is given up. */
    ReplayResult replay(Replayer driver, CapturedStep step, Regimen regimen) {
        if (!(step instanceof CapturedLaunch launch)) {
            return replay(driver, step, regimen, LEAST_LIMIT.multipliedBy(4));
        }
        List<Object> key = List.of(driver, launch.kernel());
        if (deaths.getOrDefault(key, 0) >= DEATHS_PER_KERNEL) {
            return new ReplayResult.Impossible("earlier launches of the kernel crashed or hung");
        }
        Duration usual = Duration.ofNanos(launch.durationNs()).multipliedBy(SLOWER_AT_MOST);
        ReplayResult result =
                replay(driver, step, regimen, LEAST_LIMIT.plus(usual).plus(regimen.time()));
        if (result instanceof ReplayResult.Crashed || result instanceof ReplayResult.Stalled) {
            deaths.merge(key, 1, Integer::sum);
        }
        return result;
    }

    ReplayResult replay(Replayer driver, CapturedStep step, Regimen regimen, Duration limit) {
        if (isOver()) {
            throw new OutOfTime();
        }
        ReplayResult result = driver.replay(step, regimen, limit);
        if (!(result instanceof ReplayResult.Finished) && isOver()) {
            throw new OutOfTime();
        }
        return result;
    }

    /** Empty, with a remark, if the launch does not run there. */
    Optional<ReplayResult.Finished> launch(Replayer driver, CapturedLaunch launch, Regimen regimen) {
        ReplayResult result = replay(driver, launch, regimen);
        String where = driver.equals(tested) ? "the driver under test" : "the reference";
        if (!(result instanceof ReplayResult.Finished finished)) {
            remark(launch, "could not be replayed on " + where + ": " + result.describe());
            return Optional.empty();
        }
        for (int memory : finished.overrun()) {
            String label = outputs.label(launch, outputs.argument(launch, memory, 0));
            remark(launch, "wrote past the end of " + label + " on " + where + ", which can damage anything after it");
        }
        return Optional.of(finished);
    }

    /** Whether several of its outputs fit into this process's memory at once. Otherwise there is a remark. */
    boolean canStudy(CapturedLaunch launch) {
        long written = launch.memory().stream()
                .filter(memory -> !Objects.equals(memory.before(), memory.after()))
                .mapToLong(CapturedMemory::size)
                .sum();
        boolean fits = written < Runtime.getRuntime().maxMemory() / CONTENTS_HELD / 2;
        if (!fits) {
            remark(launch, "gave another output in replay, and it is too large to study");
        }
        return fits;
    }

    /** What the launch left in the captured process, if that was seen. */
    static Optional<Sample> captured(CapturedLaunch launch) {
        List<CapturedBytes> contents = launch.memory().stream()
                .map(CapturedMemory::after)
                .filter(Objects::nonNull)
                .toList();
        return contents.size() == launch.memory().size()
                ? Optional.of(new Sample(contents, Sample.UNKNOWN_FILL))
                : Optional.empty();
    }

    void note(String sentence) {
        notes.add(sentence);
    }

    /** Words that follow "3 launches of a, b". */
    void remark(CapturedLaunch launch, String predicate) {
        kernelsByRemark.computeIfAbsent(predicate, key -> new LinkedHashMap<>()).put(launch.index(), launch.kernel());
    }

    List<String> notes() {
        List<String> all = new ArrayList<>(notes);
        kernelsByRemark.forEach((predicate, kernels) -> {
            List<String> names = kernels.values().stream().distinct().toList();
            all.add(DiagnosisWords.launches(kernels.size()) + " of "
                    + String.join(", ", names.subList(0, Math.min(names.size(), NAMED_KERNELS)))
                    + (names.size() > NAMED_KERNELS ? " and others " : " ") + predicate);
        });
        if (all.size() > MAX_NOTES) {
            int more = all.size() - MAX_NOTES;
            all.subList(MAX_NOTES, all.size()).clear();
            all.add("more notes, left out: " + more);
        }
        return all;
    }

    private static List<String> identity(Device device) {
        return List.of(device.name(), device.driverVersion(), device.platform().version());
    }
}
