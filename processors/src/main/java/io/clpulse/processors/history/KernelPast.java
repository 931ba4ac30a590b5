package io.clpulse.processors.history;

import io.clpulse.schemas.avro.KernelUse;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The kernels that one test usually launches. Runs in which it fell back are left out, so they never become usual. */
final class KernelPast {
    static final int BUILDS_NEEDED = 3;

    /** A test that launched nothing in one of this many builds does not always need the device. */
    private static final int BUILDS_REMEMBERED = 10;

    /** A test that has lost all its kernels this often for no visible reason launches them only sometimes. */
    private static final int MOST_UNEXPLAINED_SPELLS = 2;

    private final List<Seen> usual = new ArrayList<>();
    private @Nullable LaneRun fallenSince;
    private List<String> latestKernels = List.of();
    private int unexplainedSpells;

    /** @param build counts the builds among the usual runs */
    private record Seen(LaneRun run, int build, KernelUse use) {}

    /**
     * A failure that is new with a loss of kernels.
     *
     * @param text names only
     */
    record Blame(String text, boolean isBuild) {}

    /** Takes the track's first runs, as far as they are wanted and were traced. */
    KernelPast(Track track, int count, Predicate<LaneRun> wanted) {
        for (int index = 0; index < count; index++) {
            KernelUse use = track.use(index);
            if (use != null && wanted.test(track.run(index))) {
                add(track.run(index), use);
            }
        }
    }

    boolean isLongEnough() {
        return !usual.isEmpty() && last().build() >= BUILDS_NEEDED;
    }

    LaneRun lastGood() {
        return last().run();
    }

    /** Null unless the test fell back in its latest run. */
    @Nullable
    LaneRun fallenSince() {
        return fallenSince;
    }

    /** Those that it always launched, and now does not. Of a test whose kernels vary, the latest if it has none now. */
    NavigableSet<String> lost(KernelUse now) {
        NavigableSet<String> lost = new TreeSet<>();
        if (isLongEnough()) {
            lost.addAll(last().use().getKernels());
            latest(BUILDS_NEEDED).forEach(use -> lost.retainAll(use.getKernels()));
            if (lost.isEmpty() && now.getKernels().isEmpty() && alwaysLaunched(BUILDS_NEEDED)) {
                lost.addAll(last().use().getKernels());
            }
            now.getKernels().forEach(lost::remove);
        }
        return lost;
    }

    /** Whether it lacks a usual kernel that it still had in its latest run. */
    boolean lostSinceLatest(KernelUse now) {
        return lost(now).stream().anyMatch(latestKernels::contains);
    }

    /** A test may provoke errors on purpose, so only a new one explains anything. */
    Optional<Blame> blame(KernelUse now) {
        return firstNew(now, KernelUse::getFailedBuilds)
                .map(text -> new Blame(text, true))
                .or(() -> firstNew(now, KernelUse::getFailedCalls).map(text -> new Blame(text, false)));
    }

    /** With other kernels left and no failure to blame, the lost ones were renamed or fused. */
    boolean isFallback(KernelUse now, @Nullable Blame blame) {
        if (lost(now).isEmpty()) {
            return false;
        }
        List<KernelUse> recent = latest(BUILDS_NEEDED);
        List<String> before = last().use().getKernels();
        if (blame == null) {
            return now.getKernels().isEmpty()
                    && alwaysLaunched(BUILDS_REMEMBERED)
                    && (fallenSince != null || unexplainedSpells < MOST_UNEXPLAINED_SPELLS)
                    && before.stream()
                            .anyMatch(kernel -> recent.stream()
                                    .allMatch(use -> use.getKernels().contains(kernel)));
        }
        return blame.isBuild()
                || now.getKernels().isEmpty()
                || (before.containsAll(now.getKernels())
                        && recent.stream().allMatch(use -> use.getKernels().equals(before)));
    }

    private void add(LaneRun run, KernelUse use) {
        latestKernels = use.getKernels();
        if (isLongEnough() && !use.getKernels().equals(last().use().getKernels())) {
            Blame blame = blame(use).orElse(null);
            if (isFallback(use, blame)) {
                if (fallenSince == null) {
                    fallenSince = run;
                    unexplainedSpells += blame == null ? 1 : 0;
                }
                return;
            }
        }
        fallenSince = null;
        int build = usual.isEmpty() ? 1 : last().build() + (Build.isSame(last().run(), run) ? 0 : 1);
        usual.add(new Seen(run, build, use));
    }

    private Optional<String> firstNew(KernelUse now, Function<KernelUse, List<String>> failures) {
        List<KernelUse> recent = latest(BUILDS_NEEDED);
        return failures.apply(now).stream()
                .filter(text ->
                        !recent.stream().allMatch(use -> failures.apply(use).contains(text)))
                .findFirst();
    }

    private boolean alwaysLaunched(int builds) {
        return latest(builds).stream().noneMatch(use -> use.getKernels().isEmpty());
    }

    private List<KernelUse> latest(int builds) {
        List<KernelUse> uses = new ArrayList<>();
        for (int index = usual.size() - 1; index >= 0 && usual.get(index).build() > last().build() - builds; index--) {
            uses.add(usual.get(index).use());
        }
        return uses;
    }

    private Seen last() {
        return usual.get(usual.size() - 1);
    }
}
