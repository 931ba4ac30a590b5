package io.clpulse.executor.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.avro.Status;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PiglitProfileTest {
    private final Path profile = PiglitInstallation.installedProfile(System.getenv());

    @Test
    void theProfileIsFoundByEachOfItsNames() {
        Path root = profile.resolveSibling("..").normalize();

        assertThat(List.of(
                        "cl",
                        "piglit:cl",
                        "piglit:" + root,
                        root.toString(),
                        root + "/tests/cl.py",
                        profile.toString()))
                .allSatisfy(source -> assertThat(read(source, Variables.NONE).entries())
                        .extracting(PlanEntry::name)
                        .contains("api@clgetplatformids", "custom@buffer flags", "program@execute@get-global-id"));
    }

    @Test
    void programTestsGoToTheWorkersUnlessTheyNeedVariables() {
        assertThat(read("cl", Variables.NONE).entries()).hasAtLeastOneElementOfType(ProgramEntry.class);
        assertThat(read("cl", Variables.of("POCL_DEBUG", "0")).entries()).hasOnlyElementsOfType(CommandEntry.class);
    }

    @Test
    void aProfileOfOpenGlIsRefused() {
        assertThatThrownBy(() -> read(profile.resolveSibling("sanity.xml.gz").toString(), Variables.NONE))
                .hasMessageContaining("is no OpenCL test");
    }

    @ParameterizedTest
    @CsvSource({
        "pass, pass, 0, PASS",
        "skip, skip, 0, SKIP",
        "pass, pass, 1, WARN",
        "skip, skip, 1, FAIL",
        "fail, pass, 0, FAIL",
        "pass, fail, 1, FAIL",
        "pass, , 0, NOT_RUN",
        "pass, , 1, FAIL"
    })
    void aTestIsTheWorstOfItsSubtestsItsResultAndItsExit(String subtest, String result, int exit, Status status) {
        ExitRule.Referee referee = new PiglitReferee();
        byte[] output = ("PIGLIT: {\"subtest\": {\"a \"b\"\" : \"" + subtest + "\"}}\n"
                        + (result == null ? "" : "PIGLIT: {\"result\": \"" + result + "\" }"))
                .getBytes(UTF_8);
        referee.read(output, 0, 10);
        referee.read(output, 10, output.length - 10);

        assertThat(referee.returned(exit).status()).isEqualTo(status);
    }

    private static Plan read(String source, Variables variables) {
        return Sources.read(source, Path.of(""), new SourceSettings(System.getenv(), variables, false, null));
    }
}
