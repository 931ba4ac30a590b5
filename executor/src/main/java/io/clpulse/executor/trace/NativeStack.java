package io.clpulse.executor.trace;

import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Words for the frames that the layer wrote. */
final class NativeStack {
    private static final int MAX_FRAMES = 64;
    private static final Pattern FRAME = Pattern.compile("\n([0-9a-f]{1,16})\t([^\t\n]*)\t([^\t\n]*)");

    private NativeStack() {}

    /** Lines such as "#0 fill (libdriver.so+0x1a2b)". Null if there is no frame. */
    static @Nullable String describe(String frames) {
        StringJoiner lines = new StringJoiner("\n");
        Matcher frame = FRAME.matcher(frames);
        int count = 0;
        for (; count < MAX_FRAMES && frame.find(); count++) {
            String module = frame.group(2);
            String symbol = frame.group(3).isEmpty()
                    ? ElfSymbols.functionAt(module, Long.parseUnsignedLong(frame.group(1), 16))
                    : frame.group(3);
            String file = module.substring(module.lastIndexOf('/') + 1);
            String place = (file.isEmpty() ? "0x" : file + "+0x") + frame.group(1);
            lines.add("#" + count + " " + (symbol == null ? place : symbol + " (" + place + ")"));
        }
        return count == 0 ? null : lines.toString();
    }
}
