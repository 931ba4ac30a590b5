package io.clpulse.ingest.read;

import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.avro.RunInfo;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Tells an input that has been ingested before. */
public final class Fingerprint {
    private static final int BUFFER_BYTES = 1 << 16;

    private Fingerprint() {}

    /** A digest of the path, the bytes, the labels and any forced format. Empty for what cannot be read twice, such as a pipe. */
    public static Optional<String> of(Member member, RunInfo labels, @Nullable Format forced) {
        if (member.files().isEmpty() || member.files().get(0).name().absolute() == null) {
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
            for (MemberFile file : member.files()) {
                DigestUtils.updateDigest(
                        digest, "%s\0%d\0".formatted(file.name().absolute(), file.bytes()));
                try (InputStream bytes = new BufferedInputStream(file.source().get(), BUFFER_BYTES)) {
                    DigestUtils.updateDigest(digest, bytes);
                }
                DigestUtils.updateDigest(digest, file.damage() == null ? "" : "\0damaged");
            }
        } catch (IOException e) {
            throw Input.unreadable(member.name(), e);
        }
        return Optional.of(HexFormat.of().formatHex(digest.digest()));
    }

    /** The fingerprint of a reading under these expectations, which begins with that of a reading under none. */
    public static String under(String fingerprint, Expectations expectations) {
        return expectations.digest().map(digest -> fingerprint + '-' + digest).orElse(fingerprint);
    }

    /** A digest of the path and the bytes alone. */
    public static Optional<String> ofLog(Member member) {
        return of(member, new RunInfo(), null);
    }
}
