package io.clpulse.ingest.text;

/**
 * One line of a log, without its ending.
 *
 * @param start the offset of its first byte
 * @param end the offset just past its ending
 * @param terminated false when the input ends within it, so that it may be cut short
 */
public record Line(String text, long start, long end, boolean terminated) {
    public Line withText(String replacement) {
        return new Line(replacement, start, end, terminated);
    }
}
