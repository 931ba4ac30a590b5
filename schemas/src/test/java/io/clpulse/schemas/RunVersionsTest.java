package io.clpulse.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RunVersionsTest {
    @Test
    void versionsAreNumberedAsArchivesHoldThem() {
        List<Long> versions = List.of(RunVersions.of(7, false), RunVersions.endedAt(7), RunVersions.of(8, false));

        assertThat(versions).containsExactly(14L, 15L, 16L);
        assertThat(versions).map(RunVersions::hasEnded).containsExactly(false, true, false);
    }
}
