package io.clpulse.query.history;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Judgement;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * A replay's judgements and marks until its end, since the archive cancels a change that stays open for long. They are
 * compressed, because a lane with many known failures has millions of marks that are much alike.
 */
final class HeldJudgements {
    private final Codec<Judgement> codec = Codec.judgements();
    private final List<byte[]> records = new ArrayList<>();

    void add(Judgement judgement) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(packed)) {
            out.write(codec.encode(judgement));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        records.add(packed.toByteArray());
    }

    void forEach(Consumer<Judgement> action) {
        for (byte[] record : records) {
            try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(record))) {
                action.accept(codec.decode(in.readAllBytes()));
            } catch (IOException | UndecodableException e) {
                throw new IllegalStateException("a judgement that was just encoded cannot be read", e);
            }
        }
    }
}
