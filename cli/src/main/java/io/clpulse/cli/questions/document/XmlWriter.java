package io.clpulse.cli.questions.document;

import java.io.Writer;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** Writes elements whose text may hold anything. A character that XML forbids is spelled out, as in a terminal. */
public final class XmlWriter {
    private static final Pattern FORBIDDEN = Pattern.compile("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}&&[^\\t\\n]]");

    private final XMLStreamWriter xml;

    @FunctionalInterface
    private interface Step {
        void take() throws XMLStreamException;
    }

    public XmlWriter(Writer out) {
        try {
            xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }

    public XmlWriter open(String element) {
        return write(() -> xml.writeStartElement(element));
    }

    /** Nothing for a null. */
    public XmlWriter attribute(String name, @Nullable Object value) {
        return value == null ? this : write(() -> xml.writeAttribute(name, legal(value.toString())));
    }

    public XmlWriter text(String text) {
        return write(() -> xml.writeCharacters(legal(text)));
    }

    /** Ends the element that was opened last. */
    public XmlWriter end() {
        return write(xml::writeEndElement);
    }

    public XmlWriter newline() {
        return write(() -> xml.writeCharacters("\n"));
    }

    public void flush() {
        write(xml::flush);
    }

    private XmlWriter write(Step step) {
        try {
            step.take();
            return this;
        } catch (XMLStreamException e) {
            throw new IllegalStateException("cannot write XML", e);
        }
    }

    private static String legal(String text) {
        if (text.chars().allMatch(character -> character >= ' ' && character <= '~')) {
            return text;
        }
        return FORBIDDEN
                .matcher(text.replace("\r\n", "\n"))
                .replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0)));
    }
}
