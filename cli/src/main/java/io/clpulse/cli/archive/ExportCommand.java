package io.clpulse.cli.archive;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.source.SourceOptions;
import io.clpulse.cli.terminal.OutputFile;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.query.questions.EvidenceContent;
import io.clpulse.query.questions.EvidencePiece;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Scope;
import io.clpulse.schemas.problem.InputException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Write a run as a Perfetto trace, its reproducer or source, or a query as CSV or Parquet.")
public final class ExportCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "RUN",
            description = "The run to write from: its id, a part of it, or latest (the default).")
    @Nullable
    String run;

    @Option(
            names = "--sql",
            paramLabel = "QUERY",
            description = "Write this query's answer instead; - reads it from standard input.")
    @Nullable
    String query;

    @Option(
            names = "--hash",
            paramLabel = "HASH",
            description = "Write the run's reproducer, source or log whose hash starts so. clpulse report names them.")
    @Nullable
    String hash;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description =
                    "Ends in .json for a trace, and in .csv or .parquet for a query. Default: the trace, CSV or text goes to standard output.")
    @Nullable
    Path out;

    @Mixin
    SourceOptions source = new SourceOptions();

    @Override
    public Integer call() {
        if (run != null && query != null) {
            throw new InputException(
                    "name a run or give --sql, not both. A query can select a run with WHERE run_id = ...");
        }
        if (hash != null && query != null) {
            throw new InputException("give --hash or --sql, not both.");
        }
        if (query != null) {
            exportAnswer(source.localArchive("--sql"), query);
            return ExitStatus.OK;
        }
        try (Questions questions = source.open()) {
            if (hash != null) {
                exportEvidence(questions, hash.toLowerCase(Locale.ROOT));
            } else {
                exportTrace(questions);
            }
        }
        return ExitStatus.OK;
    }

    private void exportTrace(Questions questions) {
        if (out != null && !endsIn(out, ".json")) {
            throw new InputException(
                    "a trace goes to a .json file, not " + out + ". For CSV or Parquet, give a query with --sql.");
        }
        String runId = runId(questions);
        OutputFile.writeText(out, text -> questions.trace(runId, text::write));
    }

    private void exportEvidence(Questions questions, String start) {
        String runId = runId(questions);
        List<EvidencePiece> pieces = questions.pieces(runId, start);
        if (pieces.size() != 1) {
            throw new InputException("run %s gave %s whose hash starts with '%s'; clpulse report names its evidence."
                    .formatted(runId, pieces.isEmpty() ? "nothing" : pieces.size() + " pieces", start));
        }
        EvidenceContent content = questions
                .content(pieces.get(0))
                .orElseThrow(() -> new InputException("evidence %s is missing: %s."
                        .formatted(start, pieces.get(0).whyUnreadable())));
        if (out != null) {
            OutputFile.writeFile(out, draft -> {
                try (OutputStream file = Files.newOutputStream(draft)) {
                    content.copyTo(file);
                }
            });
            return;
        }
        String text = content.text()
                .orElseThrow(() -> new InputException("evidence " + start + " is no text. Name a file with --out."));
        OutputFile.writeText(
                null, screen -> text.lines().map(TerminalText::safe).forEach(screen::println));
    }

    private String runId(Questions questions) {
        return questions.findRun(run == null ? "latest" : run, Scope.ALL).runId();
    }

    private void exportAnswer(DataFolder folder, String sql) {
        UserQuery parsed = UserQuery.of(sql);
        if (out == null || endsIn(out, ".csv")) {
            OutputFile.writeText(out, text -> parsed.print(folder, TableFormat.CSV, text));
        } else if (endsIn(out, ".parquet")) {
            OutputFile.writeFile(out, draft -> parsed.copyToParquet(folder, draft));
        } else {
            throw new InputException("cannot tell the format of " + out + ". End its name in .csv or .parquet.");
        }
    }

    private static boolean endsIn(Path file, String extension) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(extension);
    }
}
