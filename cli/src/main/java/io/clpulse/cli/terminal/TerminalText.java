package io.clpulse.cli.terminal;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text and numbers as a terminal should show them. */
public final class TerminalText {
    /** Control characters, and those that reverse the direction of the text after them. */
    private static final Pattern COMMANDS = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]");

    private TerminalText() {}

    /** One line in which nothing can move the cursor, change colours or hide other text. */
    public static String safe(String text) {
        return COMMANDS.matcher(text)
                .replaceAll(
                        match -> Matcher.quoteReplacement(escape(match.group().charAt(0))));
    }

    /** Three significant digits in a unit that suits, as in 5.92 us. */
    public static String duration(double nanoseconds) {
        String[] units = {"ns", "us", "ms", "s"};
        double value = nanoseconds;
        int unit = 0;
        while (value >= 999.5 && unit < units.length - 1) {
            value /= 1000;
            unit++;
        }
        int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
        return String.format(Locale.ROOT, "%." + decimals + "f %s", value, units[unit]);
    }

    /** As in 1 test and 2 tests. */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    private static String escape(char character) {
        return switch (character) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> " ";
            default -> "\\u%04x".formatted((int) character);
        };
    }
}
