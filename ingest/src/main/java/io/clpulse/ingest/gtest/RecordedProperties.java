package io.clpulse.ingest.gtest;

import io.clpulse.ingest.junit.Element;
import java.util.HashMap;
import java.util.Map;

/** What a test or program recorded: attributes in JSON and in older XML, property elements in newer XML. */
final class RecordedProperties {
    private RecordedProperties() {}

    static Map<String, String> of(Element element) {
        Map<String, String> properties = new HashMap<>(element.attributes());
        for (Element list : element.children("properties")) {
            list.children("property")
                    .forEach(property ->
                            properties.putIfAbsent(property.attribute("name"), property.attribute("value")));
        }
        return properties;
    }
}
