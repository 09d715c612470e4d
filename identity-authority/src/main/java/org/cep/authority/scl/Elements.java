package org.cep.authority.scl;

import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** A cursor over the elements of an SCL file. It never shows those of a vendor's namespace. */
final class Elements {
    static final int MAX_DEPTH = 100;
    static final int MAX_VALUE = 255;
    private static final Pattern SCL_NAMESPACE = Pattern.compile("http://www\\.iec\\.ch/61850/\\d{4}/SCL");

    /** Is called at the start of each child, by its name. Whatever it leaves unread of the child is skipped. */
    interface Visitor {
        void visit(String name) throws XMLStreamException;
    }

    private final XMLStreamReader xml;
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, Boolean> isScl = new HashMap<>();
    private final Map<String, Integer> attributes = new HashMap<>();
    private int depth;

    /** Leaves the cursor on the root element. */
    Elements(InputStream bytes) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // Each &amp; counts against these two, and with no DTD there is no entity that could expand.
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        factory.setProperty("jdk.xml.maxElementDepth", 0);
        // Vendors embed whole files, which would otherwise be held in one piece.
        factory.setProperty("jdk.xml.cdataChunkSize", 16_384);
        xml = factory.createXMLStreamReader(bytes);
        while (depth == 0) {
            next();
        }
        if (!xml.getLocalName().equals("SCL")) {
            throw problem("this is not an SCL file: it starts with " + Text.quote(xml.getLocalName()));
        }
        isScl.put(namespace(), true);
        isScl.put("", true);
    }

    void children(Visitor visitor) throws XMLStreamException {
        int parent = depth;
        while (depth >= parent) {
            if (next() == XMLStreamConstants.START_ELEMENT
                    && depth == parent + 1
                    && isScl.computeIfAbsent(
                            namespace(), uri -> SCL_NAMESPACE.matcher(uri).matches())) {
                visitor.visit(xml.getLocalName());
            }
        }
    }

    void children(String wanted, Visitor visitor) throws XMLStreamException {
        children(name -> {
            if (name.equals(wanted)) {
                visitor.visit(name);
            }
        });
    }

    /** Reads past the root element, so that a second document is noticed. */
    void finish() throws XMLStreamException {
        while (xml.hasNext()) {
            next();
        }
    }

    /** The value without spaces around it, or empty. A vendor's attribute of the same name does not count. */
    String attribute(String name) {
        if (attributes.isEmpty()) {
            for (int i = xml.getAttributeCount() - 1; i >= 0; i--) {
                if (Objects.requireNonNullElse(xml.getAttributeNamespace(i), "").isEmpty()) {
                    attributes.put(xml.getAttributeLocalName(i), i);
                }
            }
        }
        Integer index = attributes.get(name);
        return index == null ? "" : kept(xml.getAttributeValue(index));
    }

    /** The element's own text, which takes the cursor to its end. */
    String text() throws XMLStreamException {
        StringBuilder text = new StringBuilder();
        for (int own = depth; depth >= own; ) {
            int event = next();
            if (depth == own
                    && (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA)
                    && text.length() < 16 * MAX_VALUE) {
                text.append(xml.getText());
            }
        }
        return kept(text.toString());
    }

    int line() {
        return xml.getLocation().getLineNumber();
    }

    Problem problem(String cause) {
        return new Problem("line " + line() + ": " + cause);
    }

    /** One copy of each value, since a large file repeats a few names without end. */
    private String kept(String typed) {
        String seen = values.get(typed);
        if (seen != null) {
            return seen;
        }
        String value = typed.replace('\u00a0', ' ').strip();
        if (value.length() > MAX_VALUE) {
            throw problem(Text.quote(value) + " is longer than the limit of " + MAX_VALUE + " characters");
        }
        if (value.indexOf('\uFFFD') >= 0) {
            throw problem(Text.quote(value) + " is not in the file's encoding; save the file as UTF-8");
        }
        return values.computeIfAbsent(value, Function.identity());
    }

    private String namespace() {
        return Objects.requireNonNullElse(xml.getNamespaceURI(), "");
    }

    private int next() throws XMLStreamException {
        attributes.clear();
        int event = xml.next();
        if (event == XMLStreamConstants.DTD) {
            throw problem("SCL has no DOCTYPE, and none is read; remove it");
        }
        if (event == XMLStreamConstants.START_ELEMENT && ++depth > MAX_DEPTH) {
            throw problem("elements are nested deeper than the limit of " + MAX_DEPTH + " levels");
        }
        if (event == XMLStreamConstants.END_ELEMENT) {
            depth--;
        }
        return event;
    }
}
