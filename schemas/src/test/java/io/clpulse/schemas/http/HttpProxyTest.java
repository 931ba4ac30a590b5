package io.clpulse.schemas.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.problem.InputException;
import java.net.URI;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpProxyTest {
    private static final String LAB = "https://ci.lab.example";

    @Test
    void theSchemeChoosesTheVariableAndLowerCaseComesFirst() {
        Map<String, String> both = Map.of("https_proxy", "a:1", "HTTPS_PROXY", "b:2", "HTTP_PROXY", "http://c_d/");

        assertThat(proxy(LAB, both).orElseThrow()).hasToString("the proxy a:1 (https_proxy)");
        assertThat(proxy("http://ci", both).orElseThrow()).hasToString("the proxy c_d:80 (HTTP_PROXY)");
        assertThat(proxy("http://ci", Map.of("HTTPS_PROXY", "b:2"))).isEmpty();
        assertThat(proxy(LAB, Map.of("https_proxy", "", "HTTPS_PROXY", "[::1]:2"))
                        .orElseThrow())
                .hasToString("the proxy [::1]:2 (HTTPS_PROXY)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *                    | https://ci.lab.example      | true
            lab.example          | https://ci.lab.example      | true
            .lab.example         | https://lab.example         | true
            *.LAB.example.       | https://CI.lab.example.     | true
            a, b ,,lab.example   | https://ci.lab.example:8443 | true
            ab.example           | https://ci.lab.example      | false
            ci                   | https://ci.lab.example      | false
            ,.                   | https://ci.lab.example      | false
            lab.example:443      | https://ci.lab.example      | true
            lab.example:443      | https://ci.lab.example:8443 | false
            192.0.2.7            | https://192.0.2.7:1         | true
            2.7                  | https://192.0.2.7           | false
            192.0.2.0/29         | https://192.0.2.7           | true
            192.0.2.0/29         | https://192.0.2.8           | false
            192.0.2.7/33         | https://192.0.2.7           | false
            0.0.0.0/0            | https://[2001:db8::1]       | false
            2001:db8:0::1        | https://[2001:db8::1]       | true
            [2001:db8::1]:443    | https://[2001:db8::1]       | true
            2001:db8::/32        | https://[2001:db8::1]       | true
            :::,1.2.3.999/8      | https://[2001:db8::1]       | false
            """)
    void noProxyNamesDomainsAddressesAndNetworks(String list, String target, boolean straight) {
        assertThat(proxy(target, Map.of("HTTPS_PROXY", "proxy:3128", "no_proxy", list))
                        .isEmpty())
                .isEqualTo(straight);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://localhost:8470", "http://127.0.0.1:8470", "http://[::1]:8470"})
    void thisMachineIsReachedOnlyThroughAProxyOnIt(String target) {
        assertThat(proxy(target, Map.of("HTTP_PROXY", "proxy:3128"))).isEmpty();
        assertThat(proxy(target, Map.of("HTTP_PROXY", "socks5://localhost:1080")))
                .isEmpty();
        assertThat(proxy(target, Map.of("HTTP_PROXY", "127.0.0.1:3128"))).isPresent();
    }

    @ParameterizedTest
    @CsvSource({"me:p%40s%3A+s,me:p@s:+s", "me:p@s#100%,me:p@s#100%", "me,me:"})
    void thePasswordIsDecodedAndNeverShown(String written, String meant) {
        HttpProxy proxy = proxy(LAB, Map.of("HTTPS_PROXY", "http://" + written + "@proxy:3128"))
                .orElseThrow();

        assertThat(proxy.authorization())
                .isEqualTo("Basic " + Base64.getEncoder().encodeToString(meant.getBytes(UTF_8)));
        assertThat(proxy).hasToString("the proxy proxy:3128 (HTTPS_PROXY)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks5://me:secret@proxy:1", "https://secret", "me:secret@", "secret:99999", "me:secret"})
    void aProxyThatCannotBeUsedIsRefusedWithoutItsValue(String value) {
        assertThatThrownBy(() -> proxy(LAB, Map.of("HTTPS_PROXY", value)))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("HTTPS_PROXY must be http://")
                .hasMessageNotContaining("secret");
        assertThat(proxy(LAB, Map.of("HTTPS_PROXY", value, "NO_PROXY", "example")))
                .isEmpty();
    }

    private static Optional<HttpProxy> proxy(String target, Map<String, String> environment) {
        return HttpProxy.to(URI.create(target), environment);
    }
}
