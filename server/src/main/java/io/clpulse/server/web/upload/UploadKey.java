package io.clpulse.server.web.upload;

import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.ingest.read.Fingerprint;
import io.clpulse.ingest.read.Format;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.web.http.Json;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.http.ServerLimits;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** An Idempotency-Key, with a digest of the labels and any forced format that it came with. */
record UploadKey(String text, String labelsDigest) {
    static final String HEADER = "Idempotency-Key";

    /** The key among a request's headers of that name, if there is one. */
    static @Nullable String parse(List<String> headers) {
        if (headers.isEmpty()) {
            return null;
        }
        String text = headers.get(0).strip();
        if (headers.size() > 1 || text.length() > ServerLimits.KEY_CHARS || !text.matches("[ -~]+")) {
            throw Refusal.badRequest(
                    "give one %s of 1 to %d printable ASCII characters".formatted(HEADER, ServerLimits.KEY_CHARS));
        }
        return text;
    }

    static UploadKey of(String text, RunInfo labels, @Nullable Format forced) {
        Map<String, @Nullable Object> given = new TreeMap<>(Json.fields(labels));
        given.put("from", forced == null ? null : forced.label());
        given.values().removeIf(Objects::isNull);
        return new UploadKey(text, DigestUtils.sha256Hex(Json.encode(given)));
    }

    /** What tells a retry from another upload under the same key. */
    String fingerprint(String bytesDigest, Expectations expectations) {
        return Fingerprint.under(DigestUtils.sha256Hex(labelsDigest + bytesDigest + text), expectations);
    }

    Refusal usedFor(String difference) {
        return new Refusal(
                422, "this %s was used for an upload with %s; give each upload its own".formatted(HEADER, difference));
    }
}
