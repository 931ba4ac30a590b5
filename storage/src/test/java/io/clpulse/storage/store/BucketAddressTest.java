package io.clpulse.storage.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BucketAddressTest {
    @ParameterizedTest
    @CsvSource({
        "s3://lab, s3://lab/key",
        "s3://lab/, s3://lab/key",
        "S3://lab/a/b//, s3://lab/a/b/key",
        "s3://my.lab/a b/50%25+x?y#z, s3://my.lab/a b/50%25+x?y#z/key"
    })
    void aPrefixIsTakenLetterForLetter(String url, String key) {
        assertThat(BucketAddress.parse(url).url("key")).isEqualTo(key);
    }

    @ParameterizedTest
    @CsvSource({
        "gs://lab/a, AWS_ENDPOINT_URL",
        "s3:/lab, s3://BUCKET/PREFIX",
        "s3://, a bucket's name",
        "s3:///prefix, a bucket's name",
        "s3://host:9000/lab, AWS_ENDPOINT_URL",
        "s3://key:hunter2@lab/a, AWS_SECRET_ACCESS_KEY",
        "s3://lab//a, '//'",
        "s3://lab/a/../b, '..'",
        "s3://lab/a\tb, control character"
    })
    void aBadAddressIsRefusedWithItsCause(String url, String cause) {
        assertThatThrownBy(() -> BucketAddress.parse(url))
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aPrefixLeavesRoomForTheArchivesOwnNames() {
        assertThatThrownBy(() -> BucketAddress.parse("s3://lab/" + "ö".repeat(257)))
                .hasMessageContaining("at most 512 bytes");
    }
}
