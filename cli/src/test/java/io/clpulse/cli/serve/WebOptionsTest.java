package io.clpulse.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.web.WebSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class WebOptionsTest {
    @Test
    void theDefaultIsLoopbackWithoutTokens() {
        WebSettings settings = settings("");
        assertThat(settings.bind().getHostAddress()).isEqualTo("127.0.0.1");
        assertThat(settings.port()).isEqualTo(8470);
        assertThat(settings.tokens().areRequired()).isFalse();
        assertThat(settings.tls()).isEmpty();
    }

    @Test
    void aTokenAllowsAnyAddress() {
        assertThat(settings("--bind 0.0.0.0 --write-token 0123456789abcdef")
                        .bind()
                        .isAnyLocalAddress())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --bind 0.0.0.0                                               | set CLPULSE_READ_TOKEN and CLPULSE_WRITE_TOKEN
            --bind ::                                                    | can be reached from other machines
            --read-token short                                           | the read token must be 16 to 512
            --read-token 0123456789abcdef --write-token 0123456789abcdef | the read and write tokens are the same
            --port 65536                                                 | out of range
            --tls-key key.pem                                            | needs both --tls-cert and --tls-key
            --tls-key absent.pem --tls-cert absent.pem                   | cannot read the TLS file absent.pem
            """)
    void whatIsUnsafeOrCannotWorkIsRefused(String arguments, String reason) {
        assertThatThrownBy(() -> settings(arguments))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(reason);
    }

    private static WebSettings settings(String arguments) {
        return CommandLine.populateCommand(new WebOptions(), arguments.isEmpty() ? new String[0] : arguments.split(" "))
                .settings();
    }
}
