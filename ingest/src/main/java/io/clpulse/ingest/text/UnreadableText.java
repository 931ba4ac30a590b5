package io.clpulse.ingest.text;

import java.util.Optional;
import java.util.function.IntPredicate;

/** Tells a stretch of a log that is no text from the stray bytes of a serial line. It follows a log's lines in order. */
public final class UnreadableText {
    /** This many NUL bytes in a row stand where text was. */
    public static final int HOLE_BYTES = 512;

    private static final char REPLACEMENT = 0xfffd;
    private static final int SPACED_CHARACTERS = 5;
    private static final int GARBLED_CHARACTERS = 48;
    private static final int PAIRED_CHARACTERS = 24;

    private int garbled;

    /** What this line is, if it cannot be read as it was meant. */
    public Optional<String> cause(String line) {
        int odd = 0;
        int replaced = 0;
        for (int index = 0; index < line.length(); index++) {
            char character = line.charAt(index);
            odd += isControl(character) ? 1 : 0;
            replaced += character == REPLACEMENT ? 1 : 0;
        }
        // A legacy encoding also gives replaced characters, but no control characters.
        garbled = odd > 0 && 4 * (odd + replaced) > line.length()
                ? garbled + odd + replaced
                : (line.length() < 4 ? garbled : 0);
        if (line.indexOf('\0') >= 0) {
            if (longestRun(line, 2, character -> character == 0, character -> character != 0) >= SPACED_CHARACTERS) {
                return Optional.of(
                        "has a NUL byte beside each character, as when UTF-16 is appended to other text; save the log in one encoding");
            }
            if (longestRun(line, 1, character -> character == 0, character -> true) >= HOLE_BYTES) {
                return Optional.of("has a block of NUL bytes where text was lost");
            }
        }
        if (longestRun(line, 1, UnreadableText::isTwoAsciiBytes, character -> true) >= PAIRED_CHARACTERS) {
            return Optional.of("is not UTF-16, as the start of the log is; save the log in one encoding");
        }
        return garbled >= GARBLED_CHARACTERS ? Optional.of("is binary data, not text") : Optional.empty();
    }

    /** Whether text has no use for this character. A NUL is left to the other rules. */
    public static boolean isControl(int character) {
        return character > 0 && (character < 0x07 || (character > 0x0f && character < ' ' && character != 0x1b));
    }

    private static boolean isTwoAsciiBytes(int character) {
        return isAscii(character >> 8) && isAscii(character & 0xff);
    }

    private static boolean isAscii(int value) {
        return (value >= ' ' && value < 0x7f) || value == '\n' || value == '\r' || value == '\t';
    }

    /** The most characters of a kind in a row, each this far from the last and with one of the other kind before it. */
    private static int longestRun(String line, int step, IntPredicate kind, IntPredicate between) {
        int longest = 0;
        int[] runs = new int[step];
        for (int index = 1; index < line.length(); index++) {
            boolean continues = kind.test(line.charAt(index)) && between.test(line.charAt(index - 1));
            runs[index % step] = continues ? runs[index % step] + 1 : 0;
            longest = Math.max(longest, runs[index % step]);
        }
        return longest;
    }
}
