package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PluginFramesTest {
    private static final String OUTPUT =
            "..\u001eclpulse 7+ab\nF\u001e\u001eclpulse 8.x\n\u001eclpulse 7.c\n\u00ff\u001eclpulse no\n\u001ecl";

    @Test
    void framesAreTakenOutWhereverAFullBufferCutsThem() throws IOException {
        byte[] bytes = OUTPUT.getBytes(ISO_8859_1);
        for (int size = 1; size <= bytes.length + 1; size++) {
            Heard heard = new Heard();
            PluginFrames frames = new PluginFrames(heard);
            for (int start = 0; start <= bytes.length; start += size) {
                frames.accept(Arrays.copyOfRange(bytes, start, start + size), Math.min(size, bytes.length - start));
            }

            assertThat(heard.text).hasToString("..F\u001e\u00ff\u001eclpulse no\n\u001ecl");
            assertThat(heard.messages).containsExactly("8 x", "7 abc");
            assertThat(heard.framed + heard.text.length()).isEqualTo(bytes.length);
        }
    }

    private static final class Heard implements PluginFrames.Listener {
        private final StringBuilder text = new StringBuilder();
        private final List<String> messages = new ArrayList<>();
        private int framed;

        @Override
        public void text(byte[] bytes, int length) {
            text.append(new String(bytes, 0, length, ISO_8859_1));
        }

        @Override
        public void frame(int length) {
            framed += length;
        }

        @Override
        public void message(long process, String message) {
            messages.add(process + " " + message);
        }
    }
}
