package io.clpulse.ingest.read;

import static java.util.stream.Collectors.joining;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;

/** A prefix that no list holds, made of stamps, counters, levels and names that vary from line to line. */
final class GeneratedPrefix {
    private static final List<String> STAMPS = List.of(
            "HH:mm:ss",
            "MM-dd HH:mm:ss.SSS",
            "yyyy/MM/dd HH:mm:ss",
            "EEE MMM ppd HH:mm:ss yyyy",
            "dd.MM.yy H:mm",
            "h:mm:ss a",
            "yyyyMMdd'T'HHmmss",
            "dd-MMM-yyyy HH:mm:ss,SSS");
    private static final List<String> NAMES =
            List.of("board-3", "tests", "runner.example", "job_17", "Größe", "a+b*", "stage 2");
    private static final List<String> FRAMES =
            List.of("%s", "%s", "[%s]", "(%s)", "<%s>", "%s:", "{%s}", "%s |", "%s>");
    /** A bare last field with nothing after it could not be told from the line. */
    private static final List<String> ENDINGS = List.of(" ", " ", "\t", "  ", " - ", "> ", ">", " │ ");

    private final Random random;
    private final List<IntFunction<String>> fields = new ArrayList<>();
    private final String ending;

    GeneratedPrefix(Random random) {
        this.random = random;
        for (int count = random.nextInt(1, 5); count > 0; count--) {
            String frame = pick(FRAMES);
            IntFunction<String> field = field();
            fields.add(line -> frame.formatted(field.apply(line)));
        }
        this.ending = pick(ENDINGS);
    }

    String before(int line) {
        return fields.stream().map(field -> field.apply(line)).collect(joining(" ", "", ending));
    }

    private IntFunction<String> field() {
        int start = pick(List.of(1, 95, 990, 9990, 3595));
        return switch (random.nextInt(8)) {
            case 0 -> line -> String.valueOf(start + line);
            case 1 -> line -> "%4ds".formatted(start + line / 2);
            case 2 ->
                line -> start + line < 3600
                        ? "%d:%02d".formatted((start + line) / 60, (start + line) % 60)
                        : "%d:%02d:%02d"
                                .formatted((start + line) / 3600, (start + line) / 60 % 60, (start + line) % 60);
            case 3 -> {
                List<String> levels = pick(
                        List.of(List.of("I", "W", "E"), List.of("INFO", "WARN", "ERROR"), List.of("stdout", "stderr")));
                yield line -> pick(levels);
            }
            case 4 -> line -> "7f%06x".formatted(random.nextInt(1 << 24));
            case 5 -> {
                String name = pick(NAMES);
                yield line -> name;
            }
            default -> {
                DateTimeFormatter stamp = DateTimeFormatter.ofPattern(pick(STAMPS), Locale.US);
                yield line ->
                        stamp.format(LocalDateTime.of(2025, 12, 31, 23, 59, 50).plusSeconds(line));
            }
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
