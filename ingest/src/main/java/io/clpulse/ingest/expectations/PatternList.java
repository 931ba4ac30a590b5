package io.clpulse.ingest.expectations;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The unanchored regular expressions of Mesa's {@code *-flakes.txt} or {@code *-skips.txt} files. */
final class PatternList {
    /** deqp-runner reads these as classes, where Java would silently see a set of letters. */
    private static final Pattern POSIX_CLASS =
            Pattern.compile("\\[:(alnum|alpha|blank|digit|lower|punct|space|upper|xdigit):]");

    private final List<Entry> entries;

    private record Entry(Pattern pattern, Pattern inAnyCase, String place) {}

    PatternList(List<List<ListLine>> files) {
        entries = files.stream().flatMap(List::stream).map(PatternList::entry).toList();
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** The file and line of the first pattern found in the name, as it is or as deqp-runner would write it. */
    @Nullable
    String placeOf(String test) {
        return placeOf(test, Entry::pattern);
    }

    /** piglit's own runner lower-cases subtests and deqp-runner does not, so such a name matches in any case. */
    @Nullable
    String placeOf(String test, String subtest) {
        boolean lowerCase = subtest.equals(subtest.toLowerCase(Locale.ROOT));
        return placeOf(MesaNames.joined(test, subtest), lowerCase ? Entry::inAnyCase : Entry::pattern);
    }

    private @Nullable String placeOf(String name, Function<Entry, Pattern> pattern) {
        String listed = MesaNames.listed(name);
        boolean differs = !listed.equals(name);
        for (Entry entry : entries) {
            if (pattern.apply(entry).matcher(listed).find()
                    || (differs && pattern.apply(entry).matcher(name).find())) {
                return entry.place();
            }
        }
        return null;
    }

    /** A stray | or * would otherwise excuse or skip a whole suite without a word. */
    private static Entry entry(ListLine line) {
        Pattern pattern = compile(line, 0);
        if (pattern.matcher("").find()
                && pattern.matcher("?").find()
                && !line.text().equals(".*")) {
            throw line.refused("this pattern matches every test; if that is meant, write .*");
        }
        return new Entry(pattern, compile(line, Pattern.CASE_INSENSITIVE), line.place());
    }

    private static Pattern compile(ListLine line, int flags) {
        try {
            return Pattern.compile(
                    POSIX_CLASS.matcher(line.text()).replaceAll(posix -> javaClass(posix.group(1))), flags);
        } catch (PatternSyntaxException e) {
            throw line.refused("not a regular expression (" + e.getDescription() + "); put \\ before a literal sign");
        }
    }

    private static String javaClass(String posixName) {
        String name = posixName.equals("xdigit")
                ? "XDigit"
                : posixName.substring(0, 1).toUpperCase(Locale.ROOT) + posixName.substring(1);
        return Matcher.quoteReplacement("\\p{" + name + "}");
    }
}
