package io.clpulse.ingest.cts;

import io.clpulse.ingest.command.CommandWords;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import io.clpulse.ingest.harness.JsonDocument;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.UnescapedJson;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Status;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;

/** The file that a CTS program writes to CL_CONFORMANCE_RESULTS_FILENAME. */
public final class CtsJson {
    private CtsJson() {}

    public static Ending read(Reader text, Results results) throws IOException {
        List<String> command = new ArrayList<>();
        Ending ending = JsonDocument.read(
                new UnescapedJson(text),
                results,
                json -> json.members(name -> {
                    switch (name) {
                        case "cmd" -> CtsFacts.describeBinary(json.text(), results);
                        case "args" -> {
                            String arguments = json.text();
                            results.facts().property("arguments", arguments);
                            command.addAll(CommandWords.split("cts " + arguments));
                        }
                        case "results" ->
                            json.members(test -> {
                                String word = json.text();
                                Status status = status(word);
                                String message =
                                        status == Status.INCOMPLETE ? "unknown result: " + Excerpt.clip(word) : null;
                                results.emit(results.next(test).verdict(status, message));
                            });
                        default -> {}
                    }
                }));
        if (!command.isEmpty()) {
            results.ranAs(TestCommand.of(command, OptionStyle.CTS, results::hasRun));
        }
        CtsFacts.describeBinary("", results);
        return ending;
    }

    private static Status status(String word) {
        return switch (word) {
            case "pass" -> Status.PASS;
            case "fail" -> Status.FAIL;
            case "skip" -> Status.SKIP;
            default -> Status.INCOMPLETE;
        };
    }
}
