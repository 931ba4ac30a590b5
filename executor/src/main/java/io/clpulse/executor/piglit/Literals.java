package io.clpulse.executor.piglit;

import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers and booleans as C reads them, which is how piglit does. */
final class Literals {
    private static final Pattern INTEGER =
            Pattern.compile("([+-]?)(?:0[xX](\\p{XDigit}{1,64})|(0[0-7]{0,64})|([1-9]\\d{0,64}))");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[+-]?\\d++)?");
    private static final Pattern HEXADECIMAL =
            Pattern.compile("[+-]?0x(?:\\p{XDigit}++\\.?\\p{XDigit}*+|\\.\\p{XDigit}++)(p[+-]?\\d++)?");
    private static final long QUIET_NAN = 0x7ff8000000000000L;

    private Literals() {}

    /** The 64 bits of a decimal, hexadecimal or octal number. Beyond them it saturates, like strtoull and strtoll. */
    static long signed(String word) {
        Matcher parts = INTEGER.matcher(word);
        if (!parts.matches()) {
            throw MalformedException.expected("an integer (decimal, 0x hexadecimal or 0 octal)", word);
        }
        BigInteger magnitude = parts.group(2) != null
                ? new BigInteger(parts.group(2), 16)
                : parts.group(3) != null ? new BigInteger(parts.group(3), 8) : new BigInteger(parts.group(4));
        if (parts.group(1).equals("-")) {
            return magnitude.bitLength() >= Long.SIZE ? Long.MIN_VALUE : -magnitude.longValue();
        }
        return magnitude.bitLength() > Long.SIZE ? -1L : magnitude.longValue();
    }

    static long unsigned(String word) {
        if (word.startsWith("-")) {
            throw MalformedException.expected("an unsigned integer", word);
        }
        return signed(word);
    }

    static int within(String word, int least, int most) {
        long value = signed(word);
        if (value < least || value > most) {
            throw MalformedException.expected("a number from " + least + " to " + most, word);
        }
        return (int) value;
    }

    static double floating(String word) {
        String lower = word.toLowerCase(Locale.ROOT);
        if (DECIMAL.matcher(lower).matches()) {
            return Double.parseDouble(lower);
        }
        Matcher hexadecimal = HEXADECIMAL.matcher(lower);
        if (hexadecimal.matches()) {
            return Double.parseDouble(hexadecimal.group(1) == null ? lower + "p0" : lower);
        }
        return switch (lower) {
            case "nan", "+nan" -> Double.longBitsToDouble(QUIET_NAN);
            case "-nan" -> Double.longBitsToDouble(QUIET_NAN | Long.MIN_VALUE);
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> throw MalformedException.expected("a floating-point number", word);
        };
    }

    static boolean bool(String word) {
        return switch (word) {
            case "1", "true" -> true;
            case "0", "false" -> false;
            default -> throw MalformedException.expected("true, false, 1 or 0", word);
        };
    }

    static boolean isNull(String word) {
        return word.equalsIgnoreCase("null");
    }
}
