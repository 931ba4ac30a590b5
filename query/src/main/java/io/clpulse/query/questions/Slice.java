package io.clpulse.query.questions;

/** At most limit items of a list, after the first offset. */
public record Slice(int limit, int offset) {
    public static final Slice ALL = first(Integer.MAX_VALUE);

    public static Slice first(int limit) {
        return new Slice(limit, 0);
    }
}
