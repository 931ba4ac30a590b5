package io.clpulse.storage.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCacheTest {
    @TempDir
    private Path folder;

    @Test
    void theLeastRecentlyUsedGoWhicheverProcessUsedThem() throws IOException {
        add(atMinute(0), "first");
        add(atMinute(2), "second");
        assertThat(atMinute(4).find("first")).isPresent();

        add(atMinute(6), "third");

        assertThat(held("first", "second", "third")).containsExactly("first", "third");
    }

    @Test
    void filesThatAQueryHasJustAskedForStayUntilItHasHadTimeToReadThem() throws IOException {
        FileCache cache = atMinute(0);
        for (String name : List.of("a", "b", "c", "d")) {
            add(cache, name);
        }
        assertThat(held("a", "b", "c", "d")).hasSize(4);

        atMinute(2).trim();

        assertThat(held("a", "b", "c", "d")).hasSize(2);
    }

    @Test
    void whatADeadProcessWasWritingGoesAfterADay() throws IOException {
        Path left = Files.write(atMinute(0).workFile(), new byte[1]);

        atMinute(60).trim();
        assertThat(left).exists();
        atMinute(25 * 60).trim();
        assertThat(left).doesNotExist();
    }

    /** It has room for two files. */
    private FileCache atMinute(int minute) {
        return new FileCache(folder, 250, Clock.offset(Clock.systemUTC(), Duration.ofMinutes(minute)));
    }

    private static void add(FileCache cache, String name) throws IOException {
        cache.add(name, Files.write(cache.workFile(), new byte[100]));
    }

    private List<String> held(String... names) {
        return Stream.of(names)
                .filter(name -> Files.exists(atMinute(0).path(name)))
                .toList();
    }
}
