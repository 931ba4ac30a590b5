package io.clpulse.processors.run;

import org.jspecify.annotations.Nullable;

/** Summaries quote the start of a text; the event keeps all of it. */
final class Excerpts {
    private static final int LONGEST = 1500;

    private Excerpts() {}

    static String of(String text) {
        return text.length() <= LONGEST ? text : text.substring(0, LONGEST) + "...";
    }

    static @Nullable String ofNullable(@Nullable String text) {
        return text == null ? null : of(text);
    }
}
