package io.clpulse.processors.history;

import static java.util.Comparator.comparing;

import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.FailureMarks;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.RunJudged;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A run's marks, new ones first. */
record RunMarks(List<FailureMark> all) {
    private static final int LISTED_OF_EACH_KIND = 100;
    /** At three bytes a character, a part stays below the largest value that a topic takes. */
    private static final int PART_CHARS = 200_000;

    private static final int LISTED_CHARS = PART_CHARS / 4;

    RunMarks {
        all = all.stream().sorted(comparing(mark -> mark.getMark() != Mark.NEW)).toList();
    }

    List<FailureMarks> parts() {
        List<FailureMarks> parts = new ArrayList<>();
        for (int from = 0; from < all.size(); ) {
            List<FailureMark> part = fitting(all.subList(from, all.size()), Integer.MAX_VALUE, PART_CHARS);
            parts.add(new FailureMarks(parts.size(), part));
            from += part.size();
        }
        return parts;
    }

    /** Adds the counts and the first marks. A baseline's own entries come last, since they tell least. */
    void describeIn(RunJudged judged) {
        List<FailureMark> fresh =
                all.stream().filter(mark -> mark.getMark() == Mark.NEW).toList();
        List<FailureMark> excused = all.subList(fresh.size(), all.size()).stream()
                .sorted(comparing(mark -> mark.getReason() == Reason.BASELINE))
                .toList();
        judged.setExcused(excused.size());
        judged.setFirstMarks(Stream.of(fresh, excused)
                .flatMap(marks -> fitting(marks, LISTED_OF_EACH_KIND, LISTED_CHARS).stream())
                .toList());
    }

    private static List<FailureMark> fitting(List<FailureMark> marks, int most, int mostChars) {
        int count = 0;
        for (int chars = 0; count < Math.min(marks.size(), most) && chars < mostChars; count++) {
            chars += marks.get(count).toString().length();
        }
        return marks.subList(0, count);
    }
}
