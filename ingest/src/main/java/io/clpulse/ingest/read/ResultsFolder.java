package io.clpulse.ingest.read;

import io.clpulse.schemas.problem.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The folder that a piglit or deqp-runner run writes to. */
final class ResultsFolder {
    private static final List<String> NAMES = List.of(
            "results.json",
            "results.json.bz2",
            "results.json.gz",
            "results.json.xz",
            "results.xml",
            "results.csv",
            "results.csv.zst");

    private ResultsFolder() {}

    /** The one file that a finished run leaves. */
    static Path resultsIn(Path folder) {
        return NAMES.stream()
                .map(folder::resolve)
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "cannot read %s: it is a folder without piglit's or deqp-runner's results; name the files inside it"
                                .formatted(folder)));
    }
}
