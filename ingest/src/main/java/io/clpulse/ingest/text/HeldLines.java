package io.clpulse.ingest.text;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Lines kept until it is clear who should read them. When it is full, the oldest go. */
public final class HeldLines {
    private static final int MOST_LINES = 5000;

    private final Deque<Line> lines = new ArrayDeque<>();
    private long characters;

    public void add(Line line) {
        while (isFull()) {
            takeFirst();
        }
        lines.add(line);
        characters += line.text().length();
    }

    public boolean isEmpty() {
        return lines.isEmpty();
    }

    public boolean isFull() {
        return lines.size() >= MOST_LINES || characters >= Limits.LINE_BYTES;
    }

    /** The offset of the first, or the greatest number when there is none. */
    public long start() {
        return lines.isEmpty() ? Long.MAX_VALUE : lines.getFirst().start();
    }

    public void forEach(Consumer<Line> action) {
        lines.forEach(action);
    }

    public Line takeFirst() {
        Line first = lines.remove();
        characters -= first.text().length();
        return first;
    }

    /** Removes and returns them all. */
    public List<Line> take() {
        List<Line> taken = List.copyOf(lines);
        clear();
        return taken;
    }

    public void clear() {
        lines.clear();
        characters = 0;
    }
}
