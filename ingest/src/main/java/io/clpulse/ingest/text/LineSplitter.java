package io.clpulse.ingest.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** Cuts bytes, given in any pieces, into lines at LF, CRLF or CR. Bytes that are not UTF-8 are replaced. */
public final class LineSplitter {
    private final Consumer<Line> lines;
    private final Runnable onOverlongLine;
    private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
    private long lineStart;
    private boolean afterCarriageReturn;

    /** A line past {@link Limits#LINE_BYTES} is passed on in pieces, unless {@code onOverlongLine} throws. */
    public LineSplitter(Consumer<Line> lines, Runnable onOverlongLine) {
        this.lines = lines;
        this.onOverlongLine = onOverlongLine;
    }

    public void accept(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int from = offset;
        while (from < end) {
            if (afterCarriageReturn && bytes[from] == '\n') {
                from++;
                lineStart++;
            }
            afterCarriageReturn = false;
            int full = (int) Math.min(end, (long) from + Limits.LINE_BYTES - partial.size());
            int stop = lineEnd(bytes, from, full);
            if (stop == end) {
                partial.write(bytes, from, stop - from);
                return;
            }
            afterCarriageReturn = bytes[stop] == '\r';
            int ending = afterCarriageReturn || bytes[stop] == '\n' ? 1 : 0;
            if (ending == 0) {
                onOverlongLine.run();
            }
            pass(bytes, from, stop - from, ending);
            from = stop + ending;
        }
    }

    /** Passes on a last line that has no ending. */
    public void finish() {
        if (partial.size() > 0) {
            pass(new byte[0], 0, 0, 0);
        }
    }

    private static int lineEnd(byte[] bytes, int from, int to) {
        for (int index = from; index < to; index++) {
            byte value = bytes[index];
            if (value <= '\r' && (value == '\n' || value == '\r')) {
                return index;
            }
        }
        return to;
    }

    private void pass(byte[] bytes, int from, int length, int ending) {
        long start = lineStart;
        lineStart += partial.size() + length + ending;
        String text;
        if (partial.size() == 0) {
            text = new String(bytes, from, length, UTF_8);
        } else {
            partial.write(bytes, from, length);
            text = partial.toString(UTF_8);
            partial.reset();
        }
        lines.accept(new Line(text, start, lineStart, ending > 0));
    }
}
