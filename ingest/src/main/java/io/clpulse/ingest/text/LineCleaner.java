package io.clpulse.ingest.text;

import java.util.regex.Pattern;

/** Takes off what terminals, serial lines and web pages put into a harness's lines. Indentation stays. */
public final class LineCleaner {
    private static final char ESCAPE = 0x1b;
    private static final char NO_BREAK_SPACE = 0xa0;
    private static final char BYTE_ORDER_MARK = 0xfeff;

    private static final Pattern TERMINAL_CONTROL =
            Pattern.compile("\\e(?:\\[[0-?]*+[ -/]*+[@-~]|][^\\a\\e]*+(?:\\a|\\e\\\\)|[()][A-Z0-9])?");

    private LineCleaner() {}

    public static String clean(String line) {
        String text = line.indexOf('\0') < 0 ? line : line.replace("\0", "");
        if (text.indexOf(ESCAPE) >= 0) {
            text = TERMINAL_CONTROL.matcher(text).replaceAll("");
        }
        if (text.indexOf(NO_BREAK_SPACE) >= 0) {
            text = text.replace(NO_BREAK_SPACE, ' ');
        }
        if (!text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK) {
            text = text.substring(1);
        }
        text = text.stripTrailing();
        return KnownFrames.isRow(text) ? KnownFrames.withoutBorders(text) : text;
    }
}
