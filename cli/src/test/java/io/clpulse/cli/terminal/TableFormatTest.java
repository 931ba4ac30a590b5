package io.clpulse.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.schemas.Table;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableFormatTest {
    private final Table table =
            new Table(List.of("test", "change"), List.of(List.of("=cmd()", -2), Arrays.asList("a,\"b\"\033[0m", null)));

    @Test
    void csvKeepsFormulasAsTextAndNumbersAsNumbers() {
        assertThat(print(TableFormat.CSV, table)).isEqualTo("test,change\n'=cmd(),-2\n\"a,\"\"b\"\"\033[0m\",\n");
    }

    @Test
    void jsonIsOneArrayOfObjectsWithTheTextUnchanged() throws IOException {
        ObjectMapper json = new ObjectMapper();

        assertThat(json.readValue(print(TableFormat.JSON, table), Object.class)).isEqualTo(table.objects());
        assertThat(json.readValue(print(TableFormat.JSON, new Table(List.of("test"), List.of())), Object.class))
                .isEqualTo(List.of());
    }

    @Test
    void aTableShowsControlCharactersInsteadOfObeyingThem() {
        assertThat(print(TableFormat.TABLE, table)).contains("\\u001b[0m").doesNotContain("\033");
    }

    private static String print(TableFormat format, Table table) {
        StringWriter text = new StringWriter();
        format.print(table, new PrintWriter(text));
        return text.toString();
    }
}
