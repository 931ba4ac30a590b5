package io.clpulse.executor.piglit;

import io.clpulse.executor.framework.TestCase.Mark;
import io.clpulse.executor.framework.TestCase.Mode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a "# clpulse: nightly, disabled" line says of a file. It is a comment, so piglit still reads the file. */
record Marks(Mode mode, Mark mark) {
    static final Marks NONE = new Marks(Mode.ALL, Mark.ACTIVE);

    private static final Pattern LINE = Pattern.compile("\\s*+#\\s*+clpulse:([^#]*)");

    static Marks in(TestText.Configuration configuration) {
        Marks marks = NONE;
        List<String> lines = configuration.text().lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            Matcher line = LINE.matcher(lines.get(index));
            if (line.lookingAt()) {
                for (String word : ValueWords.split(line.group(1).replace(',', ' '))) {
                    marks = marks.with(word, configuration.firstLine() + index);
                }
            }
        }
        return marks;
    }

    private Marks with(String word, int line) {
        return switch (word) {
            case "precommit" -> new Marks(mode == Mode.NIGHTLY ? Mode.ALL : Mode.PRECOMMIT, mark);
            case "nightly" -> new Marks(mode == Mode.PRECOMMIT ? Mode.ALL : Mode.NIGHTLY, mark);
            case "disabled" -> new Marks(mode, Mark.DISABLED);
            case "expected_failure" -> new Marks(mode, mark == Mark.DISABLED ? mark : Mark.EXPECTED_FAILURE);
            default ->
                throw MalformedException.expected("precommit, nightly, disabled or expected_failure", word)
                        .at(line);
        };
    }
}
