package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.processors.history.SetupChange;
import io.clpulse.query.questions.Diff.LaneSetup;
import io.clpulse.schemas.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Numbers the sets of runs within which a diff takes tests of one name for one test. */
final class Pairing {
    private final List<Member> members = new ArrayList<>();
    private final List<Pair> pairs;

    /** The lanes that are compared, and the arguments that their tests ran with. */
    private record Pair(String lanes, @Nullable String arguments) {}

    private record Member(LaneRun run, long side, Pair pair) {}

    /** Runs as the queries take them: for each its id, its side (0 before, 1 after) and its pair. */
    record Lists(List<String> ids, List<Long> sides, List<Long> pairs) {}

    /** It leaves out the runs that are {@link #unmatched}. */
    Pairing(List<LaneRun> before, List<LaneRun> after) {
        Function<Lane, String> lanes = lanes(before, after);
        Function<LaneRun, Pair> pair =
                run -> new Pair(lanes.apply(run.lane()), run.info().getArguments());
        List<LaneRun> unmatched = unmatched(before, after);
        before.stream()
                .filter(run -> !unmatched.contains(run))
                .forEach(run -> members.add(new Member(run, 0, pair.apply(run))));
        after.forEach(run -> members.add(new Member(run, 1, pair.apply(run))));
        pairs = members.stream()
                .map(Member::pair)
                .distinct()
                .sorted(comparing(Pair::lanes).thenComparing(Pair::arguments, nullsFirst(naturalOrder())))
                .toList();
    }

    /** Each run in its own pair. */
    Lists own() {
        return lists(members);
    }

    /** Beside {@link #own}: the pair of the runs in the same lanes whose arguments were not recorded, or -1. */
    List<Long> unrecorded() {
        return members.stream()
                .map(member -> (long) pairs.indexOf(new Pair(member.pair().lanes(), null)))
                .toList();
    }

    /** A run whose arguments were not recorded is in each pair that other runs of its lanes make. */
    Lists matching() {
        return lists(members.stream()
                .flatMap(member -> {
                    List<Pair> recorded = pairs.stream()
                            .filter(pair -> pair.lanes().equals(member.pair().lanes()) && pair.arguments() != null)
                            .toList();
                    return member.pair().arguments() != null || recorded.isEmpty()
                            ? Stream.of(member)
                            : recorded.stream().map(pair -> new Member(member.run(), member.side(), pair));
                })
                .toList());
    }

    /** For each pair, the runs of its lane's window that had its arguments, oldest first. */
    Lists history(List<List<LaneRun>> windows) {
        return lists(pairs.stream()
                .flatMap(pair -> {
                    Lane lane = lane(pairs.indexOf(pair));
                    return windows.stream()
                            .filter(window -> window.get(0).lane().equals(lane))
                            .flatMap(List::stream)
                            .filter(run -> run.hasArguments(pair.arguments()))
                            .map(run -> new Member(run, 0, pair));
                })
                .toList());
    }

    /** Of two lanes that are compared, the later side's. */
    Lane lane(long pair) {
        String lanes = pairs.get((int) pair).lanes();
        return members.stream()
                .filter(member -> member.pair().lanes().equals(lanes))
                .max(comparing(Member::side))
                .orElseThrow()
                .run()
                .lane();
    }

    @Nullable
    String arguments(long pair) {
        return pairs.get((int) pair).arguments();
    }

    /** Of lanes that are compared, those whose setup differs. */
    List<LaneSetup> setups() {
        List<LaneSetup> setups = new ArrayList<>();
        for (int index = 0; index < pairs.size(); index++) {
            String lanes = pairs.get(index).lanes();
            if (index > 0 && lanes.equals(pairs.get(index - 1).lanes())) {
                continue;
            }
            List<SetupChange> changes = SetupChange.between(runs(lanes, 0), runs(lanes, 1));
            if (!changes.isEmpty()) {
                Lane lane = lane(index);
                setups.add(new LaneSetup(lane.suite(), lane.device(), changes));
            }
        }
        return setups;
    }

    private List<LaneRun> runs(String lanes, long side) {
        return members.stream()
                .filter(member -> member.side() == side && member.pair().lanes().equals(lanes))
                .map(Member::run)
                .toList();
    }

    private Lists lists(List<Member> chosen) {
        return new Lists(
                chosen.stream().map(member -> member.run().runId()).toList(),
                chosen.stream().map(Member::side).toList(),
                chosen.stream()
                        .map(member -> (long) pairs.indexOf(member.pair()))
                        .toList());
    }

    /** The earlier side's runs that no run of the later side is compared with. */
    static List<LaneRun> unmatched(List<LaneRun> before, List<LaneRun> after) {
        Function<Lane, String> lanes = lanes(before, after);
        Set<String> later = after.stream().map(LaneRun::lane).map(lanes).collect(Collectors.toSet());
        return before.stream()
                .filter(run -> !later.contains(lanes.apply(run.lane())))
                .toList();
    }

    /** Any two lanes are compared, two devices suite by suite, and all else lane by lane. */
    private static Function<Lane, String> lanes(List<LaneRun> before, List<LaneRun> after) {
        if (hasOne(before, Lane::key) && hasOne(after, Lane::key)) {
            return lane -> "";
        }
        return hasOne(before, Lane::device) && hasOne(after, Lane::device) ? Lane::suite : Lane::key;
    }

    private static boolean hasOne(List<LaneRun> side, Function<Lane, String> fact) {
        return side.stream().map(LaneRun::lane).map(fact).distinct().count() == 1;
    }
}
