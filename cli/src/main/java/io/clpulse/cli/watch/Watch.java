package io.clpulse.cli.watch;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.Terminal;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Shows events, and knows when there is nothing left to wait for. A run's summary can overtake its last verdicts. */
final class Watch {
    private final ServerApi api;
    private final @Nullable String runId;
    private final BiConsumer<String, JsonNode> show;
    private @Nullable JsonNode finalSummary;
    private boolean verdictsEnded;
    private boolean judged;
    private boolean outputClosed;

    /** @param runId null to follow all runs, which has no end */
    Watch(ServerApi api, @Nullable String runId, BiConsumer<String, JsonNode> show) {
        this.api = api;
        this.runId = runId;
        this.show = show;
    }

    /** Returns whether more is wanted. */
    boolean take(String type, JsonNode data) {
        if (runId != null && type.equals("run")) {
            finalSummary = data.hasNonNull("ending") ? data : null;
        } else {
            show.accept(type, data);
        }
        if (runId != null) {
            follow(type, data);
        }
        outputClosed = Terminal.out().checkError();
        return !isDone();
    }

    boolean isDone() {
        return outputClosed || (finalSummary != null && verdictsEnded && judged);
    }

    int exitStatus() {
        boolean passed =
                finalSummary != null && finalSummary.path("outcome").asText().equals("passed");
        return runId == null || passed ? ExitStatus.OK : ExitStatus.NOT_PASSED;
    }

    private void follow(String type, JsonNode data) {
        switch (type) {
            case "finished" -> verdictsEnded = true;
            case "judged" -> judged = true;
            case "gap" -> askArchive();
            default -> {}
        }
        if (type.equals("run") && finalSummary == null) {
            show.accept(type, data);
        } else if (finalSummary != null && finalSummary.path("ending").asText().equals("lost") && !verdictsEnded) {
            askArchive();
        }
        if (finalSummary != null && verdictsEnded && judged) {
            show.accept("run", finalSummary);
        }
    }

    /** For an end that the stream will never bring. A run that was lost may have been corrected since. */
    private void askArchive() {
        JsonNode run = api.get("/runs/" + runId);
        boolean replayHasIt = finalSummary != null
                && finalSummary.path("version").asLong() < run.path("version").asLong();
        if (run.hasNonNull("ending") && !replayHasIt) {
            finalSummary = run;
            verdictsEnded = true;
            judged = true;
        }
    }
}
