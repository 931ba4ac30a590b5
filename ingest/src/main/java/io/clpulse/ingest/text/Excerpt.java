package io.clpulse.ingest.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first and last lines of a text of any length. */
public final class Excerpt {
    private static final int LINE_CHARACTERS = 400;

    private final int headLines;
    private final int tailLines;
    private final List<String> head = new ArrayList<>();
    private final Deque<String> tail = new ArrayDeque<>();
    private long leftOut;

    private Excerpt(int headLines, int tailLines) {
        this.headLines = headLines;
        this.tailLines = tailLines;
    }

    /** For what a test printed, where the end says most. */
    public static Excerpt ofOutput() {
        return new Excerpt(10, 30);
    }

    /** For a failure's message, where the start says most. */
    public static Excerpt ofMessage() {
        return new Excerpt(20, 2);
    }

    public static String clip(String line) {
        if (line.length() <= LINE_CHARACTERS) {
            return line;
        }
        int end = Character.isLowSurrogate(line.charAt(LINE_CHARACTERS)) ? LINE_CHARACTERS - 1 : LINE_CHARACTERS;
        return line.substring(0, end) + "…";
    }

    public void add(String line) {
        if (head.size() < headLines) {
            head.add(clip(line));
            return;
        }
        tail.add(clip(line));
        if (tail.size() > tailLines) {
            tail.remove();
            leftOut++;
        }
    }

    /** Adds each line of a text. */
    public Excerpt with(@Nullable String text) {
        if (text != null) {
            text.strip().lines().forEach(this::add);
        }
        return this;
    }

    /** The first of the lines kept that holds one of these words. */
    public @Nullable String firstWith(String... words) {
        return Stream.concat(head.stream(), tail.stream())
                .filter(line -> Stream.of(words).anyMatch(line::contains))
                .findFirst()
                .orElse(null);
    }

    /** Null when there is nothing but white space. */
    public @Nullable String text() {
        List<String> lines = new ArrayList<>(head);
        if (leftOut > 0) {
            lines.add("[" + leftOut + " more]");
        }
        lines.addAll(tail);
        String text = String.join("\n", lines).strip();
        return text.isEmpty() ? null : text;
    }
}
