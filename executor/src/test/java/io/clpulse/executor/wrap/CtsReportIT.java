package io.clpulse.executor.wrap;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CtsReportIT {
    @TempDir
    Path folder;

    @Test
    void itCoversResumedAndRetriedProcessesWithACrashAsAFailure() throws Exception {
        Path file = Files.writeString(folder.resolve("r.json"), "{\"results\": {\"stale\": \"pass\"}}");

        new Exec().retry(1).run("env", Cts.REPORT + "=" + file, Samples.cts(), "copy_*", "cpu");

        assertThat(results(file))
                .isEqualTo("{'copy_first':'pass','copy_crashes':'fail','copy_fails':'fail','copy_last':'pass'}");
    }

    @Test
    void eachEntryOfASuiteKeepsTheFileThatItWroteItself() throws Exception {
        Map<String, String> shared = Map.of(Cts.REPORT, "r.json");

        new Exec().run(Samples.entry("One", folder, shared, Samples.cts(), "other", "cpu"));
        new Exec().run(Samples.entry("Two", folder, shared, Samples.cts(), "copy_fails", "cpu"));

        assertThat(results(folder.resolve("r.One.json"))).isEqualTo("{'other':'pass'}");
        assertThat(folder.resolve("r.Two.json")).content().endsWith("{\"copy_fails\": \"fail\"}}\n");
    }

    @Test
    void namesThatDifferOnlyInOddCharactersGetFilesOfTheirOwn() {
        assertThat(List.of("a b", "a/b", "a_b"))
                .map(name -> Samples.entry(name, folder, Map.of(Cts.REPORT, "r.json"), "true")
                        .ctsReport()
                        .orElseThrow()
                        .file())
                .doesNotHaveDuplicates()
                .allMatch(file -> folder.equals(file.getParent()));
    }

    private static String results(Path file) throws IOException {
        return new ObjectMapper()
                .readTree(file.toFile())
                .path("results")
                .toString()
                .replace('"', '\'');
    }
}
