package io.clpulse.cli.watch;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import java.util.Set;
import java.util.stream.Collectors;

/** A line for each event that a person would want to see, and a status line for progress. */
final class EventPrinter {
    private static final Set<String> UNREMARKABLE = Set.of("pass", "skip", "disabled", "expected_fail");
    private static final int ID_LENGTH = 8;
    private static final int MESSAGE_LENGTH = 160;

    private final boolean allVerdicts;
    private final boolean severalRuns;

    EventPrinter(boolean allVerdicts, boolean severalRuns) {
        this.allVerdicts = allVerdicts;
        this.severalRuns = severalRuns;
    }

    void print(String type, JsonNode data) {
        switch (type) {
            case "started" ->
                line(
                        data,
                        "started",
                        data.path("suite").asText(data.path("source").asText()));
            case "verdict" -> verdict(data);
            case "notice" ->
                line(data, data.path("severity").asText(), data.path("message").asText());
            case "alert" ->
                line(
                        data,
                        data.path("state").asText().equals("open") ? "alert" : "resolved",
                        data.path("title").asText());
            case "run" -> run(data);
            case "gap" ->
                Terminal.warn("events are missing: " + data.path("reason").asText());
            default -> {}
        }
    }

    private void verdict(JsonNode verdict) {
        String status = verdict.path("status").asText();
        if (!allVerdicts && UNREMARKABLE.contains(status)) {
            return;
        }
        StringBuilder text = new StringBuilder(verdict.path("test").asText());
        if (verdict.has("subtest")) {
            text.append(" > ").append(verdict.path("subtest").asText());
        }
        if (verdict.path("iteration").asInt() > 1) {
            text.append(" (iteration ")
                    .append(verdict.path("iteration").asInt())
                    .append(')');
        }
        if (verdict.has("message")) {
            String message = verdict.path("message").asText().strip().replaceAll("\\s+", " ");
            text.append(": ").append(message, 0, Math.min(message.length(), MESSAGE_LENGTH));
        }
        line(verdict, status, text.toString());
    }

    private void run(JsonNode run) {
        String counts = run.path("test_counts").properties().stream()
                .map(count -> count.getValue().asLong() + " " + count.getKey())
                .collect(Collectors.joining(", "));
        String text = "%s on %s: %s"
                .formatted(
                        run.path("suite").asText(),
                        run.path("device").asText(),
                        counts.isEmpty() ? "no verdicts" : counts);
        if (run.hasNonNull("ending")) {
            line(run, "run " + run.path("outcome").asText(), text);
        } else if (Terminal.isLive()) {
            Terminal.status(text
                    + (run.hasNonNull("planned_tests")
                            ? " of " + run.path("planned_tests").asLong()
                            : ""));
        }
    }

    private void line(JsonNode data, String label, String text) {
        String runId = data.path("run_id").asText();
        String prefix = severalRuns ? runId.substring(Math.max(0, runId.length() - ID_LENGTH)) + "  " : "";
        Terminal.clearStatus();
        Terminal.out().println(TerminalText.safe("%s%-15s %s".formatted(prefix, label, text)));
    }
}
