package io.clpulse.ingest.read;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The label of a file in an artifact, as in logs.zip!/shard-1/tests.log. It is never used as a path.
 *
 * @param absolute the same from the file system's root, or null in a stream
 */
record MemberName(String shown, @Nullable String absolute) {
    private static final int LONGEST_ENTRY = 500;

    static MemberName of(Path path) {
        return new MemberName(path.toString(), path.toAbsolutePath().normalize().toString());
    }

    /** An entry of the archive that has this name. */
    MemberName entry(String path) {
        String tidy = Arrays.stream(StringUtils.split(path, "/\\"))
                .filter(part -> !part.equals("."))
                .collect(Collectors.joining("/"));
        return plus("!/" + StringUtils.abbreviateMiddle(tidy, "...", LONGEST_ENTRY));
    }

    MemberName plus(String suffix) {
        return new MemberName(shown + suffix, absolute == null ? null : absolute + suffix);
    }

    /** With its closing slash, if it has one. */
    String folder() {
        return shown.substring(0, shown.lastIndexOf('/') + 1);
    }

    String fileName() {
        return shown.substring(shown.lastIndexOf('/') + 1);
    }

    boolean isMacMetadata() {
        return fileName().startsWith("._") || ("/" + shown).contains("/__MACOSX/");
    }
}
