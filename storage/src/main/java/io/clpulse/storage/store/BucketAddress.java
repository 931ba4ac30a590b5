package io.clpulse.storage.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A place in a bucket, written {@code s3://BUCKET/PREFIX}. As with the AWS CLI, the prefix is taken letter for letter.
 *
 * @param prefix without a slash at either end, and empty for the whole bucket
 */
public record BucketAddress(String bucket, String prefix) {
    private static final String SCHEME = "s3://";
    private static final Pattern BUCKET = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{1,253}[A-Za-z0-9]");
    // S3's keys hold 1,024 bytes, and the archive's own names need their share.
    private static final int MAX_PREFIX_BYTES = 512;

    /** Refuses anything else with an IllegalArgumentException whose message is for the user. */
    public static BucketAddress parse(String url) {
        if (!url.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw new IllegalArgumentException(
                    "a bucket is named as s3://BUCKET/PREFIX. For a store other than Amazon's,"
                            + " put its http or https address in AWS_ENDPOINT_URL.");
        }
        String[] parts = url.substring(SCHEME.length()).split("/", 2);
        // The text is not repeated, since it may be KEY:SECRET@HOST.
        if (!BUCKET.matcher(parts[0]).matches()) {
            throw new IllegalArgumentException(
                    "in s3://BUCKET/PREFIX, a bucket's name has 3 or more letters, digits, dots"
                            + " and hyphens. A host and port belong in AWS_ENDPOINT_URL, and keys in AWS_ACCESS_KEY_ID and"
                            + " AWS_SECRET_ACCESS_KEY.");
        }
        String path = parts.length == 1 ? "" : parts[1];
        if (path.getBytes(UTF_8).length > MAX_PREFIX_BYTES) {
            throw new IllegalArgumentException(
                    "in s3://BUCKET/PREFIX, the prefix has at most " + MAX_PREFIX_BYTES + " bytes.");
        }
        String prefix = path.replaceFirst("/+$", "");
        boolean plain = Arrays.stream(prefix.split("/", -1)).noneMatch(Set.of("", ".", "..")::contains)
                && prefix.chars().noneMatch(Character::isISOControl);
        if (!prefix.isEmpty() && !plain) {
            throw new IllegalArgumentException(
                    "in s3://BUCKET/PREFIX, the prefix cannot hold '//', a control character,"
                            + " or a part that is '.' or '..', since stores differ on what they mean.");
        }
        return new BucketAddress(parts[0], prefix);
    }

    /** The URL of a key below this place. The empty key gives the place's own. */
    public String url(String key) {
        return SCHEME + join(bucket, fullKey(key));
    }

    String fullKey(String key) {
        return join(prefix, key);
    }

    /** What the full keys below a folder start with. */
    String below(String folder) {
        String full = fullKey(folder);
        return full.isEmpty() ? "" : full + '/';
    }

    private static String join(String first, String second) {
        return first.isEmpty() || second.isEmpty() ? first + second : first + '/' + second;
    }

    @Override
    public String toString() {
        return url("");
    }
}
