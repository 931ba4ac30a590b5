package io.clpulse.executor.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CmakeRegexTest {
    private static final List<String> PARTS = List.of(
            "a", "a", "b", "d", ".", "*", "+", "?", "|", "(", ")", "(a|b)", "^", "$", "\\d", "\\.", "[a-c]", "[^a]",
            "[]a]", "[a-]", "[\\d]", "{2}", "\n");
    private static final List<String> LETTERS = List.of("a", "a", "b", "c", "d", "1", ".", "\n", "]", "-", "\\", "{2}");

    @Test
    void agreesWithCmakeOnRandomPatterns(@TempDir Path folder) throws IOException {
        Random random = new Random(13);
        StringBuilder script = new StringBuilder("cmake_policy(VERSION 3.14)\n");
        List<String> ours = new ArrayList<>();
        while (ours.size() < 3000) {
            String pattern = "()" + draw(random, PARTS, 1 + random.nextInt(5));
            String text = draw(random, LETTERS, random.nextInt(6));
            CmakeRegex.Search search;
            try {
                search = new CmakeRegex(pattern).search();
            } catch (IllegalArgumentException malformed) {
                continue;
            }
            text.chars().forEach(search::read);
            script.append("if([=[\n%s]=] MATCHES [=[%s]=])\nmessage(%d:true)\nelse()\nmessage(%3$d:false)\nendif()\n"
                    .formatted(text, pattern, ours.size()));
            ours.add(ours.size() + ":" + search.isFound());
        }
        Path file = Files.writeString(folder.resolve("match.cmake"), script);

        Process cmake = new ProcessBuilder("cmake", "-P", file.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(cmake.getInputStream().readAllBytes(), UTF_8)
                        .lines()
                        .toList())
                .isEqualTo(ours);
        assertThat(ours).filteredOn(line -> line.endsWith("true")).hasSizeBetween(300, 2700);
    }

    private static String draw(Random random, List<String> parts, int count) {
        return random.ints(count, 0, parts.size()).mapToObj(parts::get).collect(Collectors.joining());
    }
}
