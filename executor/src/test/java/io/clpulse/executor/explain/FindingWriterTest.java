package io.clpulse.executor.explain;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FindingWriterTest {
    @Test
    void aReproducersFolderIsOneShortHarmlessWord() {
        assertThat(FindingWriter.folderName("Image.Flip", "flip_rows")).isEqualTo("Image.Flip-flip_rows");
        assertThat(FindingWriter.folderName("../../-rf $(x)/a\n", null)).isEqualTo("rf_x_a_");
        assertThat(FindingWriter.folderName("..", null)).isEqualTo("reproducer");
        assertThat(FindingWriter.folderName("t".repeat(999), "k".repeat(999))).hasSize(121);
    }
}
