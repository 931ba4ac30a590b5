package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.diagnosis.Spread.Nature;
import io.clpulse.executor.replay.Regimen;
import io.clpulse.executor.replay.ReplayFiles;
import io.clpulse.executor.replay.ReplayResult.Finished;
import io.clpulse.executor.replay.ReplayResult.Sample;
import io.clpulse.executor.replay.Replayer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds one launch against the reference. Each stage costs more than the last, and only a difference that survives all
 * is a finding: the bytes, rounding, the reference's own spread, the driver under test, the inputs' last bits, and
 * processes that have run nothing else.
 */
final class OutputCheck {
    private static final int SAMPLES = 6;
    private static final int SAMPLES_WITH_ATOMICS = 12;
    private static final int FRESH_SAMPLES = 2;

    private final Docket docket;
    private final Replayer reference;
    private final CapturedLaunch launch;
    private final boolean sameDriver;
    private final List<Sample> right = new ArrayList<>();
    private final List<Sample> tested = new ArrayList<>();
    private boolean varies;

    /** What came of it, short of an accusation. */
    enum Standing {
        /** It gave the reference's output, or the same but for rounding. */
        CLEARED,
        /** It is not shown to be wrong, but may be unstable. */
        UNSETTLED,
        NOT_COMPARED
    }

    /** The accusation is there only for a launch that is unsettled. */
    record Result(Standing standing, Optional<Accusation> accusation) {
        Result(Standing standing) {
            this(standing, Optional.empty());
        }
    }

    /** One way in which an output is wrong. */
    record Wrong(LaunchOutput output, Mismatch mismatch, boolean anyOrder) {}

    OutputCheck(Docket docket, Replayer reference, CapturedLaunch launch) {
        this.docket = docket;
        this.reference = reference;
        this.launch = launch;
        this.sameDriver = docket.sameDriver(launch);
    }

    Result run() {
        if (!sample(reference, Regimen.ONCE, right)) {
            return new Result(Standing.NOT_COMPARED);
        }
        Sample seen = Docket.captured(launch)
                .or(() -> docket.launch(docket.tested(), launch, Regimen.ONCE)
                        .map(done -> done.samples().get(0)))
                .orElse(null);
        if (seen != null && seen.outputs().equals(right.get(0).outputs())) {
            return new Result(Standing.CLEARED);
        }
        if (seen == null || !docket.canStudy(launch)) {
            return new Result(Standing.NOT_COMPARED);
        }
        KernelText text = docket.outputs().text(launch);
        if (wrongIn(seen).isEmpty()) {
            return excused(text);
        }
        // Libraries keep such code under an #if, and it is off if a device without sub-groups built it.
        boolean subGroups = text.seesSubGroups() && hasSubGroups(reference) && hasSubGroups(docket.tested());
        if (!sameDriver && (subGroups || (launch.range().local() == null && text.seesGroups()))) {
            docket.remark(
                    launch, "differed from the reference, but may depend on a group size that the driver chooses");
            return new Result(Standing.NOT_COMPARED);
        }
        Regimen regimen = Regimen.samples(text.usesAtomics() ? SAMPLES_WITH_ATOMICS : SAMPLES);
        if (!sample(reference, regimen, right)) {
            return new Result(Standing.NOT_COMPARED);
        }
        return wrongIn(seen).isEmpty() ? excused(text) : confirm(regimen, seen);
    }

    private Result excused(KernelText text) {
        if (varies) {
            docket.remark(launch, "had an output that is not the same each time, which was not compared byte for byte");
        } else {
            docket.remark(launch, "differed from the reference only in rounding, padding or uninitialised bytes");
        }
        return new Result(varies || text.usesAtomics() ? Standing.UNSETTLED : Standing.CLEARED);
    }

    private Result confirm(Regimen regimen, Sample seen) {
        boolean alone = docket.tested().isFresh();
        if (!sample(docket.tested(), regimen, tested)) {
            return new Result(Standing.NOT_COMPARED);
        }
        if (wrongIn(seen).isEmpty()) {
            return excused(docket.outputs().text(launch));
        }
        if (alwaysWrong()
                && !sameDriver
                && new Sensitivity(docket, reference, launch).explains(wrongIn(tested.get(0)))) {
            docket.remark(launch, "differed from the reference by no more than the last bits of the inputs can cause");
            return new Result(Standing.CLEARED);
        }
        if (alwaysWrong()) {
            reference.refresh();
            if (!alone) {
                docket.tested().refresh();
            }
            Regimen fresh = Regimen.samples(FRESH_SAMPLES);
            if (!sample(reference, fresh, right) || !(alone || sample(docket.tested(), fresh, tested))) {
                return new Result(Standing.NOT_COMPARED);
            }
        }
        if (!alwaysWrong()) {
            docket.remark(launch, "differed from the reference when captured, but not in every replay");
            return new Result(Standing.UNSETTLED);
        }
        return new Result(
                Standing.UNSETTLED, Optional.of(accuse(wrongIn(tested.contains(seen) ? seen : tested.get(0)))));
    }

    private boolean hasSubGroups(Replayer driver) {
        return driver.deviceFor(launch).stream()
                .flatMap(device -> Stream.concat(device.extensions().stream(), device.features().stream()))
                .anyMatch(name -> name.endsWith("_subgroups"));
    }

    private boolean alwaysWrong() {
        return tested.stream()
                .map(sample -> new Sample(sample.outputs(), Sample.UNKNOWN_FILL))
                .distinct()
                .noneMatch(sample -> wrongIn(sample).isEmpty());
    }

    private boolean sample(Replayer driver, Regimen regimen, List<Sample> into) {
        Optional<Finished> done = docket.launch(driver, launch, regimen);
        done.ifPresent(finished -> into.addAll(finished.samples()));
        return done.isPresent();
    }

    private List<Wrong> wrongIn(Sample sample) {
        List<Wrong> found = new ArrayList<>();
        for (int memory = 0; memory < launch.memory().size(); memory++) {
            CapturedBytes wanted = right.get(0).outputs().get(memory);
            CapturedBytes content = sample.outputs().get(memory);
            if (!wanted.equals(content)) {
                found.addAll(compare(memory, ReplayFiles.read(wanted), ReplayFiles.read(content)));
            }
        }
        return found;
    }

    private List<Wrong> compare(int memory, byte[] expected, byte[] got) {
        KernelText text = docket.outputs().text(launch);
        LaunchOutput output = docket.outputs().of(launch, memory, expected, got);
        Spread spread = Spread.of(output, text, right);
        Spread own = sameDriver || tested.isEmpty() ? Spread.NONE : Spread.of(output, text, tested);
        BitSet garbage = garbage(spread, own, expected, output.before());
        boolean permuted = spread.nature() == Nature.PERMUTATION;
        varies |= spread.nature() != Nature.STEADY;
        boolean summed = text.usesAtomics() && output.mayHoldFloats();
        // Each device may be steady in an order of its own, and rounded values cannot be matched without their order.
        boolean ownOrder = permuted ? summed : text.seesAtomicOrder() && (!summed || own.nature() == Nature.RACE);
        if (spread.nature().compareTo(Nature.ATOMIC_ORDER) >= 0
                || ((permuted || text.seesAtomicOrder()) && output.isPermutation(expected, got))) {
            varies = true;
            return List.of();
        }
        List<Mismatch> mismatches = sameDriver && !summed
                ? output.exactly(expected, got, garbage)
                : output.beyondRounding(expected, got, garbage);
        if (!mismatches.isEmpty() && ownOrder && !sameDriver) {
            varies = true;
            return List.of();
        }
        return mismatches.stream()
                .map(mismatch -> new Wrong(output, mismatch, permuted))
                .toList();
    }

    /** The reference may clear the memory that another device leaves as it is. */
    private static BitSet garbage(Spread onReference, Spread own, byte[] expected, byte[] before) {
        BitSet garbage = (BitSet) onReference.garbage().clone();
        own.garbage().stream()
                .filter(at -> expected[at] == 0 || expected[at] == before[at])
                .forEach(garbage::set);
        return garbage;
    }

    private Accusation accuse(List<Wrong> found) {
        Wrong first = found.get(0);
        List<ExpectedMemory> checks = found.stream()
                .map(wrong -> wrong.mismatch().toCheck(wrong.output(), wrong.anyOrder()))
                .toList();
        String detail = found.stream()
                .map(wrong -> DiagnosisWords.values(wrong.output(), wrong.mismatch(), "expected", "got")
                        + (wrong.anyOrder() ? "Their order varies, but these are not the same values.\n" : ""))
                .collect(Collectors.joining());
        return new Accusation(
                Diagnosis.Kind.WRONG_OUTPUT,
                new Diagnosis.Culprit(launch, launch.kernel(), new Manifestation.WrongBytes(checks)),
                launch.kernel() + " differs from the reference in "
                        + DiagnosisWords.extent(first.output(), first.mismatch()),
                detail + "It was wrong in each of " + tested.size() + " replays.");
    }
}
