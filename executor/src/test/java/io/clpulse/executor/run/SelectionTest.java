package io.clpulse.executor.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.executor.framework.TestCase.Mode;
import io.clpulse.executor.opencl.Device;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest {
    private static final List<Entry> BUILT_IN = Catalog.of(List.of());
    private static final List<Device> DEVICES = List.of(
            Devices.named(0, "Xeon", "cpu"),
            Devices.named(1, "RTX 4090", "gpu"),
            Devices.named(2, "RTX 4090 Ti", "gpu"));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"-1,4,6-7,36-", "...,1,4,6,...,7,36,..."})
    void idsAndOpenRangesSelectByPlaceInTheCatalog(String ids) {
        assertThat(new Selection(Mode.PRECOMMIT, null, new IdRanges(ids), null).apply(BUILT_IN))
                .extracting(Entry::id)
                .containsExactly(0, 1, 4, 6, 7, 36, 37);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a", "1,,2", "5-2", "1-2-3", "99999999999"})
    void wrongIdsAreRefused(String ids) {
        assertThatIllegalArgumentException().isThrownBy(() -> new IdRanges(ids));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0/2", "3/2", "1/0", "2"})
    void wrongShardIsRefused(String shard) {
        assertThatIllegalArgumentException().isThrownBy(() -> Shard.parse(shard));
    }

    @Test
    void shardsTogetherHoldEverySelectedTestOnce() {
        Pattern filter = Pattern.compile("array");
        for (int count = 1; count < 30; count++) {
            int shards = count;
            assertThat(IntStream.rangeClosed(1, shards)
                            .mapToObj(number -> new Selection(Mode.ALL, filter, null, new Shard(number, shards)))
                            .flatMap(selection -> selection.apply(BUILT_IN).stream()))
                    .hasSize(23)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void nightlyDoesNotIncludePrecommit() throws IOException {
        write("always.cl", "");
        write("night.cl", "/*!\n[config]\n# clpulse: nightly\n!*/");
        write("quick.program_test", "[config]\n#clpulse: precommit");
        List<Entry> entries = Catalog.of(List.of(folder.toString()));

        assertThat(names(new Selection(Mode.PRECOMMIT, null, null, null).apply(entries)))
                .containsExactly("always", "quick");
        assertThat(names(new Selection(Mode.NIGHTLY, null, null, null).apply(entries)))
                .containsExactly("always", "night");
        assertThat(new Selection(Mode.ALL, null, null, null).apply(entries)).hasSize(3);
    }

    @Test
    void filesGetPiglitsNamesAndNeverShareOne() throws IOException {
        Path first = write("a/Same.cl", "");
        Path second = write("b/Same.cl", "");
        write("generated_tests/cl/builtin/math/Sin-1.0.generated.cl", "");
        write("notes.txt", "");
        write("tests/cl/program/build/fail/Bad.cl", "");

        assertThat(names(Catalog.of(List.of(folder.toString(), first.toString()))))
                .containsExactly(
                        first.toString(),
                        second.toString(),
                        "program@execute@builtin@sin-1.0.generated",
                        "program@build@fail@bad");
    }

    @Test
    void pathWithoutTestsIsRefused() throws IOException {
        Path notes = write("notes.txt", "");

        assertThatThrownBy(() -> Catalog.of(List.of("profilng"))).hasMessageContaining("smoke, profiling, bench");
        assertThatThrownBy(() -> Catalog.of(List.of(folder.toString()))).hasMessageContaining("holds no .cl");
        assertThatThrownBy(() -> Catalog.of(List.of(notes.toString()))).hasMessageContaining("clpulse exec");
    }

    @Test
    void deviceIsChosenByIndexOrName() {
        assertThat(chosen()).containsExactly(1);
        assertThat(chosen("2,0", "xeo")).containsExactly(2, 0);
        assertThat(chosen("rtx 4090")).containsExactly(1);
        assertThat(chosen("cpu platform")).containsExactly(0);
        assertThat(chosen("all")).containsExactly(0, 1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"3", "Radeon", "RTX", "4090", ""})
    void unknownOrAmbiguousDeviceListsTheChoices(String choice) {
        assertThatThrownBy(() -> chosen(choice))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("1 (RTX 4090), 2 (RTX 4090 Ti)");
    }

    private static List<Integer> chosen(String... choices) {
        return DeviceChoice.of(List.of(choices), DEVICES).stream()
                .map(Device::index)
                .toList();
    }

    private static List<String> names(List<Entry> entries) {
        return entries.stream().map(entry -> entry.test().name()).toList();
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }
}
