package io.clpulse.processors.failures;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.ErrorCodes;
import io.clpulse.schemas.avro.Status;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What failures with one cause have in common. Equal signatures make one group.
 *
 * @param message the start of the message with what varies between executions masked; empty when there was none
 * @param location the file's name and line, without the folders, which differ between machines; empty when unknown
 */
public record FailureSignature(String message, String location) {
    private static final int MAX_CHARACTERS_READ = 2000;
    private static final int MAX_LENGTH = 300;
    private static final String MASK = "#";

    /** A negative number counts as an OpenCL error only after a word that says so: -5 is also a wrong result. */
    private static final Pattern ERROR_CODE = Pattern.compile(
            "(?i)(\\b(?:\\w{0,20}err(?:or)?|\\w{0,20}code|status|ret|returned|failed(?: with)?)\\b[\\s:=(\\[]{1,5})"
                    + "(-\\d{1,4})(?!\\.?\\w)");

    /** The number that often stands beside an error's name. */
    private static final Pattern NAMED_CODE =
            Pattern.compile("\\b(CL_[A-Z_]++) ?\\((?:-\\d{1,4}|\\1)\\)|-\\d{1,4} ?\\((CL_[A-Z_]++)\\)");

    /** A signal's number tells one crash from another, so it is matched here and kept. */
    private static final Pattern VARYING = Pattern.compile("""
            (?ix) (?<kept> \\bsignal\\ \\d{1,2}\\b )
            | (?<![\\w.]) (?: /tmp/ | /var/tmp/ | /dev/shm/ ) [^\\s:'"]*+
            | \\b \\p{XDigit}{8} (?: -\\p{XDigit}{4} ){3} -\\p{XDigit}{12} \\b
            | (?: (?<![\\w)]) [-+] )? (?:
                  \\b 0x \\p{XDigit}++ (?: \\.\\p{XDigit}*+ )? (?: p[-+]?\\d++ )? [ful]{0,3}+
                | \\b (?=[a-f]{0,8}\\d) \\p{XDigit}{7,}+ \\b (?!\\.\\d)
                | \\b (?: nan | inf (?:inity)? ) \\b
                | (?: \\d++ (?: \\.\\d++ )* | (?<!\\w) \\.\\d++ ) (?: e[-+]?\\d++ )? (?: [ful]{1,3}\\b )? )
            """);

    private static final Pattern LIST = Pattern.compile("#(?:[ ,x]{1,3}#)++");
    private static final Pattern SIGNAL = Pattern.compile("\\bSIG[A-Z]{3,5}\\b|\\bsignal \\d{1,2}\\b");
    private static final Pattern LINE = Pattern.compile("[:(]\\d[\\d:,)]*+$");
    private static final Pattern SPACE = Pattern.compile("\\s+");

    public static FailureSignature of(@Nullable String message, @Nullable String location) {
        return new FailureSignature(
                message == null ? "" : normalise(message), location == null ? "" : withoutFolders(location));
    }

    /**
     * A number that is the same for one test's failures in the same way, on any revision. Edits move a line, and what
     * is in flight at a death varies, so neither counts. The arguments of a suite's entry do.
     */
    public static long causeOf(
            Status status, @Nullable String message, @Nullable String location, @Nullable String arguments) {
        String text;
        if (status == Status.CRASH || status == Status.TIMEOUT) {
            Matcher signal = SIGNAL.matcher(requireNonNullElse(message, ""));
            text = status + (status == Status.CRASH && signal.find() ? signal.group() : "");
        } else {
            FailureSignature signature = of(message, location);
            text = signature.message.isEmpty()
                    ? signature.location
                    : LINE.matcher(signature.location).replaceFirst("") + '\n' + signature.message;
        }
        String whole = arguments == null ? text : text + '\0' + arguments;
        return UUID.nameUUIDFromBytes(whole.getBytes(UTF_8)).getMostSignificantBits();
    }

    private static String normalise(String message) {
        String text = SPACE.matcher(cut(message, MAX_CHARACTERS_READ)).replaceAll(" ");
        text = ERROR_CODE.matcher(text).replaceAll(FailureSignature::named);
        text = NAMED_CODE.matcher(text).replaceAll("$1$2");
        text = VARYING.matcher(text).replaceAll(match -> match.group(1) == null ? MASK : "$1");
        return cut(LIST.matcher(text).replaceAll(MASK).strip(), MAX_LENGTH);
    }

    private static String named(MatchResult match) {
        return "$1" + ErrorCodes.name(Integer.parseInt(match.group(2))).orElse("$2");
    }

    private static String withoutFolders(String location) {
        return location.substring(Math.max(location.lastIndexOf('/'), location.lastIndexOf('\\')) + 1)
                .strip();
    }

    private static String cut(String text, int codePoints) {
        return text.codePointCount(0, text.length()) <= codePoints
                ? text
                : text.substring(0, text.offsetByCodePoints(0, codePoints));
    }
}
