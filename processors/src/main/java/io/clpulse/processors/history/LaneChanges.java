package io.clpulse.processors.history;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The latest changes proposed to a lane. Only a change asks about them, and only about its own earlier runs, so nothing
 * is read before that.
 */
public final class LaneChanges {
    private final Supplier<Window> stored;
    private final BiConsumer<Window, List<LaneRun>> filler;
    private final Set<String> unread = new HashSet<>();
    private @Nullable Window window;

    /**
     * @param stored gives the window of the stored changes, without their results
     * @param filler puts the results of some of its runs into it
     */
    public LaneChanges(Supplier<Window> stored, BiConsumer<Window, List<LaneRun>> filler) {
        this.stored = stored;
        this.filler = filler;
    }

    static LaneChanges none() {
        return new LaneChanges(() -> Window.ofChanges(List.of()), (window, runs) -> {});
    }

    /** The window, with the results of at least these runs. */
    Window withResultsOf(Predicate<LaneRun> wanted) {
        Window known = window();
        List<LaneRun> missing = known.runs().stream()
                .filter(run -> unread.contains(run.runId()) && wanted.test(run))
                .toList();
        if (!missing.isEmpty()) {
            filler.accept(known, missing);
            missing.forEach(run -> unread.remove(run.runId()));
        }
        return known;
    }

    void remember(FinishedRun change) {
        Window known = window();
        LaneRun facts = change.facts().withoutPosition();
        if (known.find(facts.runId()).isEmpty() && known.hasRoomFor(facts)) {
            known.add(facts, change);
            unread.remove(facts.runId());
        }
    }

    long approximateBytes() {
        return window == null ? 0 : window.approximateBytes(run -> !unread.contains(run.runId()));
    }

    private Window window() {
        if (window == null) {
            window = stored.get();
            window.runs().forEach(run -> unread.add(run.runId()));
        }
        return window;
    }
}
