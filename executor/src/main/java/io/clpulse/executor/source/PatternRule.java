package io.clpulse.executor.source;

import io.clpulse.schemas.avro.Status;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * CTest's way to judge a process. A skip outranks all else; pass patterns replace the exit status; a fail pattern
 * outranks both; and an expected failure turns the result round.
 */
record PatternRule(
        List<CmakeRegex> passing,
        List<CmakeRegex> failing,
        List<CmakeRegex> skipping,
        @Nullable Integer skipStatus,
        boolean willFail)
        implements ExitRule {

    /** Whether a process whose tests fail can still be good. */
    boolean overrulesTests() {
        return willFail || !passing.isEmpty() || !skipping.isEmpty();
    }

    boolean isExitStatusAlone() {
        return !mayExcuse() && failing.isEmpty();
    }

    @Override
    public boolean mayExcuse() {
        return overrulesTests() || skipStatus != null;
    }

    @Override
    public Referee start() {
        return new Follower();
    }

    private record Watched(CmakeRegex regex, CmakeRegex.Search search) {}

    /** CTest matches whole lines, without a return before the line feed, and takes a NUL for a line end. */
    private final class Follower implements Referee {
        private final List<Watched> pass = watch(passing);
        private final List<Watched> fail = watch(failing);
        private final List<Watched> skip = watch(skipping);
        private final CmakeRegex.Search[] searches = Stream.of(pass, fail, skip)
                .flatMap(List::stream)
                .map(Watched::search)
                .toArray(CmakeRegex.Search[]::new);
        private int last = '\n';

        @Override
        public void read(byte[] bytes, int offset, int length) {
            for (int index = offset; searches.length > 0 && index < offset + length; index++) {
                accept(bytes[index] == 0 ? '\n' : Byte.toUnsignedInt(bytes[index]));
            }
        }

        @Override
        public Ruling returned(int exitStatus) {
            if (last != '\n') {
                accept('\n');
            }
            Optional<String> skipped = match(skip);
            if (skipped.isPresent() || (skipStatus != null && skipStatus == exitStatus)) {
                return new Ruling(
                        Status.SKIP,
                        skipped.map(text -> "the output matches the skip pattern " + text)
                                .orElse("the program exited with the skip status " + exitStatus));
            }
            Optional<String> failure = failure(exitStatus);
            if (willFail) {
                return failure.isPresent()
                        ? new Ruling(Status.PASS, null)
                        : new Ruling(Status.FAIL, "the program succeeded, but WILL_FAIL is set");
            }
            return new Ruling(failure.isPresent() ? Status.FAIL : Status.PASS, failure.orElse(null));
        }

        private Optional<String> failure(int exitStatus) {
            if (pass.isEmpty() && exitStatus != 0) {
                return Optional.of("the program exited with status " + exitStatus);
            }
            if (!pass.isEmpty() && match(pass).isEmpty()) {
                return Optional.of("the output does not match the pass pattern "
                        + String.join(
                                " or ", passing.stream().map(CmakeRegex::text).toList()));
            }
            return match(fail).map(text -> "the output matches the fail pattern " + text);
        }

        private void accept(int value) {
            if (last == '\r' && value != '\n') {
                feed('\r');
            }
            if (value != '\r') {
                feed(value);
            }
            last = value;
        }

        private void feed(int value) {
            for (CmakeRegex.Search search : searches) {
                search.read(value);
            }
        }

        private static List<Watched> watch(List<CmakeRegex> patterns) {
            return patterns.stream()
                    .map(regex -> new Watched(regex, regex.search()))
                    .toList();
        }

        private static Optional<String> match(List<Watched> patterns) {
            return patterns.stream()
                    .filter(watched -> watched.search().isFound())
                    .map(watched -> watched.regex().text())
                    .findFirst();
        }
    }
}
