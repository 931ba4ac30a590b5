package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Limits;
import io.clpulse.ingest.text.UnreadableText;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** Finds a stream's format from its content. What it throws is a reason that lacks the input's name. */
final class Detection {
    /** Programs and images have many control bytes this early, where a serial line leaves a few. */
    private static final int HEAD_BYTES = 1024;

    private static final int BINARY_CONTROL_BYTES = 24;
    /** A test program holds the words that it prints. */
    private static final String PROGRAM_MAGIC = "\177ELF";

    private static final String UNKNOWN = "its format is none that clpulse knows";
    private static final int CHUNK_BYTES = 1 << 16;
    private static final byte[] ZEROS = new byte[CHUNK_BYTES];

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
        if (forced == null && start.head().startsWith(PROGRAM_MAGIC)) {
            throw refusal("it is binary: a program, which 'clpulse exec' runs");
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
        int controlBytes = 0;
        long holeBytes = 0;
        while (log.format().isEmpty()) {
            int count = stream.read(chunk);
            if (count < 0) {
                return ofWholeLog(log);
            }
            // A disk image begins with zeros, and so does a log that was truncated under its writer.
            if (offset == 0 && Arrays.equals(chunk, 0, count, ZEROS, 0, count)) {
                holeBytes += count;
                if (holeBytes > Limits.PREAMBLE_BYTES) {
                    throw refusal("it is binary");
                }
                continue;
            }
            if (offset == 0 && holeBytes >= UnreadableText.HOLE_BYTES) {
                results.notice(Severity.INCOMPLETE, "the log begins with a block of NUL bytes where text was lost");
            }
            for (int index = 0; index < Math.min(count, HEAD_BYTES - offset); index++) {
                controlBytes += UnreadableText.isControl(chunk[index]) ? 1 : 0;
            }
            if (forced == null && controlBytes >= BINARY_CONTROL_BYTES) {
                throw refusal("it is binary");
            }
            logCopy.accept(chunk, count);
            log.accept(chunk, 0, count);
            offset += count;
            if (offset > Limits.PREAMBLE_BYTES) {
                // Results may follow, so an artifact must not pass this over.
                throw new InputException("its first %d MiB are in no format that clpulse knows%s"
                        .formatted(Limits.PREAMBLE_BYTES / Limits.MIB, advice()));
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
        log.deathBeforePrograms().filter(words -> log.format().isEmpty()).ifPresent(words -> {
            // An artifact must not pass over the log of a shard that died.
            throw new InputException("it shows only that a program died or could not start: " + words);
        });
        if (log.format().isEmpty() || (forced != null && results.payloads() == 0)) {
            throw refusal(forced == null ? UNKNOWN : "no results in that format were found");
        }
        return new Reading(log.format().orElseThrow(), () -> ending);
    }

    private NoLogException refusal(String reason) {
        return new NoLogException(reason, advice());
    }

    private String advice() {
        return forced == null
                ? " (tried %s); if it is one of these, name it with --from".formatted(Format.labels())
                : " (tried %s)".formatted(forced.label());
    }
}
