package io.clpulse.executor.run;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A set of test ids, as in 1,4-7,12- or, in Arm Compute Library's way, 1,4,...,7,12,... */
public final class IdRanges {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})|(\\d{1,9})?-(\\d{1,9})?");

    private final String text;
    private final List<Range> ranges = new ArrayList<>();

    private record Range(int first, int last) {}

    /** Throws IllegalArgumentException, with words for the user. */
    public IdRanges(String text) {
        this.text = text;
        for (String item :
                text.replace(" ", "").replaceAll(",?\\.\\.\\.,?", "-").split(",", -1)) {
            Matcher parts = RANGE.matcher(item);
            if (!parts.matches()) {
                throw new IllegalArgumentException("'" + text + "' is no list of ids and ranges such as 1,4-7,12-");
            }
            Range range = parts.group(1) != null
                    ? new Range(Integer.parseInt(item), Integer.parseInt(item))
                    : new Range(
                            parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2)),
                            parts.group(3) == null ? Integer.MAX_VALUE : Integer.parseInt(parts.group(3)));
            if (range.last() < range.first()) {
                throw new IllegalArgumentException("the range " + item + " runs backwards");
            }
            ranges.add(range);
        }
    }

    boolean contains(int id) {
        return ranges.stream().anyMatch(range -> range.first() <= id && id <= range.last());
    }

    @Override
    public String toString() {
        return text;
    }
}
