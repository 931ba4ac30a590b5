package io.clpulse.ingest.expectations;

import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** What one expectation file holds, and the name by which messages cite its lines. */
public record ExpectationText(String name, String content) {
    private static final int MAX_MEGABYTES = 64;

    public static ExpectationText decode(String name, byte[] bytes) {
        try {
            return new ExpectationText(
                    name,
                    StandardCharsets.UTF_8
                            .newDecoder()
                            .decode(ByteBuffer.wrap(bytes))
                            .toString());
        } catch (CharacterCodingException e) {
            throw new InputException(name + ": not UTF-8 text; save it as UTF-8", e);
        }
    }

    static ExpectationText read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_MEGABYTES << 20);
            if (in.read() >= 0) {
                throw new InputException(file + ": an expectation file may hold at most " + MAX_MEGABYTES + " MB");
            }
            return decode(file.toString(), bytes);
        } catch (NoSuchFileException e) {
            throw new InputException(file + ": no such expectation file; check the path", e);
        } catch (IOException e) {
            throw new InputException(file + ": cannot read this expectation file (" + e + ")", e);
        }
    }
}
