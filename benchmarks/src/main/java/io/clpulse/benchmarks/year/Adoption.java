package io.clpulse.benchmarks.year;

import static java.util.Objects.requireNonNull;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.schemas.Table;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives archives of release 0.1.0 their first upkeep, which must change no row and no answer. */
final class Adoption {
    private static final Sql CHECKSUM = Sql.load(Adoption.class, "checksum.sql");
    private static final List<String> VIEWS = List.of(
            "runs",
            "run_events",
            "verdicts",
            "launches",
            "logs",
            "test_summaries",
            "timing_summaries",
            "judgements",
            "alerts");

    private Adoption() {}

    static void check(Path year, Path lane, Asking asking, Scorecard scores) throws IOException, InterruptedException {
        scores.heading("The first upkeep of an archive of 0.1.0 changes no answer");
        Map<String, Table> rowsBefore = checksums(year);
        Map<String, Reply> answersBefore = asking.answers(year);
        long startNs = System.nanoTime();
        YearBuilder.keepUp(DataFolder.at(year).archive());
        scores.note("the upkeep", Scorecard.secondsSince(startNs));
        YearBuilder.keepUp(DataFolder.at(lane).archive());
        checksums(year)
                .forEach((view, after) -> scores.require(
                        view,
                        after.equals(rowsBefore.get(view)),
                        after.rows().get(0).get(0) + " rows, the same"));
        Map<String, Reply> answersAfter = asking.answers(year);
        answersBefore.forEach((command, before) -> {
            Reply after = requireNonNull(answersAfter.get(command));
            scores.require(
                    "%s: %.2f s, then %.2f".formatted(command, before.seconds(), after.seconds()),
                    before.succeeded() && after.succeeded() && before.text().equals(after.text()),
                    "the same answer");
        });
    }

    private static Map<String, Table> checksums(Path data) {
        Map<String, Table> sums = new LinkedHashMap<>();
        try (Database database = Database.open(DataFolder.at(data).archive())) {
            VIEWS.forEach(
                    view -> sums.put(view, database.query(Sql.of(CHECKSUM.text().formatted(view)))));
        }
        return sums;
    }
}
