package io.clpulse.executor.run;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of several equal parts, counted from 1. Tests are dealt to them in turn. */
public record Shard(int number, int count) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9})/(\\d{1,9})");

    public Shard {
        if (number < 1 || number > count) {
            throw new IllegalArgumentException("a shard is I/N with I from 1 to N, not " + number + "/" + count);
        }
    }

    /** Throws IllegalArgumentException, with words for the user. */
    public static Shard parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("a shard is I/N, such as 2/4, not '" + text + "'");
        }
        return new Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    public boolean takes(int position) {
        return position % count == number - 1;
    }

    @Override
    public String toString() {
        return number + "/" + count;
    }
}
