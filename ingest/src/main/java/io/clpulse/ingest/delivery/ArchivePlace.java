package io.clpulse.ingest.delivery;

import io.clpulse.schemas.problem.InputException;
import java.nio.file.Path;

/** Where the user wants an archive. Its text is the path or URL. */
public sealed interface ArchivePlace {
    record InFolder(Path path) implements ArchivePlace {
        @Override
        public String toString() {
            return path.toString();
        }
    }

    /** The URL is checked when the bucket is first used, since the slim executor has nothing that could. */
    record InBucket(String url) implements ArchivePlace {
        @Override
        public String toString() {
            return url;
        }
    }

    /** Takes a folder or {@code s3://BUCKET/PREFIX}. Any other URL is refused, where it would become a folder's name. */
    static ArchivePlace parse(String text) {
        if (!isUrl(text)) {
            return new InFolder(Path.of(text).toAbsolutePath().normalize());
        }
        if (!text.regionMatches(true, 0, "s3://", 0, "s3://".length())) {
            throw new InputException("an archive is a folder or s3://BUCKET/PREFIX. For a store other than Amazon's,"
                    + " put its http or https address in AWS_ENDPOINT_URL");
        }
        return new InBucket("s3://" + text.substring("s3://".length()).replaceFirst("/+$", ""));
    }

    static boolean isUrl(String text) {
        return text.matches("(?is)([a-z][a-z0-9+.-]*://|s3:).*");
    }
}
