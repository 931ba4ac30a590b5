package io.clpulse.executor.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CtsListTest {
    @TempDir
    Path folder;

    @Test
    void aProgramIsFoundFromTheListAndRunsInItsOwnFolder() throws IOException {
        assertThat(entries("""
                # a comment, with a comma
                Images (pitch), images/copy/test_copy use_pitches quick* 'two words'

                CL_DEVICE_TYPE_CPU, Linear,images\\test_streams --formats a,b
                CL_DEVICE_TYPE_ALL,Piped,basic/test_basic 2>&1
                """))
                .extracting(CommandEntry::name, CommandEntry::command, CommandEntry::folder, CommandEntry::deviceType)
                .containsExactly(
                        tuple(
                                "Images (pitch)",
                                List.of(folder + "/images/copy/test_copy", "use_pitches", "quick*", "two words"),
                                folder.resolve("images/copy"),
                                null),
                        tuple(
                                "Linear",
                                List.of(folder + "/images/test_streams", "--formats", "a,b"),
                                folder.resolve("images"),
                                "cpu"),
                        tuple(
                                "Piped",
                                List.of("sh", "-c", folder + "/basic/test_basic 2>&1"),
                                folder.resolve("basic"),
                                null));
    }

    @Test
    void aListThatASpreadsheetSavedIsTheSameList() throws IOException {
        assertThat(entries("\uFEFF\"# one, two\",,\r\n\"Basic\",\"basic/test_basic -w\",\r\n,,\r\n"))
                .isEqualTo(entries("Basic,basic/test_basic -w"));
    }

    @Test
    void aLabelIsNumberedOnlyWhereOneDeviceWouldRunItTwice() throws IOException {
        Plan plan = read("A,a\nA,b\nCL_DEVICE_TYPE_CPU,B,c\nCL_DEVICE_TYPE_GPU,B,d\nB,e\n");

        assertThat(plan.entries()).extracting(PlanEntry::name).containsExactly("A", "A (2)", "B", "B", "B (2)");
        assertThat(plan.warnings()).hasSize(2).first().asString().contains("quick.csv:2", "'A (2)'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Basic basic/test_basic      | a row is LABEL,COMMAND
            Basic,                      | a row is LABEL,COMMAND
            ,basic/test_basic           | a row is LABEL,COMMAND
            CL_DEVICE_TYPE_GPU,Basic    | a row is LABEL,COMMAND
            CL_DEVICE_TYPE_GUP,Basic,b  | there is no device type CL_DEVICE_TYPE_GUP
            GPU,Basic,basic/test_basic  | a row of three fields starts with a type
            Basic,test_basic 'open      | a ' in the command is not closed
            """)
    void aMalformedRowIsRefusedWithItsLine(String row, String problem) {
        assertThatThrownBy(() -> read("Good,good\n\n" + row))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("quick.csv:3: " + problem);
    }

    @Test
    void aListOfOnlyCommentsIsRefused() {
        assertThatThrownBy(() -> read("#Basic,basic\n")).hasMessageContaining("the list has no row");
    }

    private List<CommandEntry> entries(String text) throws IOException {
        return read(text).entries().stream().map(CommandEntry.class::cast).toList();
    }

    private Plan read(String text) throws IOException {
        return CtsList.read(Files.writeString(folder.resolve("quick.csv"), text));
    }
}
