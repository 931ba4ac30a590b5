package io.clpulse.ingest.text;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds where a failure happened. */
public final class SourceLocation {
    private static final int LONGEST = 600;
    private static final Pattern LINE_NUMBER = Pattern.compile("(?::(\\d{1,9})|\\((\\d{1,9})\\))$");
    private static final Pattern DRIVE = Pattern.compile("[A-Za-z]:[\\\\/](?!/)");

    private SourceLocation() {}

    /**
     * The {@code file:line} or {@code file(line)} that the text ends with, in the first form. Other output may be glued
     * to its front.
     */
    public static @Nullable String atEndOf(String whole) {
        String text = whole.substring(Math.max(0, whole.length() - LONGEST));
        Matcher number = LINE_NUMBER.matcher(text);
        if (!number.find()) {
            return null;
        }
        Matcher drive = DRIVE.matcher(text);
        int from = number.start();
        if (drive.find()) {
            from = drive.start();
        } else {
            while (from > 0 && isPathCharacter(text.charAt(from - 1))) {
                from--;
            }
        }
        String file = text.substring(from, number.start());
        return file.isEmpty() ? null : file + ":" + Objects.requireNonNullElse(number.group(1), number.group(2));
    }

    private static boolean isPathCharacter(char character) {
        return Character.isLetterOrDigit(character) || "./\\_-+@~".indexOf(character) >= 0;
    }
}
