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
import java.util.ArrayList;
import java.util.List;

/** A line of an expectation file that is neither empty nor a comment. */
record ListLine(Path file, int number, String text) {
    private static final int MAX_MEGABYTES = 64;

    static List<ListLine> readAll(Path file) {
        List<ListLine> lines = new ArrayList<>();
        int number = 0;
        for (String raw : content(file).lines().toList()) {
            String text = raw.replace("\uFEFF", "").strip();
            number++;
            if (!text.isEmpty() && !text.startsWith("#")) {
                lines.add(new ListLine(file, number, text));
            }
        }
        return lines;
    }

    String place() {
        return file + ":" + number;
    }

    InputException refused(String reason) {
        return new InputException(place() + ": " + reason);
    }

    private static String content(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_MEGABYTES << 20);
            if (in.read() >= 0) {
                throw new InputException(file + ": an expectation file may hold at most " + MAX_MEGABYTES + " MB");
            }
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (NoSuchFileException e) {
            throw new InputException(file + ": no such expectation file; check the path", e);
        } catch (CharacterCodingException e) {
            throw new InputException(file + ": not UTF-8 text; save it as UTF-8", e);
        } catch (IOException e) {
            throw new InputException(file + ": cannot read this expectation file (" + e + ")", e);
        }
    }
}
