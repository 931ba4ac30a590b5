package io.clpulse.server.web.upload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FormPartsTest {
    private static final String TYPE = "multipart/form-data; charset=utf-8; Boundary=\"edge\"";
    private static final String HEAD =
            "--edge\r\ncontent-disposition: form-data; filename=\"a; name=é\"; name=log\r\n\r\n";
    private static final List<String> PIECES =
            List.of("\r", "\n", "\r\n", "\r\n--", "\r\n--edg", "-", "x--edge", "é", "x".repeat(40_000));

    @Test
    void partsComeBackWholeHoweverTheBodyIsSplit() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            List<String> contents = new ArrayList<>();
            StringBuilder form = new StringBuilder(random.nextBoolean() ? "" : "a preamble\r\n");
            for (int part = random.nextInt(4); part > 0; part--) {
                StringBuilder content = new StringBuilder();
                random.ints(random.nextInt(8), 0, PIECES.size()).forEach(piece -> content.append(PIECES.get(piece)));
                contents.add(content.toString());
                form.append(HEAD).append(content).append("\r\n");
            }
            InputStream body = inPieces(form + "--edge--", 1 << random.nextInt(18));
            assertThat(contents(body)).as("round %d", round).isEqualTo(contents);
        }
    }

    @Test
    void aFormThatStopsBeforeAPartsDelimiterIsWholeIsAnError() {
        for (String before : List.of(HEAD, HEAD + "one\r\n" + HEAD)) {
            String rest = "two\r\n--edge";
            for (int length = 0; length < rest.length(); length++) {
                InputStream body = inPieces(before + rest.substring(0, length), 7);

                assertThatThrownBy(() -> contents(body)).isInstanceOf(IOException.class);
            }
        }
    }

    @Test
    void aLogIsHandedOnBeforeItsEndArrives() throws IOException {
        FormParts form = new FormParts(inPieces(HEAD + "a line\nand more of the log", 1000), TYPE);

        assertThat(form.next().orElseThrow().content().readNBytes(7))
                .asString(UTF_8)
                .isEqualTo("a line\n");
    }

    @Test
    void endlessHeadersAreRefused() {
        assertThatThrownBy(() -> contents(inPieces("--edge\r\n" + "x".repeat(9000), 1000)))
                .hasMessageContaining("more than 8192 bytes");
    }

    private static List<String> contents(InputStream body) throws IOException {
        FormParts form = new FormParts(body, TYPE);
        List<String> contents = new ArrayList<>();
        for (Optional<FormParts.Part> part = form.next(); part.isPresent(); part = form.next()) {
            assertThat(part.get())
                    .extracting(FormParts.Part::name, FormParts.Part::filename)
                    .containsExactly("log", "a; name=é");
            contents.add(new String(part.get().content().readAllBytes(), UTF_8));
        }
        return contents;
    }

    private static InputStream inPieces(String text, int most) {
        return new ByteArrayInputStream(text.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, most));
            }
        };
    }
}
