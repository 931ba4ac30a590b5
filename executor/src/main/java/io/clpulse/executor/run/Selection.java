package io.clpulse.executor.run;

import io.clpulse.executor.framework.TestCase.Mode;
import io.clpulse.schemas.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which tests to run. A test must match all that is given; the shard then takes its part of those. */
public record Selection(
        Mode mode,
        @Nullable Pattern filter,
        @Nullable IdRanges ids,
        @Nullable Shard shard) {

    public List<Entry> apply(List<Entry> entries) {
        List<Entry> matching = entries.stream().filter(this::matches).toList();
        return IntStream.range(0, matching.size())
                .filter(position -> shard == null || shard.takes(position))
                .mapToObj(matching::get)
                .toList();
    }

    /** The options that differ from their defaults; empty when none does. */
    public String describe() {
        List<String> parts = new ArrayList<>();
        if (mode != Mode.PRECOMMIT) {
            parts.add("--mode " + Names.of(mode));
        }
        if (filter != null) {
            parts.add("--filter " + filter);
        }
        if (ids != null) {
            parts.add("--filter-id " + ids);
        }
        if (shard != null) {
            parts.add("--shard " + shard);
        }
        return String.join(" ", parts);
    }

    private boolean matches(Entry entry) {
        return mode.overlaps(entry.test().mode())
                && (filter == null || filter.matcher(entry.test().name()).find())
                && (ids == null || ids.contains(entry.id()));
    }
}
