package io.clpulse.executor.source;

import io.clpulse.executor.framework.TestCase;
import io.clpulse.executor.piglit.ProgramFiles;
import io.clpulse.executor.run.Catalog;
import io.clpulse.executor.source.CommandEntry.Reading;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** The XML list that piglit's build makes of a profile. Its options are Python's literals. */
final class PiglitProfile {
    private static final Duration PIGLITS_TIMEOUT = Duration.ofSeconds(60);
    private static final Pattern STRING = Pattern.compile("'([^']*+)'|\"([^\"]*+)\"");

    private final Path file;
    private final Path root;
    private final SourceSettings settings;
    private final EntryNames names = new EntryNames();

    private record Declared(String type, String name, Map<String, String> options, Map<String, String> variables) {
        List<String> strings(String option) {
            List<String> strings = STRING.matcher(options.getOrDefault(option, ""))
                    .results()
                    .map(string -> string.group(string.group(1) != null ? 1 : 2))
                    .toList();
            if (strings.isEmpty()) {
                throw new IllegalArgumentException("the test " + name + " has no " + option);
            }
            return strings;
        }
    }

    private PiglitProfile(Path file, SourceSettings settings) {
        this.file = file;
        this.root = file.toAbsolutePath().resolveSibling("..").normalize();
        this.settings = settings;
    }

    static Plan read(Path file, SourceSettings settings) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try (InputStream stored = Files.newInputStream(file);
                InputStream xml = file.toString().endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
            return new PiglitProfile(file, settings).plan(factory.createXMLStreamReader(xml));
        } catch (XMLStreamException e) {
            int line = e.getLocation() == null ? 1 : e.getLocation().getLineNumber();
            throw new InputException("%s:%d: not a piglit profile, since its XML is broken.".formatted(file, line), e);
        } catch (IOException e) {
            throw new InputException("cannot read %s: %s.".formatted(file, Problems.reason(e)), e);
        }
    }

    private Plan plan(XMLStreamReader xml) throws XMLStreamException {
        List<PlanEntry> entries = new ArrayList<>();
        try {
            while (xml.hasNext()) {
                if (xml.next() == XMLStreamConstants.START_ELEMENT
                        && xml.getLocalName().equals("Test")) {
                    entries.add(entry(declared(xml)));
                }
            }
        } catch (IllegalArgumentException e) {
            throw new InputException(
                    "%s:%d: %s.".formatted(file, xml.getLocation().getLineNumber(), e.getMessage()), e);
        }
        if (entries.isEmpty()) {
            throw new InputException(file + ": this lists no piglit test. Name piglit's tests/cl.xml.gz.");
        }
        return new Plan(Catalog.FILES, entries, List.of());
    }

    private static Declared declared(XMLStreamReader xml) throws XMLStreamException {
        Declared test = new Declared(attribute(xml, "type"), attribute(xml, "name"), new HashMap<>(), new HashMap<>());
        while (xml.next() != XMLStreamConstants.END_ELEMENT
                || !xml.getLocalName().equals("Test")) {
            if (xml.isStartElement() && Set.of("option", "env").contains(xml.getLocalName())) {
                (xml.getLocalName().equals("env") ? test.variables() : test.options())
                        .put(attribute(xml, "name"), attribute(xml, "value"));
            }
        }
        return test;
    }

    private static String attribute(XMLStreamReader xml, String name) {
        String value = xml.getAttributeValue(null, name);
        if (value == null) {
            throw new IllegalArgumentException("a " + xml.getLocalName() + " has no " + name);
        }
        return value;
    }

    private PlanEntry entry(Declared test) {
        String name = names.claim(test.name(), null);
        if (test.type().equals("cl")) {
            return command(name, test, test.strings("command"), List.of());
        }
        if (!test.type().equals("cl_prog")) {
            throw new IllegalArgumentException("the test " + name + " is no OpenCL test; use the cl profile");
        }
        Path program = root.resolve(test.strings("filename").get(0));
        // The workers are shared, so they cannot take one test's variables or order.
        if (Files.isRegularFile(program)
                && program.toString().matches(".*\\.(cl|program_test)")
                && test.options().size() == 1
                && test.variables().isEmpty()
                && settings.variables().equals(Variables.NONE)) {
            TestCase found =
                    ProgramFiles.find(List.of(program)).values().iterator().next();
            return new ProgramEntry(found, program).named(name);
        }
        return command(name, test, List.of("cl-program-tester", program.toString()), List.of(program));
    }

    private CommandEntry command(String name, Declared test, List<String> words, List<Path> requiredFiles) {
        List<String> command = new ArrayList<>(words);
        command.set(0, root.resolve("bin").resolve(words.get(0)).toString());
        Map<String, String> variables = new HashMap<>(test.variables());
        if (!settings.environment().containsKey("PIGLIT_SOURCE_DIR")) {
            variables.putIfAbsent("PIGLIT_SOURCE_DIR", root.toString());
        }
        return new CommandEntry(
                name,
                command,
                root,
                new Variables(variables, Set.of()),
                settings.hasTimeout() ? null : PIGLITS_TIMEOUT,
                null,
                "False".equals(test.options().get("run_concurrent")) ? Ordering.SERIAL : Ordering.FREE,
                Reading.PIGLIT,
                PiglitReferee::new,
                null,
                requiredFiles);
    }
}
