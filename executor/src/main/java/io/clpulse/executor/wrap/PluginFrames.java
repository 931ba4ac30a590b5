package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Parts a plug-in's messages from the output around them. A message comes in frames, each written at once and anywhere
 * in a line: a mark, the writer's process id, a plus if more follows or else a dot, a piece of text and a line end.
 */
final class PluginFrames {
    private static final String MARK = "\u001eclpulse ";
    private static final Pattern FRAME = Pattern.compile(MARK + "(\\d{1,10})([+.])([^\n]{0,4000}+)\n");
    private static final int MAX_MESSAGE_CHARACTERS = 4 << 20;

    /** Is called in the order of the output. */
    interface Listener {
        void text(byte[] bytes, int length) throws IOException;

        /** A frame has taken up this many bytes. */
        void frame(int length);

        void message(long process, String text);
    }

    private final Listener listener;
    private final Map<Long, StringBuilder> begun = new HashMap<>();
    private String held = "";

    PluginFrames(Listener listener) {
        this.listener = listener;
    }

    /** Only a read that fills its buffer can cut a frame, so after any other nothing is held back. */
    void accept(byte[] bytes, int length) throws IOException {
        if (held.isEmpty() && ArrayUtils.lastIndexOf(bytes, (byte) MARK.charAt(0), length - 1) < 0) {
            listener.text(bytes, length);
            return;
        }
        String text = held + new String(Arrays.copyOf(bytes, length), ISO_8859_1);
        Matcher frame = FRAME.matcher(text);
        int done = 0;
        while (frame.find()) {
            pass(text.substring(done, frame.start()));
            done = frame.end();
            listener.frame(frame.end() - frame.start());
            add(Long.parseLong(frame.group(1)), frame.group(3), frame.group(2).equals("."));
        }
        int last = text.lastIndexOf(MARK.charAt(0));
        boolean cut = length == bytes.length
                && last >= done
                && !frame.region(last, text.length()).lookingAt()
                && frame.hitEnd();
        held = cut ? text.substring(last) : "";
        pass(text.substring(done, text.length() - held.length()));
    }

    private void pass(String text) throws IOException {
        if (!text.isEmpty()) {
            listener.text(text.getBytes(ISO_8859_1), text.length());
        }
    }

    private void add(long process, String piece, boolean last) {
        StringBuilder message = begun.computeIfAbsent(process, key -> new StringBuilder());
        if (message.length() < MAX_MESSAGE_CHARACTERS) {
            message.append(piece);
        }
        if (last) {
            begun.remove(process);
            listener.message(process, message.toString());
        }
    }
}
