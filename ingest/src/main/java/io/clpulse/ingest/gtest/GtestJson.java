package io.clpulse.ingest.gtest;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.ingest.harness.JsonDocument;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.junit.Element;
import io.clpulse.schemas.avro.Ending;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** GoogleTest's JSON report, read as the XML report that it mirrors. */
public final class GtestJson {
    private GtestJson() {}

    public static Ending read(Reader text, Results results) throws IOException {
        GtestReport report = new GtestReport(results);
        return JsonDocument.read(text, results, json -> readSuite(json, "testsuites", report));
    }

    /** The root lists "testsuites", and each of those lists its tests as "testsuite". */
    private static void readSuite(JsonDocument json, String list, GtestReport report) throws IOException {
        Map<String, String> attributes = new HashMap<>();
        Element suite = new Element(list, attributes, List.of(), "");
        json.members(name -> {
            if (!name.equals(list)) {
                attributes.put(name, json.text());
                return;
            }
            report.openSuite(suite);
            json.elements(() -> {
                if (list.equals("testsuites")) {
                    readSuite(json, "testsuite", report);
                } else {
                    report.testCase(testCase(json.value()));
                }
            });
            attributes.put(list, "");
        });
        if (attributes.containsKey(list)) {
            report.closeSuite(suite);
        }
    }

    private static Element testCase(JsonNode test) {
        Map<String, String> attributes = new HashMap<>();
        test.properties()
                .forEach(member ->
                        attributes.put(member.getKey(), member.getValue().asText("")));
        List<Element> reports = new ArrayList<>();
        test.path("failures").forEach(failure -> reports.add(report("failure", failure.path("failure"))));
        test.path("skipped").forEach(skip -> reports.add(report("skipped", skip.path("message"))));
        return new Element("testcase", attributes, reports, "");
    }

    private static Element report(String name, JsonNode text) {
        return new Element(name, Map.of(), List.of(), text.asText(""));
    }
}
