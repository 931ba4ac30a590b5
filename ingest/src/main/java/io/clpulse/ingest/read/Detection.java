package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** Finds a stream's format from its content. What it throws is a reason that lacks the input's name. */
final class Detection {
    /** Programs, images and archives have a zero byte this early. A log's may come later, where a test printed it. */
    private static final int TEXT_BYTES = 128;

    private static final int CHUNK_BYTES = 1 << 16;

    private final @Nullable Format forced;
    private final Results results;
    private final RunSink sink;
    private final ObjIntConsumer<byte[]> logCopy;
    private final byte[] chunk = new byte[CHUNK_BYTES];

    Detection(@Nullable Format forced, Results results, RunSink sink, ObjIntConsumer<byte[]> logCopy) {
        this.logCopy = logCopy;
        this.forced = forced;
        this.results = results;
        this.sink = sink;
    }

    Reading open(InputStream stream) throws IOException {
        Lookahead start = new Lookahead(stream);
        start.fill(Replay.MAGIC.length());
        if (start.head().isEmpty()) {
            throw refusal("it is empty");
        }
        if (forced == Format.RECORDING || (forced == null && start.head().equals(Replay.MAGIC))) {
            return Replay.open(start.whole(), results, sink);
        }
        Lookahead text = new Lookahead(withoutByteOrderMark(start.whole()));
        Optional<ConsoleFormat> console = Optional.ofNullable(forced).flatMap(ConsoleFormat::of);
        Optional<Reading> report = Reports.detect(text, forced, results);
        if (report.isEmpty() && forced != null && console.isEmpty()) {
            throw refusal("it is in another format");
        }
        return report.isPresent() ? report.get() : openLog(text.whole(), console.orElse(null));
    }

    /** Windows PowerShell saves redirected output as UTF-16. */
    private static InputStream withoutByteOrderMark(InputStream stream) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(stream)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        if (!marked.hasBOM() || marked.hasBOM(ByteOrderMark.UTF_8)) {
            return marked;
        }
        Reader characters = new InputStreamReader(marked, Charset.forName(marked.getBOMCharsetName()));
        return ReaderInputStream.builder()
                .setReader(characters)
                .setCharset(UTF_8)
                .get();
    }

    private Reading openLog(InputStream stream, @Nullable ConsoleFormat format) throws IOException {
        ConsoleLog log = new ConsoleLog(results, format, () -> {
            throw new InputException(
                    "a line is longer than the limit of %d MiB".formatted(Limits.LINE_BYTES / Limits.MIB));
        });
        long offset = 0;
        while (log.format().isEmpty()) {
            int count = stream.read(chunk);
            if (count < 0) {
                return ofWholeLog(log);
            }
            for (int index = 0; forced == null && index < Math.min(count, TEXT_BYTES - offset); index++) {
                if (chunk[index] == 0) {
                    throw refusal("it is binary; if it is an archive, unpack it and name the files inside");
                }
            }
            logCopy.accept(chunk, count);
            log.accept(chunk, 0, count);
            offset += count;
            if (offset > Limits.PREAMBLE_BYTES) {
                throw refusal("its first %d MiB hold no test results".formatted(Limits.PREAMBLE_BYTES / Limits.MIB));
            }
        }
        return new Reading(log.format().orElseThrow(), () -> {
            for (int count = stream.read(chunk); count >= 0; count = stream.read(chunk)) {
                logCopy.accept(chunk, count);
                log.accept(chunk, 0, count);
            }
            return log.finish();
        });
    }

    private Reading ofWholeLog(ConsoleLog log) {
        Ending ending = log.finish();
        if (log.format().isEmpty() || (forced != null && results.payloads() == 0)) {
            throw refusal("it holds no test results");
        }
        return new Reading(log.format().orElseThrow(), () -> ending);
    }

    private InputException refusal(String reason) {
        return new InputException("%s (tried %s)".formatted(reason, forced == null ? Format.labels() : forced.label()));
    }
}
