package io.clpulse.executor.wrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.command.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChoosingTestsTest {
    private static final String GTEST_LISTING = "S.\n  a\n  b\n  c\n  d\n";
    private static final Map<String, String> FIRST_OF_THREE =
            Map.of("GTEST_TOTAL_SHARDS", "3", "GTEST_SHARD_INDEX", "0");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -t 4                                  | -t 4 b
            a b -t 4                              | -t 4 b
            -t 4 id1 cpu 1024                     | -t 4 b id1 cpu 1024
            a b cpu --num-threadpool-threads 2 -w | --num-threadpool-threads 2 -w b cpu
            all gpu -n 64                         | -n 64 b gpu
            -kernel a use_pitches                 | -kernel a use_pitches b
            -t a b                                | -t b
            """)
    void aCtsOptionKeepsItsValueAndTheTailStaysLast(String given, String chosen) {
        Suite suite = new Cts(program(given)).suite("\ta\n\tb\n\tc\n");

        assertThat(suite.selector().select(List.of("b"), 1).command())
                .isEqualTo(program(chosen).command());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--gtest_total_shards=2 --gtest_shard_index=1", "--gtest_shard_index 1 --gtest_total_shards 2"})
    void shardFlagsOutrankTheVariablesAndDoNotShardAChoiceAgain(String flags) throws IOException {
        GoogleTest harness = new GoogleTest(program(flags), FIRST_OF_THREE);
        Suite suite = harness.suite(GTEST_LISTING);

        assertThat(suite.tests()).containsExactly("S.b", "S.d");
        assertThat(suite.selector().select(List.of("S.d"), 1).command()).noneMatch(word -> word.contains("shard"));
        assertThat(harness.command(test -> false)).isEqualTo(new TestCommand("", List.of("shard 2 of 2")));
        assertThat(harness.rerun("S.d", test -> true).orElseThrow())
                .startsWith("env -u GTEST_SHARD_INDEX -u GTEST_TOTAL_SHARDS ")
                .endsWith(" true --gtest_filter=S.d");
    }

    @Test
    void flagsInAFileCountToo(@TempDir Path folder) throws IOException {
        Path flags = Files.writeString(folder.resolve("flags"), "--gtest_shard_index=1\n\n--gtest_repeat=2\n");

        Suite suite = new GoogleTest(program("--gtest_flagfile=" + flags), FIRST_OF_THREE).suite(GTEST_LISTING);

        assertThat(suite.tests()).containsExactly("S.b");
        assertThat(suite.times()).isEqualTo(2);
        assertThat(suite.selector().select(List.of("S.b"), 1).command())
                .noneMatch(word -> word.contains("shard") || word.contains("flagfile"));
    }

    private static Program program(String arguments) {
        return Program.of(List.of(("true " + arguments).split(" ")));
    }
}
