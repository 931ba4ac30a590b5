package io.clpulse.ingest.read;

import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.ingest.piglit.PiglitFolder;
import io.clpulse.schemas.avro.RunInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Tells an input that has been ingested before. */
public final class Fingerprint {
    private Fingerprint() {}

    /** A digest of the path, the bytes, the labels and any forced format. Empty for what cannot be read twice, such as a pipe. */
    public static Optional<String> of(Path path, RunInfo labels, @Nullable Format forced) {
        if (!Files.isRegularFile(path) && !Files.isDirectory(path)) {
            return Optional.empty();
        }
        MessageDigest digest = DigestUtils.getSha256Digest();
        for (Schema.Field label : RunInfo.getClassSchema().getFields()) {
            if (labels.get(label.pos()) != null) {
                DigestUtils.updateDigest(digest, label.name() + '=' + labels.get(label.pos()) + '\0');
            }
        }
        DigestUtils.updateDigest(digest, forced == null ? "" : forced.label() + '\0');
        try {
            for (Path file : files(path)) {
                DigestUtils.updateDigest(
                        digest, "%s\0%d\0".formatted(file.toAbsolutePath().normalize(), Files.size(file)));
                DigestUtils.updateDigest(digest, file);
            }
        } catch (IOException e) {
            throw Input.unreadable(path.toString(), e);
        }
        return Optional.of(HexFormat.of().formatHex(digest.digest()));
    }

    /** The fingerprint of a reading under these expectations, which begins with that of a reading under none. */
    public static String under(String fingerprint, Expectations expectations) {
        return expectations.digest().map(digest -> fingerprint + '-' + digest).orElse(fingerprint);
    }

    /** A digest of the path and the bytes alone. */
    public static Optional<String> ofLog(Path path) {
        return of(path, new RunInfo(), null);
    }

    private static List<Path> files(Path path) throws IOException {
        if (PiglitFolder.isInterrupted(path)) {
            return PiglitFolder.files(path);
        }
        return List.of(Files.isDirectory(path) ? ResultsFolder.resultsIn(path) : path);
    }
}
