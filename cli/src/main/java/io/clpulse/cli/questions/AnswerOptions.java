package io.clpulse.cli.questions;

import io.clpulse.cli.questions.document.Document;
import io.clpulse.cli.questions.document.Html;
import io.clpulse.cli.questions.document.Markdown;
import io.clpulse.cli.questions.document.PlainText;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.problem.InputException;
import java.io.PrintWriter;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The form and length of an answer. */
final class AnswerOptions {
    private static final int ROWS_ON_A_PAGE = 500;

    /** JUNIT is for a report alone. */
    enum Format {
        TABLE,
        JSON,
        CSV,
        MARKDOWN,
        HTML,
        JUNIT
    }

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "table (the default), json, csv, markdown or html; for report also junit.")
    Format format = Format.TABLE;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most rows in a list; 0 for all. Default: all for json and csv, else a screenful.")
    @Nullable
    Integer limit;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    PrintWriter out() {
        return command.commandLine().getOut();
    }

    boolean isForPrograms() {
        return format == Format.JSON || format == Format.CSV || format == Format.JUNIT;
    }

    int limit(int screenful) {
        if (limit == null) {
            return isForPrograms() ? Integer.MAX_VALUE : format == Format.HTML ? ROWS_ON_A_PAGE : screenful;
        }
        if (limit < 0) {
            throw new InputException("--limit takes a number of rows, or 0 for all");
        }
        return limit == 0 ? Integer.MAX_VALUE : limit;
    }

    void print(Document document) {
        switch (format) {
            case MARKDOWN -> Markdown.print(document, out());
            case HTML -> Html.print(document, out());
            default -> PlainText.print(document, out());
        }
    }

    /** Makes and prints whichever the format asks for. */
    void print(Supplier<Table> forPrograms, Supplier<Document> forPeople) {
        switch (format) {
            case JSON -> TableFormat.JSON.print(forPrograms.get(), out());
            case CSV -> TableFormat.CSV.print(forPrograms.get(), out());
            case TABLE, MARKDOWN, HTML -> print(forPeople.get());
            case JUNIT ->
                throw new InputException(
                        "only a whole report can be written as junit; use table, json, csv, markdown or html");
        }
    }
}
