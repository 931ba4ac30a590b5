package io.clpulse.storage.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.TreeMap;

/** The head of an HTTP/1.1 request or reply. A proxy that is to keep signatures valid must pass it on as it is. */
record HttpMessage(String firstLine, Map<String, String> headers) {
    static HttpMessage read(InputStream in) throws IOException {
        String firstLine = line(in);
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
            String[] parts = line.split(":", 2);
            headers.merge(parts[0], parts[1].strip(), (first, second) -> first + "," + second);
        }
        return new HttpMessage(firstLine, headers);
    }

    /** Of a request, its method and then its target. Of a reply, its version and then its status. */
    String word(int index) {
        return firstLine.split(" ", 3)[index];
    }

    /** The body as it was sent, with the frames of its chunks. */
    byte[] readBody(InputStream in) throws IOException {
        if (!headers.containsKey("Transfer-Encoding")) {
            return bytes(in, Integer.parseInt(headers.getOrDefault("Content-Length", "0")));
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (int size = -1; size != 0; ) {
            String frame = line(in);
            size = Integer.parseInt(frame, 16);
            body.write((frame + "\r\n").getBytes(ISO_8859_1));
            body.write(bytes(in, size + 2));
        }
        return body.toByteArray();
    }

    void write(OutputStream out, byte[] body) throws IOException {
        StringBuilder head = new StringBuilder(firstLine).append("\r\n");
        headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        out.write(head.append("\r\n").toString().getBytes(ISO_8859_1));
        out.write(body);
        out.flush();
    }

    private static byte[] bytes(InputStream in, int count) throws IOException {
        byte[] bytes = new byte[count];
        if (in.readNBytes(bytes, 0, count) < count) {
            throw new EOFException();
        }
        return bytes;
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.toString().stripTrailing();
    }
}
