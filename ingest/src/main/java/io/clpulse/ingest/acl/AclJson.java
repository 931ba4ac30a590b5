package io.clpulse.ingest.acl;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.ingest.harness.JsonDocument;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.UnescapedJson;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Status;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Arm Compute Library's JSON output. On standard output, the plain summary lands inside it. */
public final class AclJson {
    private final Results results;
    private AclRun run;
    private @Nullable AclExecution open;

    private AclJson(Results results) {
        this.results = results;
        this.run = new AclRun(results);
    }

    public static Ending read(Reader text, Results results) throws IOException {
        AclJson acl = new AclJson(results);
        Ending ending = JsonDocument.read(new UnescapedJson(text), results, acl::readRoot);
        if (acl.open != null) {
            results.emit(acl.open.unfinished(Status.INCOMPLETE));
        }
        acl.run.finish();
        results.facts().harness("acl", "acl");
        return ending;
    }

    private void readRoot(JsonDocument json) throws IOException {
        json.members(name -> {
            switch (name) {
                case "tests" -> json.members(test -> readTest(test, json));
                case UnescapedJson.STRAY_TEXT -> run.summarise(json.text());
                default -> run.header(name, json.text());
            }
        });
        run.finish();
        run = new AclRun(results);
    }

    private void readTest(String name, JsonDocument json) throws IOException {
        AclExecution test = run.start(name);
        open = test;
        JsonNode entry = json.value();
        readErrors(entry.path("errors"), false, test);
        readErrors(entry.path("expected_errors"), true, test);
        if (!entry.path("infos").isEmpty()) {
            test.info(lines(entry.path("infos").path(0)));
        }
        Instruments instruments = new Instruments(results, test.execution());
        for (Map.Entry<String, JsonNode> reading : entry.path("measurements").properties()) {
            test.measured();
            List<String> samples = new ArrayList<>();
            reading.getValue().path("raw").forEach(sample -> samples.add(sample.asText("")));
            instruments.samples(
                    reading.getKey(),
                    samples,
                    reading.getValue().path("unit").asText("").strip());
        }
        instruments.flush();
        open = null;
        run.end(test);
    }

    /** The printer leaves every entry after the first empty. */
    private static void readErrors(JsonNode errors, boolean expected, AclExecution test) {
        for (int index = 0; index < errors.size(); index++) {
            String text = lines(errors.path(index));
            if (index == 0 || !text.isEmpty()) {
                test.error(text, expected);
                test.print(text);
            }
        }
    }

    private static String lines(JsonNode joined) {
        return joined.asText("").replace("; ", "\n").strip();
    }
}
