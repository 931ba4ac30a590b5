package io.clpulse.server.web.upload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.lang3.StringUtils.defaultIfEmpty;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.commons.fileupload.FileItemIterator;
import org.apache.commons.fileupload.FileItemStream;
import org.apache.commons.fileupload.FileUpload;
import org.apache.commons.fileupload.FileUploadException;
import org.apache.commons.fileupload.InvalidFileNameException;
import org.apache.commons.fileupload.UploadContext;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** The parts of a multipart/form-data body, one after another. Vert.x's own decoder cannot feed a blocking reader. */
final class FormParts {
    private static final int HEADER_BYTES = 8 << 10;

    private final FileItemIterator parts;

    record Part(String name, @Nullable String filename, InputStream content) {}

    private record Request(InputStream getInputStream, String getContentType) implements UploadContext {
        @Override
        public String getCharacterEncoding() {
            return UTF_8.name();
        }

        @Override
        public long contentLength() {
            return -1;
        }

        @Override
        @SuppressWarnings("deprecation") // The interface still asks for it.
        public int getContentLength() {
            return -1;
        }
    }

    FormParts(InputStream body, String contentType) throws IOException {
        FileUpload form = new FileUpload();
        form.setPartHeaderSizeMax(HEADER_BYTES);
        try {
            parts = form.getItemIterator(new Request(CloseShieldInputStream.wrap(body), contentType));
        } catch (FileUploadException e) {
            throw malformed(e);
        }
    }

    /** Passes over what is left of the current part. Empty at the form's end. */
    Optional<Part> next() throws IOException {
        try {
            if (!parts.hasNext()) {
                return Optional.empty();
            }
            FileItemStream part = parts.next();
            return Optional.of(new Part(part.getFieldName(), defaultIfEmpty(part.getName(), null), part.openStream()));
        } catch (FileUploadException | InvalidFileNameException e) {
            throw malformed(e);
        }
    }

    private static IOException malformed(Exception cause) {
        return new IOException("the form is malformed: " + cause.getMessage());
    }
}
