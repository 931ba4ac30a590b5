package io.clpulse.processors.history;

import static java.util.Comparator.comparing;

import io.clpulse.processors.flakiness.Classification;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a lane's history says of one test or subtest now.
 *
 * @param since the run where its class began
 * @param runs those in which it passed or failed
 */
public record TestStanding(
        Subject subject,
        Classification classification,
        LaneRun since,
        int runs,
        int failedRuns,
        @Nullable LaneRun lastFailed) {
    /** Empty for a test that has neither passed nor failed. */
    static Optional<TestStanding> of(Subject subject, Track track) {
        List<String> variants = IntStream.range(0, track.size())
                .mapToObj(index -> track.run(index).info().getArguments())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        Stream<Track> tracks = variants.size() < 2
                ? Stream.of(track)
                : variants.stream().map(arguments -> track.only(run -> run.hasArguments(arguments)));
        return tracks.map(variant -> TestPast.of(variant, variant.size()).withoutEarlierDeadPrograms())
                .filter(past -> !past.isEmpty())
                .map(past -> of(subject, past))
                .max(comparing(standing -> standing.classification.urgency()));
    }

    private static TestStanding of(Subject subject, TestPast past) {
        Classification classification = past.classify();
        List<TestPast.Entry> failed =
                past.entries().stream().filter(entry -> entry.failure() != null).toList();
        return new TestStanding(
                subject,
                classification,
                past.entries().get(classification.since()).run(),
                past.size(),
                failed.size(),
                failed.isEmpty() ? null : failed.get(failed.size() - 1).run());
    }
}
