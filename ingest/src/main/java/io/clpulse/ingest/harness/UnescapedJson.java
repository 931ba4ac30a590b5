package io.clpulse.ingest.harness;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.regex.Pattern;

/**
 * Repairs the JSON of harnesses that print strings without escaping them. A quotation mark ends a string only where
 * JSON's punctuation follows. A line of plain text between members, which starts with a capital, becomes the member
 * {@value #STRAY_TEXT}.
 */
public final class UnescapedJson extends Reader {
    public static final String STRAY_TEXT = "stray text";

    private static final int LOOK_AHEAD = 200;
    private static final Pattern AFTER_STRING = Pattern.compile(
            "\\s*+(?:$|:\\s*+(?:[\"{\\[\\d-]|true|false|null|$)|,\\s*+(?:[\"{\\[]|$)|[]}]\\s*+(?:[]},{A-Z]|$))");
    private static final Pattern AFTER_BACKSLASH = Pattern.compile("[\\\\/\"]|u\\p{XDigit}{4}");

    private final BufferedReader source;
    private final CharBuffer ahead = CharBuffer.allocate(LOOK_AHEAD);
    private final StringBuilder repaired = new StringBuilder();
    private int position;
    private boolean inString;
    private boolean inStrayText;
    private int lastPunctuation;

    public UnescapedJson(Reader source) {
        this.source = new BufferedReader(source);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        if (position == repaired.length()) {
            repaired.setLength(0);
            position = 0;
            int character;
            while (repaired.length() < length && (character = source.read()) >= 0) {
                repair((char) character);
            }
        }
        int count = Math.min(length, repaired.length() - position);
        repaired.getChars(position, position + count, buffer, offset);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private void repair(char character) throws IOException {
        if (inStrayText) {
            inStrayText = character != '\n';
            repaired.append(inStrayText ? character : '"');
        } else if (inString) {
            repairString(character);
        } else if (Character.isUpperCase(character) && lastPunctuation == '}') {
            inStrayText = true;
            repaired.append(",\"" + STRAY_TEXT + "\":\"").append(character);
        } else {
            inString = character == '"';
            lastPunctuation = Character.isWhitespace(character) ? lastPunctuation : character;
            repaired.append(character);
        }
    }

    private void repairString(char character) throws IOException {
        if (character == '"') {
            inString = !follows(AFTER_STRING);
            repaired.append(inString ? "\\\"" : "\"");
        } else if (character == '\\') {
            repaired.append('\\').append(follows(AFTER_BACKSLASH) ? (char) source.read() : '\\');
        } else {
            repaired.append(character);
        }
    }

    private boolean follows(Pattern pattern) throws IOException {
        source.mark(LOOK_AHEAD);
        ahead.clear();
        int count = 0;
        while (ahead.hasRemaining() && count >= 0) {
            count = source.read(ahead);
        }
        source.reset();
        return pattern.matcher(ahead.flip()).lookingAt();
    }
}
