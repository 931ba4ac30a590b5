package io.clpulse.cli.explain;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.cli.session.RunFailures;
import io.clpulse.cli.session.RunSession;
import io.clpulse.cli.session.SessionRun;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.executor.explain.ExplainSettings;
import io.clpulse.executor.explain.Explainer;
import io.clpulse.executor.explain.Explanation;
import io.clpulse.executor.rerun.Inquest;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.avro.KernelFinding;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one command explains in its runs, and how it shows that. */
public final class Explaining {
    private static final int MOST_DETAIL_LINES = 40;

    private final @Nullable ExplainSettings settings;
    private final boolean everyFailure;
    private final Map<SessionRun, Explainer> explainers = new LinkedHashMap<>();

    private Explaining(@Nullable ExplainSettings settings, boolean everyFailure) {
        this.settings = settings;
        this.everyFailure = everyFailure;
    }

    public static Explaining ofEveryFailure(ExplainSettings settings) {
        return new Explaining(settings, true);
    }

    /** Without settings, it explains nothing. */
    public static Explaining ofNewCauses(@Nullable ExplainSettings settings) {
        return new Explaining(settings, false);
    }

    /** The program names a failure outside tests, unless the run has a verdict for that. */
    public Inquest inquestOf(RunSession session, SessionRun run, @Nullable String program) {
        if (settings == null) {
            return Inquest.NONE;
        }
        RunFailures failures = session.failuresOf(run);
        Explainer explainer = new Explainer(
                settings,
                () -> everyFailure ? failures.all(program) : failures.newCauses(program),
                run,
                session::isCancelled,
                Terminal::note);
        explainers.put(run, explainer);
        return explainer;
    }

    public Table table() {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Explainer explainer : explainers.values()) {
            for (Explanation explanation : explainer.explanations()) {
                KernelFinding finding = explanation.finding();
                Path folder = explanation.reproducer();
                rows.add(Arrays.asList(
                        finding.getTest(),
                        Names.of(finding.getKind()),
                        finding.getKernel(),
                        folder == null ? null : folder.toString()));
            }
        }
        return new Table(List.of("test", "finding", "kernel", "reproducer"), rows);
    }

    /** To standard error, unless standard output is for people. */
    public void print(boolean forPeople) {
        PrintWriter out = forPeople ? Terminal.out() : Terminal.err();
        explainers.forEach((run, explainer) -> {
            String device = explainers.size() > 1 ? " on " + run.info().getDevice() : "";
            for (Explanation explanation : explainer.explanations()) {
                lines(explanation, device).forEach(line -> out.println(TerminalText.safe(line)));
            }
        });
        out.flush();
    }

    private static List<String> lines(Explanation explanation, String device) {
        KernelFinding finding = explanation.finding();
        String kernel = finding.getKernel() == null ? "" : " in kernel " + finding.getKernel();
        List<String> lines = new ArrayList<>(List.of(
                "",
                finding.getTest() + device + ": " + Names.of(finding.getKind()) + kernel,
                "  " + finding.getSummary()));
        List<String> detail = explanation.detail().lines().toList();
        detail.stream().limit(MOST_DETAIL_LINES).forEach(line -> lines.add("    " + line));
        if (detail.size() > MOST_DETAIL_LINES) {
            lines.add("    and " + TerminalText.count(detail.size() - MOST_DETAIL_LINES, "more line"));
        }
        if (finding.getReference() != null) {
            lines.add("  Reference:  " + finding.getReference());
        }
        if (explanation.reproducer() != null) {
            lines.add("  Reproducer: " + explanation.reproducer());
        } else if (finding.getReproducerHash() != null) {
            lines.add("  Reproducer: kept with the run. --evidence DIR also writes it to a folder.");
        }
        requireNonNullElse(finding.getNotes(), "").lines().forEach(note -> lines.add("  Note: " + note));
        return lines;
    }
}
