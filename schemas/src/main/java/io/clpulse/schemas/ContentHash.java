package io.clpulse.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** The name of a piece of evidence: its SHA-256 in lower-case hexadecimal. */
public final class ContentHash {
    private static final Pattern FORM = Pattern.compile("[0-9a-f]{64}");
    // Every launch carries one, so it is short.
    private static final int BUILD_ID_CHARS = 16;

    private ContentHash() {}

    public static String of(byte[] content) {
        MessageDigest digest = digest();
        digest.update(content);
        return of(digest);
    }

    public static String of(MessageDigest digest) {
        return HexFormat.of().formatHex(digest.digest());
    }

    public static MessageDigest digest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    public static boolean isValid(String hash) {
        return FORM.matcher(hash).matches();
    }

    /** The id of a build, from the hash of its source, IL or binary, and its options, which can be empty. */
    public static String buildId(String programHash, String options) {
        return of((programHash + ' ' + options).getBytes(UTF_8)).substring(0, BUILD_ID_CHARS);
    }
}
