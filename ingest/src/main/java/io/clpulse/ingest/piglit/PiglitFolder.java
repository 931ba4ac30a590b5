package io.clpulse.ingest.piglit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.harness.JsonDocument;
import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Severity;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOSupplier;

/** What an interrupted piglit run leaves: metadata.json, and a numbered file for each test that began. */
public final class PiglitFolder {
    private PiglitFolder() {}

    /** Takes the metadata, then the tests as they were written. A resumed run writes a test again, and the later stands. */
    public static Ending read(List<IOSupplier<InputStream>> files, Results results) throws IOException {
        PiglitJson piglit = new PiglitJson(results);
        read(files.get(0), results, piglit::readRoot);
        piglit.describeHarness();
        List<IOSupplier<InputStream>> pieces = files.subList(1, files.size());
        Map<String, IOSupplier<InputStream>> latest = new HashMap<>();
        for (IOSupplier<InputStream> piece : pieces) {
            read(piece, results, json -> json.value().fieldNames().forEachRemaining(test -> latest.put(test, piece)));
        }
        for (IOSupplier<InputStream> piece : pieces) {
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

    private static void read(IOSupplier<InputStream> file, Results results, JsonDocument.RootReader reader)
            throws IOException {
        try (Reader text = new InputStreamReader(file.get(), UTF_8)) {
            JsonDocument.read(text, results, reader);
        }
    }
}
