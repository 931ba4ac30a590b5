package io.clpulse.executor.wrap;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RerunCommandIT {
    @TempDir
    Path folder;

    @Test
    void aCtsRerunRunsOneTestAndKeepsTheOtherWords() throws Exception {
        String rerun = new Exec()
                .run(Samples.cts(), "copy_fails", "use_pitches", "other", "cpu")
                .verdict("copy_fails")
                .getRerun();

        assertThat(rerun).endsWith("cts_sample use_pitches copy_fails cpu");
        assertThat(Shell.run(rerun)).contains("copy_fails FAILED", "FAILED test.");
    }

    @Test
    void anEntrysRerunHasItsFolderAndVariablesButNoSecret() throws Exception {
        Path odd = Files.createDirectory(folder.resolve("it's $HOME"));
        Map<String, String> variables = Map.of(
                "POCL_DEVICES", "basic", "WORDS", "a 'b' $(c)", "API_TOKEN", "hush", "MIRROR", "ftp://me:hush@here/");
        String script = "echo \"$PWD|$POCL_DEVICES|$WORDS|$API_TOKEN\"; false";

        String rerun = new Exec()
                .run(Samples.entry("e", odd, variables, "env", "DB_PASSWORD=hush", "sh", "-c", script))
                .verdict("sh")
                .getRerun();

        assertThat(rerun).doesNotContain("hush");
        assertThat(Shell.run("API_TOKEN=mine; " + rerun + "; pwd")).isEqualTo(odd + "|basic|a 'b' $(c)|mine\n/\n");
    }
}
