package io.clpulse.ingest.expectations;

import io.clpulse.schemas.problem.InputException;
import java.util.ArrayList;
import java.util.List;

/** A line of an expectation file that is neither empty nor a comment. */
record ListLine(String file, int number, String text) {
    static List<ListLine> readAll(ExpectationText file) {
        List<ListLine> lines = new ArrayList<>();
        int number = 0;
        for (String raw : file.content().lines().toList()) {
            String text = raw.replace("\uFEFF", "").strip();
            number++;
            if (!text.isEmpty() && !text.startsWith("#")) {
                lines.add(new ListLine(file.name(), number, text));
            }
        }
        return lines;
    }

    String place() {
        return file + ":" + number;
    }

    InputException refused(String reason) {
        return new InputException(place() + ": " + reason);
    }
}
