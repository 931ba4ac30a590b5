package io.clpulse.ingest.death;

import io.clpulse.ingest.death.Telling.Kind;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lines before a log's first harness, where a test program may have died without a word, among the troubles of
 * set-up and build steps. A telling counts if it or its command names a test program. Any other death counts only
 * shortly before the harness, in the same step, and not after the echo of some installed tool.
 */
final class Prelude {
    private static final int LINES_TO_HARNESS = 300;
    private static final Pattern ECHO = Pattern.compile("(?:\\++|\\$|##\\[group]Run) (.++)");
    private static final Pattern LOCAL_PROGRAM = Pattern.compile(
            "(?:(?:\\w++=\\S*+|timeout|env|time|valgrind|xvfb-run|oclgrind|-\\S++|\\d\\S*+) ){0,20}+([^\\s/]*+/\\S*+)");
    private static final Pattern SHELL = Pattern.compile("^\\S+?(?:: line |: ?)\\d++: ");
    private static final Pattern TEST_PROGRAM =
            Pattern.compile("(?:(?<![a-z])|(?<=unit))[Tt]ests?(?:[_-][\\w-]++)?(?:\\.exe)?(?![\\w/.-])|[a-z]Tests?\\b");
    private static final Pattern OTHER_STEP = Pattern.compile(
            "##\\[(?:group|section)]|section_start:|\\[Pipeline] stage"
                    + "|Step \\d++/\\d++ :|\\[ *+\\d++(?:%|/\\d++)] (?:Buil|Link|Compil)|-- [A-Z]|checking |Setting up ");

    private @Nullable Telling certain;
    private @Nullable Telling likely;
    private @Nullable Telling remark;
    private @Nullable String command;
    private int linesSince;

    void read(String line, @Nullable Telling telling) {
        String start = line.length() > 400 ? line.substring(0, 400) : line;
        if ((likely != null || remark != null)
                && (++linesSince > LINES_TO_HARNESS || OTHER_STEP.matcher(start).lookingAt())) {
            likely = null;
            remark = null;
        }
        if (start.startsWith("+") || start.startsWith("$") || start.startsWith("#")) {
            Matcher echo = ECHO.matcher(start);
            command = echo.matches() ? echo.group(1) : command;
        }
        if (telling == null || telling.kind() == Kind.SUSPICION || certain != null) {
            return;
        }
        if (telling.kind() == Kind.REMARK) {
            remark = remark == null ? telling : remark;
            linesSince = 0;
        } else {
            weigh(telling);
        }
    }

    /** A checker's remark and a death, at most one of each. */
    List<Telling> relevant() {
        return Stream.concat(Stream.ofNullable(remark), Stream.ofNullable(certain != null ? certain : likely))
                .toList();
    }

    private void weigh(Telling telling) {
        Matcher program = LOCAL_PROGRAM.matcher(command == null ? "" : command);
        boolean local = program.lookingAt();
        boolean minor = telling.kind() == Kind.UNKNOWN_COMMAND || telling.kind() == Kind.BAD_STATUS;
        String subject = SHELL.matcher(telling.words()).replaceFirst("");
        if (TEST_PROGRAM.matcher(subject).find()
                || (local
                        && telling.kind() != Kind.UNKNOWN_COMMAND
                        && TEST_PROGRAM.matcher(program.group(1)).find())) {
            certain = telling;
        } else if (!minor && (command == null || local)) {
            likely = likely == null ? telling : likely;
            linesSince = 0;
        }
    }
}
