package io.clpulse.ingest.junit;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import io.clpulse.ingest.harness.EntryLimit;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.problem.InputException;
import java.io.BufferedReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.xml.stream.Location;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.CharacterFilterReader;

/** Walks a JUnit report of any size, with one test case in memory at a time. It reads no DTD and no entity. */
public final class XmlReport {
    private static final XMLInputFactory FACTORY = factory();
    private static final Set<String> SUITES = Set.of("testsuites", "testsuite");
    private static final Set<String> SUITE_DETAILS =
            Set.of("properties", "system-out", "system-err", "failure", "error");
    private static final int MOST_DETAILS = 20;

    private final EntryLimit text;
    private final XMLStreamReader xml;
    private final Dialect dialect;

    private XmlReport(EntryLimit text, Dialect dialect) throws XMLStreamException {
        this.text = text;
        this.xml = FACTORY.createXMLStreamReader(text);
        this.dialect = dialect;
    }

    /** Where the report is cut or malformed, what was read stands, with a notice. */
    public static Ending read(Reader source, Results results, Dialect dialect) {
        // Harnesses copy terminal colours and other control characters into their reports, though XML forbids them.
        Reader legal =
                new CharacterFilterReader(source, code -> code >= 0 && code < ' ' && !Character.isWhitespace(code));
        try {
            new XmlReport(new EntryLimit(new BufferedReader(legal)), dialect).readChildren(0);
            return Ending.COMPLETED;
        } catch (XMLStreamException e) {
            Location location = e.getLocation();
            String cause =
                    Objects.toString(e.getMessage(), "").lines().findFirst().orElse("");
            results.notice(
                    Severity.INCOMPLETE,
                    "the XML is cut short or malformed at line %d (%s); nothing after that was read"
                            .formatted(location == null ? 1 : location.getLineNumber(), Excerpt.clip(cause)));
            return Ending.TRUNCATED;
        }
    }

    /** Reads to the end of the current element, and returns the details that a suite keeps. */
    private List<Element> readChildren(int depth) throws XMLStreamException {
        checkDepth(depth);
        List<Element> details = new ArrayList<>();
        while (xml.hasNext() && xml.next() != XMLStreamConstants.END_ELEMENT) {
            if (!xml.isStartElement()) {
                continue;
            }
            text.startEntry();
            String name = xml.getLocalName();
            if (name.equals("testcase")) {
                dialect.testCase(readElement(depth + 1));
            } else if (SUITES.contains(name)) {
                Map<String, String> attributes = attributes();
                dialect.openSuite(new Element(name, attributes, List.of(), ""));
                dialect.closeSuite(new Element(name, attributes, readChildren(depth + 1), ""));
            } else if (SUITE_DETAILS.contains(name) && details.size() < MOST_DETAILS) {
                details.add(readElement(depth + 1));
            } else {
                readChildren(depth + 1);
            }
        }
        return details;
    }

    private Element readElement(int depth) throws XMLStreamException {
        checkDepth(depth);
        String name = xml.getLocalName();
        Map<String, String> attributes = attributes();
        List<Element> children = new ArrayList<>();
        StringBuilder content = new StringBuilder();
        while (xml.next() != XMLStreamConstants.END_ELEMENT) {
            if (xml.isStartElement()) {
                children.add(readElement(depth + 1));
            } else if (xml.isCharacters() || xml.getEventType() == XMLStreamConstants.CDATA) {
                content.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
            }
        }
        return new Element(name, attributes, List.copyOf(children), content.isEmpty() ? "" : content.toString());
    }

    private Map<String, String> attributes() {
        Map<String, String> attributes = new HashMap<>();
        for (int index = 0; index < xml.getAttributeCount(); index++) {
            attributes.put(xml.getAttributeLocalName(index), xml.getAttributeValue(index));
        }
        return attributes.isEmpty() ? Map.of() : attributes;
    }

    private static void checkDepth(int depth) {
        if (depth > Limits.NESTING) {
            throw new InputException("the XML is nested deeper than the limit of " + Limits.NESTING);
        }
    }

    private static XMLInputFactory factory() {
        XMLInputFactory factory = new WstxInputFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty("com.ctc.wstx.lazyParsing", false);
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, Integer.MAX_VALUE);
        factory.setProperty(WstxInputProperties.P_ALLOW_XML11_ESCAPED_CHARS_IN_XML10, true);
        factory.setProperty(WstxInputProperties.P_INPUT_PARSING_MODE, WstxInputProperties.PARSING_MODE_DOCUMENTS);
        return factory;
    }
}
