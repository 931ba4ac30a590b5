package io.clpulse.query.archive;

import static java.util.Comparator.comparing;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.BuildState.Awaited;
import io.clpulse.schemas.Lane;
import io.clpulse.storage.Database;
import io.clpulse.storage.RunMemory;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Works out what has not reported to a build: from its own shards' numbers, and from the builds before it. */
final class AwaitedParts {
    private static final Sql USUAL = Sql.load(AwaitedParts.class, "usual-lanes.sql");
    private static final Pattern SHARD = Pattern.compile("shard (\\d{1,4})(?:/| of )(\\d{1,4})\\b");

    private AwaitedParts() {}

    private record Usual(Lane lane, long runs) {}

    private record Earlier(List<Object> parameters) implements RunMemory.Question<Usual> {}

    static List<Awaited> of(Database database, BuildRuns build) {
        Map<Lane, Long> usual = new TreeMap<>(comparing(Lane::key));
        build.behind().forEach(lane -> usual.put(lane, 1L));
        build.lanes().keySet().forEach(lane -> usual.put(lane, 1L));
        usualLanes(database, build).forEach(lane -> usual.put(lane.lane(), lane.runs()));
        List<Awaited> awaited = new ArrayList<>();
        usual.forEach((lane, count) -> {
            List<LaneRun> runs = build.lanes().getOrDefault(lane, List.of());
            if (runs.isEmpty()) {
                awaited.add(new Awaited(lane.suite(), lane.device(), null));
            } else {
                absentParts(runs, count).forEach(part -> awaited.add(new Awaited(lane.suite(), lane.device(), part)));
            }
        });
        return awaited;
    }

    /** Shards that say how many they are need no history. */
    private static List<String> absentParts(List<LaneRun> runs, long usualRuns) {
        Map<Integer, Set<Integer>> shardsByCount = new TreeMap<>();
        for (LaneRun run : runs) {
            Matcher shard = SHARD.matcher(Objects.toString(run.selection(), ""));
            if (shard.find()) {
                shardsByCount
                        .computeIfAbsent(Integer.valueOf(shard.group(2)), count -> new HashSet<>())
                        .add(Integer.valueOf(shard.group(1)));
            }
        }
        if (shardsByCount.isEmpty()) {
            return runs.size() < usualRuns
                    ? List.of("%d of its usual %d runs".formatted(usualRuns - runs.size(), usualRuns))
                    : List.of();
        }
        List<String> absent = new ArrayList<>();
        shardsByCount.forEach((count, seen) -> IntStream.rangeClosed(1, count)
                .filter(shard -> !seen.contains(shard))
                .forEach(shard -> absent.add("shard %d of %d".formatted(shard, count))));
        return absent;
    }

    private static List<Usual> usualLanes(Database database, BuildRuns build) {
        LaneRun anchor = build.anchor();
        Object label = build.byJob()
                ? anchor.info().getJob()
                : anchor.revision() == null ? anchor.position() : anchor.revision();
        if (label == null) {
            return List.of();
        }
        Object[] parameters = {
            build.lanes().keySet().stream().map(Lane::suite).toList(),
            build.lanes().keySet().stream().map(Lane::device).toList(),
            anchor.isChange(),
            Collections.min(StoredRuns.ids(build.all())),
            anchor.isChange() ? null : anchor.position(),
            build.byJob(),
            label.toString()
        };
        return database.memory()
                .answer(
                        new Earlier(Arrays.asList(parameters)),
                        () -> database.list(
                                USUAL,
                                row -> new Usual(new Lane(row.text("suite"), row.text("device")), row.number("parts")),
                                parameters));
    }
}
