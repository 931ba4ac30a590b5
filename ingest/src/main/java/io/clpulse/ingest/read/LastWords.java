package io.clpulse.ingest.read;

import java.util.regex.Pattern;

/** The lines with which a shell or a sanitizer says that a program died. */
final class LastWords {
    private static final Pattern LINE =
            Pattern.compile("==\\d++== ?ERROR: \\w+Sanitizer|(?:\\S{1,200}: line \\d++: ++\\d++ )?"
                    + "(?:Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception)"
                    + "(?: ++\\(core dumped\\)|$|  )");
    private static final int LONGEST_BARE = 24;

    private LastWords() {}

    static boolean are(String indented) {
        String line = indented.stripLeading();
        boolean likely = line.length() <= LONGEST_BARE
                || line.endsWith("(core dumped)")
                || line.startsWith("==")
                || line.contains(": line ");
        return likely && LINE.matcher(line).lookingAt();
    }
}
