package io.clpulse.processors.history;

import static io.clpulse.schemas.avro.AlertKind.FALLBACK;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.processors.history.KernelPast.Blame;
import io.clpulse.processors.history.Symptom.Onset;
import io.clpulse.processors.history.Symptom.Weight;
import io.clpulse.processors.run.KernelUses;
import io.clpulse.processors.run.TraceCoverage;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.FallbackVerdict;
import io.clpulse.schemas.avro.KernelUse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the tests that pass without kernels that they always launched, and marks those that launch them again. */
final class FallbackCheck {
    private static final int MOST_LINES = 20;
    private static final String SEPARATOR = ", ";
    private static final Cause UNEXPLAINED = new Cause("unexplained", "no build or call failed");
    private static final Cause NOT_LOADED =
            new Cause("not loaded", "OpenCL did not come up, or the program's loader takes no layers");

    private final Trial trial;
    private final FinishedRun run;
    private final boolean neverLoaded;
    private final KernelUse outside;
    private final List<Symptom> symptoms = new ArrayList<>();
    private final Set<Subject> standing = new HashSet<>();

    private record Loss(JudgedTest test, KernelUse now, KernelPast past, NavigableSet<String> kernels) {}

    FallbackCheck(Trial trial) {
        this.trial = trial;
        this.run = trial.run();
        this.neverLoaded = TraceCoverage.neverLoaded(run.summary());
        this.outside = requireNonNullElse(run.summary().getOutside(), KernelUses.NONE);
    }

    /** Call it before the run joins the window. */
    List<Symptom> symptoms() {
        List<Loss> losses =
                run.tests().stream().flatMap(test -> loss(test).stream()).toList();
        // A library that remembers a failed build tries it only in the first test that needs the kernel.
        Map<String, Blame> byKernel = new HashMap<>();
        for (Loss loss : losses) {
            loss.past()
                    .blame(loss.now())
                    .filter(Blame::isBuild)
                    .ifPresent(blame -> loss.kernels().forEach(kernel -> byKernel.putIfAbsent(kernel, blame)));
        }
        Cause ofRun = causeInRun(losses);
        losses.stream()
                .filter(loss -> loss.test().result().passes() > 0)
                .forEach(loss -> weigh(loss, blame(loss, byKernel), ofRun));
        markReturns();
        checkUnknownDevice();
        symptoms.sort(comparing(Symptom::subject, Subject.ORDER));
        return symptoms;
    }

    /** Of the symptoms that were found. */
    FallbackVerdict verdict() {
        List<Symptom> fresh = symptoms.stream()
                .filter(symptom -> symptom.weight() != Weight.KNOWN)
                .toList();
        fresh.forEach(symptom -> standing.remove(symptom.subject()));
        List<String> lines = fresh.stream()
                .limit(MOST_LINES)
                .map(symptom -> Titles.of(FALLBACK, symptom.cause(), List.of(symptom.affected()), false))
                .toList();
        Optional<String> doubt = fresh.isEmpty() ? doubt() : Optional.empty();
        Optional<String> unchecked = fresh.isEmpty() ? doubt.or(this::whyUnchecked) : Optional.empty();
        return new FallbackVerdict(fresh.size(), standing.size(), lines, unchecked.orElse(null), doubt.isPresent());
    }

    private Optional<Loss> loss(JudgedTest test) {
        KernelUse now = neverLoaded && test.subject().subtest() == null ? KernelUses.NONE : test.use();
        if (now == null || !hadOtherKernels(trial.window().track(test.subject()), now)) {
            return Optional.empty();
        }
        KernelPast past = pastOf(test);
        return Optional.of(new Loss(test, now, past, past.lost(now)))
                .filter(loss -> !loss.kernels().isEmpty());
    }

    private KernelPast pastOf(JudgedTest test) {
        Track track = trial.track(test.subject());
        return new KernelPast(track, trial.countEarlier(track), other -> !trial.sharesBuildWith(other));
    }

    /** Spares nearly every test a walk through its past. */
    private static boolean hadOtherKernels(Track track, KernelUse now) {
        return track.uses().anyMatch(use -> !now.getKernels().containsAll(use.getKernels()));
    }

    private @Nullable Blame blame(Loss loss, Map<String, Blame> byKernel) {
        Optional<Blame> own = loss.past().blame(loss.now());
        return own.filter(Blame::isBuild)
                .or(() -> loss.kernels().stream()
                        .flatMap(kernel -> Stream.ofNullable(byKernel.get(kernel)))
                        .findFirst())
                .or(() -> own)
                // History does not say whether a failure outside the tests is new, so it weighs no more than a call.
                .or(() -> outside.getFailedBuilds().stream().findFirst().map(text -> new Blame(text, false)))
                .orElse(null);
    }

    /** For tests with no failure of their own. If OpenCL failed to start, only the first test to need it has one. */
    private Cause causeInRun(List<Loss> losses) {
        if (neverLoaded) {
            return NOT_LOADED;
        }
        if (run.facts().launched()) {
            return UNEXPLAINED;
        }
        return Stream.concat(
                        losses.stream()
                                .flatMap(loss -> loss.past().blame(loss.now()).stream())
                                .map(Blame::text),
                        failuresIn(outside))
                .findFirst()
                .map(FallbackCheck::causeOf)
                .orElse(UNEXPLAINED);
    }

    private void weigh(Loss loss, @Nullable Blame blame, Cause ofRun) {
        boolean launchedOutside = blame == null && outside.getKernels().containsAll(loss.kernels());
        if (launchedOutside || !loss.past().isFallback(loss.now(), blame)) {
            return;
        }
        Subject subject = loss.test().subject();
        AffectedTest affected = subject.affected();
        affected.setKernel(String.join(SEPARATOR, loss.kernels()));
        LaneRun since = loss.past().fallenSince();
        boolean known = since != null && !loss.past().lostSinceLatest(loss.now());
        Set<String> reported = new HashSet<>();
        trial.alerts().covering(FALLBACK, subject).forEach(incident -> reported.addAll(kernelsOf(incident, subject)));
        if (known) {
            standing.add(subject);
        }
        symptoms.add(new Symptom(
                FALLBACK,
                blame == null ? ofRun : causeOf(blame.text()),
                affected,
                new Onset(loss.past().lastGood(), known ? requireNonNull(since) : trial.facts()),
                known ? Weight.KNOWN : Weight.NOTE,
                trial.hasLastWordOn(trial.track(subject)) && !reported.containsAll(loss.kernels())));
    }

    /** An alert keeps the lost kernels, so it stands however long the test goes without them. */
    private void markReturns() {
        for (JudgedTest test : trial.alerts().open(FALLBACK).isEmpty() ? List.<JudgedTest>of() : run.tests()) {
            KernelUse now = test.passingUse();
            for (Incident incident : trial.alerts().covering(FALLBACK, test.subject())) {
                if (now == null) {
                    continue;
                }
                if (!isBack(test.subject(), now, incident)) {
                    standing.add(test.subject());
                } else if (trial.hasLastWordOn(trial.track(test.subject()))) {
                    incident.recover(test.subject());
                }
            }
        }
    }

    /** Its kernels have returned, or a fix has brought them under new names. */
    private boolean isBack(Subject subject, KernelUse now, Incident incident) {
        List<String> lost = kernelsOf(incident, subject);
        if (now.getKernels().containsAll(lost)) {
            return true;
        }
        Set<String> unseen = new HashSet<>(now.getKernels());
        lost.forEach(unseen::remove);
        trial.track(subject).uses().forEach(use -> use.getKernels().forEach(unseen::remove));
        return !unseen.isEmpty()
                && symptoms.stream().noneMatch(symptom -> symptom.subject().equals(subject))
                && failures().map(FallbackCheck::causeOf).noneMatch(incident::has);
    }

    /** A program that never reaches a device cannot name it, and so lands in a lane without its history. */
    private void checkUnknownDevice() {
        if (!run.lane().device().equals(Lane.UNKNOWN)) {
            return;
        }
        Subject whole = Subject.OUTSIDE_TESTS;
        boolean lastWord = trial.hasLastWordOn(trial.track(whole));
        if (run.facts().launched() && lastWord) {
            trial.alerts().recover(FALLBACK, whole);
        }
        LaneRun good = runOnADevice().filter(this::hasSameTestsAs).orElse(null);
        if (good == null || !symptoms.isEmpty()) {
            return;
        }
        if (lastWord) {
            trial.alerts().covering(FALLBACK, whole).stream()
                    .filter(incident -> trial.window()
                            .find(incident.raised().getRunId())
                            .map(raised -> raised.isBefore(good))
                            .orElse(true))
                    .forEach(incident -> incident.recover(whole));
        }
        Cause cause = neverLoaded
                ? NOT_LOADED
                : failures().findFirst().map(FallbackCheck::causeOf).orElse(UNEXPLAINED);
        symptoms.add(new Symptom(
                FALLBACK,
                cause,
                whole.affected(),
                new Onset(good, trial.facts()),
                Weight.NOTE,
                lastWord && !trial.alerts().covers(FALLBACK, whole)));
    }

    /** Present when this run passes tests with no device and no launch, and its suite has used one before. */
    private Optional<LaneRun> runOnADevice() {
        boolean idle = run.lane().device().equals(Lane.UNKNOWN)
                && !run.facts().launched()
                && (neverLoaded || TraceCoverage.whyNotWhole(run.summary()).isEmpty())
                && !FinishedRun.hasNoPass(run.summary());
        return idle ? trial.otherDevices().latestUsingOne() : Optional.empty();
    }

    private boolean hasSameTestsAs(LaneRun other) {
        return trial.facts().selection() == null || Objects.equals(trial.facts().selection(), other.selection());
    }

    private Optional<String> doubt() {
        if (trial.placement().kind() == Placement.Kind.BASELESS) {
            return Optional.of("its base was not found");
        }
        return runOnADevice().map(other -> "it launched nothing and names no device; give --device");
    }

    private Optional<String> whyUnchecked() {
        return TraceCoverage.whyNotWhole(run.summary())
                .or(() -> run.summary().getOutside() == null
                        ? Optional.of("its launches cannot be told apart by test")
                        : Optional.empty())
                .or(() -> run.tests().stream()
                                .anyMatch(test ->
                                        test.use() != null && pastOf(test).isLongEnough())
                        ? Optional.empty()
                        : Optional.of("its tests have not passed in %d earlier traced builds"
                                .formatted(KernelPast.BUILDS_NEEDED)));
    }

    private Stream<String> failures() {
        return Stream.concat(Stream.of(outside), run.tests().stream().flatMap(test -> Stream.ofNullable(test.use())))
                .flatMap(FallbackCheck::failuresIn);
    }

    private static Stream<String> failuresIn(KernelUse use) {
        return Stream.of(use.getFailedBuilds(), use.getFailedCalls()).flatMap(Collection::stream);
    }

    private static Cause causeOf(String failure) {
        return new Cause(failure, failure);
    }

    private static List<String> kernelsOf(Incident incident, Subject subject) {
        return kernelsOf(incident.test(subject));
    }

    static List<String> kernelsOf(AffectedTest test) {
        return test.getKernel() == null ? List.of() : List.of(test.getKernel().split(SEPARATOR, -1));
    }
}
