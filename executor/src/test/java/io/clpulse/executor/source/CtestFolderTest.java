package io.clpulse.executor.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.executor.source.CommandEntry.Reading;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CtestFolderTest {
    private static final SourceSettings PLAIN = new SourceSettings(Map.of(), Variables.NONE, false, null);

    @TempDir
    Path folder;

    @Test
    void theUsersTimeoutReplacesTheProjectsButNotATestsOwn() throws IOException {
        Files.writeString(folder.resolve("DartConfiguration.tcl"), "TimeOut: 1500\n");
        String tests = "add_test(a true)\nadd_test(b true)\nset_tests_properties(b PROPERTIES TIMEOUT 2.5)\n";

        assertThat(entries(tests, PLAIN))
                .extracting(CommandEntry::timeout)
                .containsExactly(Duration.ofSeconds(1500), Duration.ofMillis(2500));
        assertThat(entries(tests, new SourceSettings(Map.of(), Variables.NONE, true, null)))
                .extracting(CommandEntry::timeout)
                .containsExactly(null, Duration.ofMillis(2500));
    }

    @Test
    void aDiscoveredGoogleTestIsOneTestWhoseNameHoldsNoAddress() throws IOException {
        assertThat(entries("""
                        add_test(Blur.Small true --gtest_filter=Blur.Small)
                        add_test("All/Blur.Sized/8-byte object <10-5F 00-00>" true --gtest_filter=All/Blur.Sized/0)
                        """, PLAIN))
                .allMatch(entry -> entry.reading() == Reading.NONE)
                .extracting(CommandEntry::name)
                .containsExactly("Blur.Small", "All/Blur.Sized/0");
    }

    @Test
    void whatCannotBeHonouredGetsAWarning() throws IOException {
        Plan plan = read("""
                message(STATUS "{ a word before the listing")
                add_test(a true)
                add_test(b true)
                set_tests_properties(a b PROPERTIES TIMEOUT_AFTER_MATCH "1;go")
                set_tests_properties(b PROPERTIES FAIL_REGULAR_EXPRESSION "a**")
                """, PLAIN);

        assertThat(plan.warnings())
                .containsExactly(
                        "CTest's test a and 1 more: TIMEOUT_AFTER_MATCH is not honoured.",
                        "CTest's test b: its FAIL_REGULAR_EXPRESSION a** never matches, since a *, + or ? has nothing"
                                + " to repeat.");
    }

    @Test
    void aFolderOfSeveralConfigurationsNeedsOneChosen() throws IOException {
        Files.writeString(folder.resolve("CMakeCache.txt"), """
                CMAKE_GENERATOR:INTERNAL=Ninja Multi-Config
                CMAKE_CONFIGURATION_TYPES:STRING=Debug;Release
                """);
        String tests = "add_test(a true ${CTEST_CONFIGURATION_TYPE})\n";

        assertThatThrownBy(() -> read(tests, PLAIN)).hasMessageContaining("--build-config: Debug, Release");
        assertThat(entries(tests, new SourceSettings(Map.of(), Variables.NONE, false, "Release"))
                        .get(0)
                        .command())
                .endsWith("Release");
    }

    @Test
    void aBrokenTestFileIsRefusedWithItsLine() {
        assertThatThrownBy(() -> read("add_test(a true)\nadd_tset(b true)\n", PLAIN))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("CTestTestfile.cmake:2");
    }

    @Test
    void testsThatWaitForEachOtherAreRefused() {
        assertThatThrownBy(() -> read("""
                        add_test(a true)
                        add_test(b true)
                        set_tests_properties(a PROPERTIES DEPENDS b)
                        set_tests_properties(b PROPERTIES DEPENDS a)
                        """, PLAIN))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("cycle");
    }

    private List<CommandEntry> entries(String tests, SourceSettings settings) throws IOException {
        return read(tests, settings).entries().stream()
                .map(CommandEntry.class::cast)
                .toList();
    }

    private Plan read(String tests, SourceSettings settings) throws IOException {
        Files.writeString(folder.resolve("CTestTestfile.cmake"), tests);
        return Sources.read(folder.toString(), folder, settings);
    }
}
