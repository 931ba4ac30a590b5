package io.clpulse.executor.piglit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;

/**
 * The text of a test file.
 *
 * @param isSource it is a .cl file, with its configuration in a comment
 */
record TestText(String whole, boolean isSource) {
    private static final String OPENING = "/*!";
    private static final String CLOSING = "!*/";
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    record Configuration(String text, int firstLine) {}

    /** A driver stops reading at a NUL, so that a UTF-16 file would build as an empty program and pass. */
    static String decode(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        if (text.indexOf('\0') >= 0) {
            throw new MalformedException("it holds NUL bytes; save it as UTF-8 text");
        }
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    /** Empty for a .cl file that has none, which is only built. */
    Optional<Configuration> configuration() {
        if (!isSource) {
            return Optional.of(new Configuration(whole, 1));
        }
        int start = whole.indexOf(OPENING);
        int end = whole.lastIndexOf(CLOSING);
        if (start >= 0 && end >= start + OPENING.length()) {
            return Optional.of(new Configuration(whole.substring(start + OPENING.length(), end), lineAt(start)));
        }
        if (whole.lines().anyMatch(line -> line.strip().equals("[config]"))) {
            throw new MalformedException(
                    "the configuration must lie between /*! and !*/", lineAt(whole.indexOf("[config]")));
        }
        return Optional.empty();
    }

    private int lineAt(int offset) {
        return (int) whole.substring(0, offset + 1).lines().count();
    }
}
