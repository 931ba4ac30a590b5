package io.clpulse.ingest.publish;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolAddressTest {
    private static final List<SpoolAddress> DISTINCT = List.of(
            SpoolAddress.LOCAL,
            server("https://lab"),
            server("http://lab"),
            server("https://lab:8443"),
            server("https://lab/a%20b"),
            server("http://[::1]:8080"),
            SpoolAddress.kafka("lab:9092, two:9092"),
            SpoolAddress.kafka("lab:9093"));

    @Test
    void anAddressTakesOnlyItsOwnSpoolsAndThoseOfTheFirstRelease() {
        for (SpoolAddress address : DISTINCT) {
            assertThat(DISTINCT).filteredOn(address::takes).containsExactly(address);
            assertThat(address.takes(SpoolAddress.NONE)).isTrue();
            assertThat(address.takes(SpoolAddress.UNKNOWN)).isFalse();
        }
    }

    @Test
    void anAddressReadsBackWholeOrAsUnknownButNeverAsAnother() {
        for (SpoolAddress address : DISTINCT) {
            String line = address.line();
            assertThat(SpoolAddress.parse(line + "end of a longer one\n")).isEqualTo(address);
            for (int length = 1; length < line.length(); length++) {
                assertThat(SpoolAddress.parse(line.substring(0, length))).isEqualTo(SpoolAddress.UNKNOWN);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\0\0\0", "none\n", "pigeon loft\n", "server ftp://lab\n", "server http://%\n"})
    void garbageIsUnknown(String text) {
        assertThat(SpoolAddress.parse(text)).isEqualTo(SpoolAddress.UNKNOWN);
    }

    @Test
    void spellingsAndSecretsAreLeftOut() {
        assertThat(server("https://me:secret@LAB:443/?token=secret#secret")).isEqualTo(server("https://lab"));
        assertThat(SpoolAddress.kafka("me:secret@lab:9092").place()).isEqualTo("lab:9092");
        assertThat(SpoolAddress.kafka("a:1,b:1").isSameAs(SpoolAddress.kafka("c:1,B:1")))
                .isTrue();
    }

    private static SpoolAddress server(String url) {
        return SpoolAddress.server(URI.create(url));
    }
}
