package io.clpulse.ingest.piglit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.harness.JsonDocument;
import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Severity;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What an interrupted piglit run leaves: metadata.json, and a numbered file for each test that began. */
public final class PiglitFolder {
    private static final String METADATA = "metadata.json";
    private static final Pattern PIECE = Pattern.compile("\\d{1,18}\\.json");

    private PiglitFolder() {}

    public static boolean isInterrupted(Path folder) {
        return Files.isRegularFile(folder.resolve(METADATA)) && Files.isDirectory(folder.resolve("tests"));
    }

    /** The metadata, then the tests in the order that they were written. */
    public static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> listed = Files.list(folder.resolve("tests"))) {
            Stream<Path> pieces = listed.filter(
                            file -> PIECE.matcher(file.getFileName().toString()).matches())
                    .filter(Files::isRegularFile)
                    .sorted(Comparator.comparingLong(PiglitFolder::number));
            return Stream.concat(Stream.of(folder.resolve(METADATA)), pieces).toList();
        }
    }

    /** A resumed run writes a test again, and the later file stands. */
    public static Ending read(Path folder, Results results) throws IOException {
        List<Path> files = files(folder);
        PiglitJson piglit = new PiglitJson(results);
        read(files.get(0), results, piglit::readRoot);
        piglit.describeHarness();
        List<Path> pieces = files.subList(1, files.size());
        Map<String, Path> latest = new HashMap<>();
        for (Path piece : pieces) {
            read(piece, results, json -> json.value().fieldNames().forEachRemaining(test -> latest.put(test, piece)));
        }
        for (Path piece : pieces) {
            read(
                    piece,
                    results,
                    json -> json.members(test -> {
                        if (piece.equals(latest.get(test))) {
                            piglit.readTest(test, json.value());
                        }
                    }));
        }
        results.notice(Severity.INCOMPLETE, "piglit was interrupted, so tests that had not begun are absent");
        return Ending.INTERRUPTED;
    }

    private static void read(Path file, Results results, JsonDocument.RootReader reader) throws IOException {
        try (Reader text = new InputStreamReader(Files.newInputStream(file), UTF_8)) {
            JsonDocument.read(text, results, reader);
        }
    }

    private static long number(Path piece) {
        return Long.parseLong(StringUtils.substringBefore(piece.getFileName().toString(), "."));
    }
}
