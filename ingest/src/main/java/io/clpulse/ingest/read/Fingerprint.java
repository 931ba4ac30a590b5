package io.clpulse.ingest.read;

import io.clpulse.ingest.piglit.PiglitFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;

/** Tells an input that has been ingested before. */
public final class Fingerprint {
    private Fingerprint() {}

    /** A digest of the path, the bytes and these settings. Empty for what cannot be read twice, such as a pipe. */
    public static Optional<String> of(Path path, List<String> settings) {
        if (!Files.isRegularFile(path) && !Files.isDirectory(path)) {
            return Optional.empty();
        }
        MessageDigest digest = DigestUtils.getSha256Digest();
        settings.forEach(setting -> DigestUtils.updateDigest(digest, setting + '\0'));
        try {
            for (Path file : files(path.toAbsolutePath().normalize())) {
                DigestUtils.updateDigest(digest, file.toString() + '\0' + Files.size(file) + '\0');
                DigestUtils.updateDigest(digest, file);
            }
        } catch (IOException e) {
            throw Input.unreadable(path.toString(), e);
        }
        return Optional.of(HexFormat.of().formatHex(digest.digest()));
    }

    private static List<Path> files(Path path) throws IOException {
        if (PiglitFolder.isInterrupted(path)) {
            return PiglitFolder.files(path);
        }
        return List.of(Files.isDirectory(path) ? ResultsFolder.resultsIn(path) : path);
    }
}
