package io.clpulse.ingest.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestCommandTest {
    private static final Set<String> TESTS = Set.of("copy_array", "execute");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            COMMON | t --gtest_filter=A.* --gtest_repeat=3 --gtest_shuffle --gtest_output=xml:/b/r.xml | `` | --gtest_filter=A.*
            COMMON | t --gtest_filter=A.* --gtest_filter=* --gtest_color=no use_pitches | use_pitches | ``
            COMMON | t copy_array --gtest_catch_exceptions=0 | copy_array --gtest_catch_exceptions=0 | ``
            COMMON | t --test_tag_skip=big --perf_seed=4 --test_threads=2 | --test_threads=2 | --test_tag_skip=big
            COMMON | t --seed 4 --shard-index=1 --filter a --junit-xml r.xml --output=o -n 4 | -n 4 | --shard-index=1 --filter=a
            COMMON | t --repeat --half --output-format=half --seeds 3 | --half --output-format=half --seeds 3 | ``
            COMMON | t /b/17/in.bin --data=../x/set/ -I/b/inc b/k.cl --ratio=1/2 | in.bin --data=set -Iinc k.cl --ratio=1/2 | ``
            COMMON | sh -c '/b/17/t --gtest_random_seed=4 fast' | -c t fast | ``
            CTS    | t copy_array read_* pid0 id1 gpu randomize | `` | copy_array read_*
            CTS    | t --num-worker-threads 3 execute use_pitches small_images cpu 64 | use_pitches small_images 64 | execute
            CTS    | t --compilation-mode default -w CL_DEVICE_TYPE_GPU | --compilation-mode default -w | ``
            COMMON | arm_compute_validation --filter=^CL/ --seed=4 --json-file=r --threads=2 | --threads=2 | --filter=^CL/
            COMMON | ctest --test-dir /b/17 -R blur -j 4 -V --output-junit r.xml -C Debug | -C Debug | -R blur
            COMMON | piglit run -t add -o -n night cl results/17 | run cl | -t add
            COMMON | cl-program-tester /p/add.cl -auto -subtest one | `` | -subtest one
            COMMON | python3 -m pytest -q -k add t/a.py::b --junitxml=r.xml --fp64 | -m pytest --fp64 | -k add t/a.py::b
            COMMON | run_conformance.py /b/quick.csv CL_DEVICE_TYPE_GPU Math log=/b | quick.csv | Math
            """)
    void onlyWordsThatChangeATestAreArguments(OptionStyle style, String line, String arguments, String selection) {
        TestCommand command = TestCommand.of(CommandWords.split(line), style, TESTS::contains);

        assertThat(command.arguments()).isEqualTo(arguments);
        assertThat(String.join(" ", command.selection())).isEqualTo(selection);
    }

    @Test
    void aRelativeWordWithoutAnExtensionIsAPathOnlyIfItExists() {
        List<String> words = List.of("t", "build-17/images", "rgba/half");

        assertThat(TestCommand.of(words, OptionStyle.COMMON, word -> false, "build-17/images"::equals)
                        .arguments())
                .isEqualTo("images rgba/half");
    }

    @Test
    void harmlessOptionsChangeNoArgumentsWhereverTheyStand() {
        Random random = new Random(1);
        List<String> harmless = List.of("--seed 7", "--repeat=2", "--gtest_filter='A B'", "--shard 1/2", "--report r");
        for (int round = 0; round < 200; round++) {
            List<String> words = new ArrayList<>(List.of("use_pitches", "--size", "-1", "--fp16"));
            for (int added = 0; added < 4; added++) {
                words.add(random.nextInt(words.size() + 1), harmless.get(random.nextInt(harmless.size())));
            }
            List<String> command = CommandWords.split("t " + String.join(" ", words));

            assertThat(TestCommand.of(command, OptionStyle.COMMON, word -> false)
                            .arguments())
                    .as("%s", command)
                    .isEqualTo("use_pitches --size -1 --fp16");
        }
    }
}
