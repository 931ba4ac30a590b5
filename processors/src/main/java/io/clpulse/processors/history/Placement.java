package io.clpulse.processors.history;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.problem.InputException;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a run stands in its lane.
 *
 * @param earlier the runs that it is compared with, oldest first
 * @param base the last run of the build that a change is compared with
 * @param note what a person should know about it
 */
record Placement(
        Kind kind,
        List<LaneRun> earlier,
        @Nullable LaneRun base,
        @Nullable String note) {
    private static final Pattern POSITION = Pattern.compile("position:(-?\\d{1,18})");

    enum Kind {
        PLACED,
        /** Its labels and its clock do not say which runs it follows, so it is compared with the newest. */
        UNPLACED,
        /** A change whose base is not in the history. */
        BASELESS
    }

    /**
     * @param history the lane's window without the run itself
     * @param overlaps whether a run of the lane has some of this one's tests
     */
    static Placement of(LaneRun run, List<LaneRun> history, Predicate<LaneRun> overlaps) {
        String base = run.info().getBase();
        if (base != null) {
            return onBase(base, history);
        }
        Long position = run.position();
        if (run.isChange()) {
            return ofChange(position == null ? history : upTo(position, history));
        }
        if (position == null && history.stream().anyMatch(other -> other.position() != null)) {
            return unplaced(history, "it has no position, though its lane does");
        }
        List<LaneRun> earlier =
                history.stream().filter(other -> other.isBefore(run)).toList();
        LaneRun later = history.subList(earlier.size(), history.size()).stream()
                .filter(other -> !Build.isSame(run, other) && overlaps.test(other))
                .reduce((first, second) -> second)
                .orElse(null);
        if (later == null) {
            return new Placement(Kind.PLACED, earlier, null, null);
        }
        return position == null
                ? unplaced(history, "by its clock it began before " + later.label() + ", which arrived first")
                : new Placement(
                        Kind.PLACED,
                        earlier,
                        null,
                        "The lane has newer builds, up to %s, so this run does not decide its state."
                                .formatted(later.label()));
    }

    private static Placement unplaced(List<LaneRun> history, String why) {
        return new Placement(
                Kind.UNPLACED,
                history,
                null,
                "This run has no clear place in its lane: %s. It is compared with the newest build; give --position to place it."
                        .formatted(why));
    }

    private static Placement onBase(String name, List<LaneRun> history) {
        String shown = Titles.oneLine(name);
        String why;
        try {
            List<LaneRun> named = named(name, history);
            if (!named.isEmpty()) {
                List<LaneRun> build = Build.of(Collections.max(named, LaneRun.ORDER), history);
                LaneRun last = build.get(build.size() - 1);
                return ofChange(
                        history.stream().filter(other -> !last.isBefore(other)).toList());
            }
            why = history.isEmpty()
                    ? "the lane has no history"
                    : "the lane's history, from %s to %s, has no such build"
                            .formatted(
                                    history.get(0).label(),
                                    history.get(history.size() - 1).label());
        } catch (InputException e) {
            why = Titles.oneLine(String.valueOf(e.getMessage()));
        }
        return new Placement(
                Kind.BASELESS,
                List.of(),
                null,
                "The base %s was not found, so every failure is new: %s. --base position:N takes the newest build up to N."
                        .formatted(shown, why));
    }

    private static List<LaneRun> named(String name, List<LaneRun> history) {
        Matcher position = POSITION.matcher(name);
        return position.matches()
                ? upTo(Long.parseLong(position.group(1)), history).stream()
                        .filter(other -> other.position() != null)
                        .toList()
                : new RunNames(history).select(name);
    }

    private static List<LaneRun> upTo(long position, List<LaneRun> history) {
        return history.stream()
                .filter(other -> requireNonNullElse(other.position(), Long.MIN_VALUE) <= position)
                .toList();
    }

    private static Placement ofChange(List<LaneRun> earlier) {
        LaneRun base = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
        return new Placement(
                Kind.PLACED,
                earlier,
                base,
                base == null ? null : "This change is compared with history up to %s.".formatted(base.label()));
    }
}
