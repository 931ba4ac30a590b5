package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.Capture;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.diagnosis.Inquiry.TestEnd;
import io.clpulse.executor.diagnosis.OutputCheck.Standing;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.replay.Replayer;
import io.clpulse.schemas.problem.EnvironmentException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the checks of one inquiry, the strongest evidence first. */
final class Examination {
    private final Docket docket;
    private final Capture capture;
    private final List<CapturedLaunch> distinct = new ArrayList<>();
    private final Map<Integer, Integer> copies = new HashMap<>();
    private final Set<Integer> replayed = new HashSet<>();
    private final Set<Integer> compared = new HashSet<>();
    private final StabilityCheck stability;

    /** It stands unless an output turns out to be wrong. */
    private Optional<Accusation> standing = Optional.empty();

    private @Nullable String reference;

    Examination(Docket docket) {
        this.docket = docket;
        this.capture = docket.inquiry().capture();
        this.stability = new StabilityCheck(docket);
        Map<List<?>, CapturedLaunch> firsts = new HashMap<>();
        for (CapturedLaunch launch : capture.launches()) {
            if (launch.omitted() == null
                    && launch.ending().error() == 0
                    && !launch.ending().inProgress()) {
                List<?> key = Arrays.asList(
                        launch.device(),
                        launch.program(),
                        launch.kernel(),
                        launch.range(),
                        launch.parameters(),
                        launch.memory());
                if (copies.merge(firsts.computeIfAbsent(key, same -> launch).index(), 1, Integer::sum) == 1) {
                    distinct.add(launch);
                }
            }
        }
    }

    Diagnosis run() {
        Optional<Accusation> found;
        List<String> notes = new ArrayList<>();
        try {
            found = capture.steps().isEmpty() ? Optional.empty() : search();
        } catch (Docket.OutOfTime | EnvironmentException | UncheckedIOException e) {
            found = standing.or(stability::forFlake);
            notes.add(docket.isOver() ? cutShort() : "the replay ended early: " + e.getMessage());
        }
        notes.addAll(capture.gaps());
        notes.addAll(docket.notes());
        if (found.isEmpty() && docket.reference().isEmpty() && !distinct.isEmpty()) {
            notes.add("no reference was given, so an output that is always wrong would not be seen");
        }
        int checked = count(replayed);
        return found.map(each -> new Diagnosis(
                        each.kind(), each.culprit(), each.summary(), each.detail(), notes, reference, checked))
                .orElseGet(() -> new Diagnosis(Diagnosis.Kind.NONE, null, innocence(), "", notes, reference, checked));
    }

    private Optional<Accusation> search() {
        TestEnd end = docket.inquiry().end();
        if (end == TestEnd.PASSED) {
            return stability.run(distinct, launch -> replayed.add(launch.index()));
        }
        reference = docket.reference()
                .flatMap(driver ->
                        driver.deviceFor(distinct.isEmpty() ? capture.steps().get(0) : distinct.get(0)))
                .map(Examination::describe)
                .orElse(null);
        Optional<DeathCheck.Confirmed> death = new DeathCheck(docket).run();
        standing = death.map(DeathCheck.Confirmed::accusation);
        if (death.filter(confirmed -> !confirmed.referenceToo()).isPresent()) {
            return standing;
        }
        standing = standing.or(() -> new RefusalCheck(docket).run());
        List<CapturedLaunch> unsettled = new ArrayList<>();
        Optional<Accusation> wrong = docket.reference().flatMap(driver -> firstWrong(driver, unsettled));
        // A launch that gave the reference's output may still vary, or write out of bounds.
        boolean all = docket.reference().isEmpty() || docket.inquiry().flaky() || end != TestEnd.FAILED;
        return wrong.or(() -> standing)
                .or(() -> stability.run(all ? distinct : unsettled, launch -> replayed.add(launch.index())));
    }

    private Optional<Accusation> firstWrong(Replayer driver, List<CapturedLaunch> unsettled) {
        for (CapturedLaunch launch : distinct) {
            docket.files().clear();
            OutputCheck.Result result = new OutputCheck(docket, driver, launch).run();
            if (result.standing() != Standing.NOT_COMPARED) {
                replayed.add(launch.index());
                compared.add(launch.index());
            }
            if (result.accusation().isPresent()) {
                return result.accusation();
            }
            if (result.standing() != Standing.CLEARED) {
                unsettled.add(launch);
            }
        }
        return Optional.empty();
    }

    private String cutShort() {
        int left = count(copies.keySet()) - count(replayed);
        return (docket.inquiry().cancelled().getAsBoolean() ? "the replay was cancelled" : "the time ran out")
                + (left == 0
                        ? " before every check was made"
                        : " with " + DiagnosisWords.launches(left) + " not replayed");
    }

    private String innocence() {
        int all = capture.launches().size();
        if (all == 0) {
            return capture.loaded() ? "the test launched no kernel" : "no OpenCL call was captured";
        }
        String summary = String.format(
                Locale.ROOT,
                "no launch is shown to be at fault: %,d of %s checked",
                count(replayed),
                DiagnosisWords.launches(all));
        String against = String.format(Locale.ROOT, ", %,d against the reference", count(compared));
        return reference == null ? summary : summary + against;
    }

    private int count(Set<Integer> indexes) {
        return indexes.stream().mapToInt(index -> copies.getOrDefault(index, 0)).sum();
    }

    private static String describe(Device device) {
        return "%s (%s, driver %s)".formatted(device.name(), device.platform().name(), device.driverVersion());
    }
}
