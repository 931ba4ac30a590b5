package io.clpulse.executor.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.command.CommandWords;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverVariablesTest {
    @Test
    void onlyWholeKnownNamesAreRecorded() {
        Map<String, String> environment =
                Map.of("RUSTICL_ENABLE", "iris", "POCL_DEPLOY_TOKEN", "secret", "HOME", "/root", "Mesa:", "x");

        assertThat(DriverVariables.properties(environment))
                .isEqualTo(Map.of("driver_variables", "1", "env.RUSTICL_ENABLE", "iris"));
    }

    @Test
    void anEnvironmentWithoutAnyStillSaysThatItWasRecorded() {
        assertThat(DriverVariables.properties(Map.of())).isEqualTo(Map.of("driver_variables", "0"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ./t LP_CL=1                                      | {POCL_DEBUG=all}
            env LP_CL=a=b TOKEN=x ./t LP_PERF=1              | {LP_CL=a=b, POCL_DEBUG=all}
            nice /usr/bin/env POCL_DEBUG= env LP_CL=1 ./t    | {LP_CL=1, POCL_DEBUG=}
            env -i LP_CL=1 ./t                               | {LP_CL=1}
            env -u POCL_DEBUG -C /tmp LP_CL=1 ./t            | {LP_CL=1}
            env --unset=POCL_DEBUG -- ./t                    | {}
            env -S 'LP_CL=1 LP_PERF=2 ./t'                   | {LP_CL=1, LP_PERF=2, POCL_DEBUG=all}
            """)
    void envChangesWhatTheProgramFinds(String command, String expected) {
        assertThat(DriverVariables.of(Map.of("POCL_DEBUG", "all"), CommandWords.split(command)))
                .hasToString(expected);
    }
}
