package io.clpulse.server.web.upload;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.ingest.expectations.ExpectationText;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.http.ServerLimits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** What a body holds: a log alone, or a form of expectation files and then a log. The log is still to be read. */
final class UploadContent {
    private static final String LOG = "log";

    private final InputStream body;
    private final @Nullable FormParts form;
    private final @Nullable String filename;
    private final Expectations expectations;
    private final MessageDigest digest = DigestUtils.getSha256Digest();
    private final InputStream log;
    private @Nullable String logDigest;

    private UploadContent(
            InputStream body,
            @Nullable FormParts form,
            InputStream content,
            @Nullable String filename,
            Expectations expectations) {
        this.body = body;
        this.form = form;
        this.filename = filename;
        this.expectations = expectations;
        this.log = new DigestInputStream(content, digest) {
            /** The inherited one would leave what it skips out of the digest. */
            @Override
            public long skip(long count) throws IOException {
                return readNBytes(Math.toIntExact(Math.max(0, Math.min(count, 1 << 16)))).length;
            }
        };
    }

    static UploadContent plain(InputStream body) {
        return new UploadContent(body, null, body, null, Expectations.NONE);
    }

    /** Reads up to the start of the log. */
    static UploadContent form(InputStream body, String contentType) throws IOException {
        FormParts form = new FormParts(body, contentType);
        List<ExpectationText> baselines = new ArrayList<>();
        List<ExpectationText> flakes = new ArrayList<>();
        List<ExpectationText> skips = new ArrayList<>();
        Map<String, List<ExpectationText>> kinds = Map.of("baseline", baselines, "flakes", flakes, "skips", skips);
        int room = ServerLimits.EXPECTATION_BYTES;
        for (int files = 1; ; files++) {
            FormParts.Part part = form.next()
                    .orElseThrow(() -> Refusal.badRequest("the form has no part 'log'; end it with -F log=@FILE"));
            if (part.name().equals(LOG)) {
                return new UploadContent(
                        body, form, part.content(), part.filename(), Expectations.parse(baselines, flakes, skips));
            }
            List<ExpectationText> kind = kinds.get(part.name());
            if (kind == null) {
                throw Refusal.badRequest("unknown part '%s'; a form takes baseline, flakes and skips, and then log"
                        .formatted(part.name()));
            }
            byte[] bytes = part.content().readNBytes(room + 1);
            room -= bytes.length;
            if (room < 0 || files > ServerLimits.EXPECTATION_FILES) {
                throw new Refusal(
                        413,
                        "the expectation files are over the limit of %d files and %d MiB in all"
                                .formatted(ServerLimits.EXPECTATION_FILES, ServerLimits.EXPECTATION_BYTES >> 20));
            }
            kind.add(ExpectationText.decode(requireNonNullElse(part.filename(), part.name()), bytes));
        }
    }

    Expectations expectations() {
        return expectations;
    }

    /** The name that a form gives its log. */
    @Nullable
    String filename() {
        return filename;
    }

    InputStream log() {
        return CloseShieldInputStream.wrap(log);
    }

    /** Reads the body to its end, and returns a digest of the log's bytes. */
    String finish() throws IOException {
        if (logDigest != null) {
            return logDigest;
        }
        log.transferTo(OutputStream.nullOutputStream());
        Optional<FormParts.Part> further = form == null ? Optional.empty() : form.next();
        if (further.isPresent()) {
            throw new IOException("the part '%s' follows the log, which must be the form's last"
                    .formatted(further.get().name()));
        }
        body.transferTo(OutputStream.nullOutputStream());
        logDigest = HexFormat.of().formatHex(digest.digest());
        return logDigest;
    }
}
