package io.clpulse.server.web.upload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.server.web.http.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a multipart/form-data body, one after another; the stream is the current part's content. Unlike
 * Vert.x's decoder it is pulled by a blocking reader, and treats a part alike whether or not it names a file.
 */
final class FormParts extends InputStream {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int HEADER_BYTES = 8 << 10;
    private static final int BOUNDARY_CHARS = 200;
    private static final String DISPOSITION = "content-disposition:";
    private static final Pattern PARAMETER = Pattern.compile(";\\s*+([\\w*]++)=(?:\"([^\"]*+)\"|([^;\\s]*+))");

    private final InputStream body;
    private final byte[] delimiter;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int start;
    private int contentEnd;
    private int end;

    record Part(String name, @Nullable String filename) {}

    FormParts(InputStream body, String contentType) {
        String boundary = parameter(contentType, "boundary");
        if (boundary == null || boundary.length() > BOUNDARY_CHARS) {
            throw Refusal.badRequest("the form's Content-Type names no usable boundary; let curl -F set that header");
        }
        this.body = body;
        this.delimiter = ("\r\n--" + boundary).getBytes(UTF_8);
        // The first delimiter has no line break before it.
        buffer[end++] = '\r';
        buffer[end++] = '\n';
    }

    /** Passes over what is left of the current part. Empty at the form's end, after which nothing may be called. */
    Optional<Part> next() throws IOException {
        while (hasContent()) {
            start = contentEnd;
        }
        start += delimiter.length;
        while (end - start < 2) {
            fill();
        }
        if (buffer[start] == '-' && buffer[start + 1] == '-') {
            return Optional.empty();
        }
        String disposition = "";
        for (String header : headers().split("\r\n", -1)) {
            if (header.regionMatches(true, 0, DISPOSITION, 0, DISPOSITION.length())) {
                disposition = header;
            }
        }
        contentEnd = start;
        String name = parameter(disposition, "name");
        if (name == null) {
            throw new IOException("a part of the form has no name");
        }
        return Optional.of(new Part(name, parameter(disposition, "filename")));
    }

    @Override
    public int read() throws IOException {
        return hasContent() ? Byte.toUnsignedInt(buffer[start++]) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (!hasContent()) {
            return -1;
        }
        int count = Math.min(length, contentEnd - start);
        System.arraycopy(buffer, start, into, offset, count);
        start += count;
        return count;
    }

    @Override
    public int available() {
        return Math.max(0, contentEnd - start);
    }

    /** Holds back only what may be the start of a delimiter, so that a slow log's lines are read as they come. */
    private boolean hasContent() throws IOException {
        while (start >= contentEnd) {
            contentEnd = start;
            while (contentEnd < end && !mayDelimit(contentEnd)) {
                contentEnd++;
            }
            if (contentEnd == start) {
                if (end - start >= delimiter.length) {
                    return false;
                }
                fill();
            }
        }
        return true;
    }

    private boolean mayDelimit(int at) {
        int length = Math.min(delimiter.length, end - at);
        return buffer[at] == '\r' && Arrays.equals(buffer, at, at + length, delimiter, 0, length);
    }

    private String headers() throws IOException {
        ByteArrayOutputStream headers = new ByteArrayOutputStream();
        for (int lastFour = 0; lastFour != 0x0d0a0d0a; ) {
            if (headers.size() == HEADER_BYTES) {
                throw new IOException("a part of the form has over %d KiB of headers".formatted(HEADER_BYTES >> 10));
            }
            while (start == end) {
                fill();
            }
            lastFour = lastFour << 8 | Byte.toUnsignedInt(buffer[start]);
            headers.write(buffer[start++]);
        }
        return headers.toString(UTF_8);
    }

    private void fill() throws IOException {
        System.arraycopy(buffer, start, buffer, 0, end - start);
        end -= start;
        start = 0;
        contentEnd = 0;
        int count = body.read(buffer, end, buffer.length - end);
        if (count < 0) {
            throw new IOException("the form ends before its closing boundary");
        }
        end += count;
    }

    private static @Nullable String parameter(String header, String name) {
        for (Matcher parameter = PARAMETER.matcher(header); parameter.find(); ) {
            if (parameter.group(1).equalsIgnoreCase(name)) {
                String value = requireNonNullElse(parameter.group(2), parameter.group(3));
                return value.isEmpty() ? null : value;
            }
        }
        return null;
    }
}
