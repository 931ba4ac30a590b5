package io.clpulse.ingest.piglit;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The line that opens a test's output, as in {@code ## Test: calls (program-tester.c) ##}. */
record Heading(String title, String source) {
    private static final String OPENING = "## Test:";
    private static final Pattern LINE = Pattern.compile(OPENING + "(.*)\\(([^()]*+)\\) ##");
    private static final Pattern FACT = Pattern.compile("# +(Platform|Device): (.+)");

    static Optional<Heading> of(String line) {
        if (!line.startsWith(OPENING)) {
            return Optional.empty();
        }
        Matcher heading = LINE.matcher(Excerpt.clip(line));
        return heading.lookingAt() ? Optional.of(new Heading(heading.group(1), heading.group(2))) : Optional.empty();
    }

    /** Takes the platform and device from the lines under a heading. */
    static void describe(String line, Results results) {
        if (!line.startsWith("#")) {
            return;
        }
        Matcher fact = FACT.matcher(line);
        if (!fact.matches()) {
            return;
        }
        if (fact.group(1).equals("Device")) {
            results.device(fact.group(2));
        } else {
            results.facts().platform(fact.group(2));
        }
    }

    String test() {
        return PiglitNames.ofHeading(title, source);
    }
}
