package io.clpulse.cli.questions;

import static io.clpulse.cli.questions.document.Document.row;
import static io.clpulse.cli.terminal.TerminalText.count;

import io.clpulse.cli.process.Installation;
import io.clpulse.cli.questions.document.Document;
import io.clpulse.executor.host.ShellWords;
import io.clpulse.query.questions.EvidenceContent;
import io.clpulse.query.questions.EvidencePiece;
import io.clpulse.query.questions.ExecutionFilter;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.query.questions.StoredApiError;
import io.clpulse.query.questions.StoredBuild;
import io.clpulse.query.questions.StoredFinding;
import io.clpulse.query.questions.StoredStack;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AlertKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Findings, stacks, builds and API errors, for people. */
final class EvidenceView {
    private static final int ITEMS_SHOWN = 10;
    private static final int PROGRAMS_SHOWN = 3;
    private static final int LINES_SHOWN = 30;

    private final Document document;
    private final Questions questions;
    private final QueryOptions query;
    private final AnswerOptions answer;
    private final Set<String> shownSources = new HashSet<>();
    /** Of the item being written: what it lacks, by reason. */
    private final Map<String, List<String>> missing = new LinkedHashMap<>();

    EvidenceView(Document document, Questions questions, QueryOptions query, AnswerOptions answer) {
        this.document = document;
        this.questions = questions;
        this.query = query;
        this.answer = answer;
    }

    void addFindingsOf(String runId) {
        addFindings(questions.findings(runId, null, first(ITEMS_SHOWN)));
    }

    void addBehind(StoredAlert alert) {
        addFindings(questions.alertFindings(alert.alertId(), first(ITEMS_SHOWN)));
        if (alert.kind() == AlertKind.FALLBACK) {
            // A library remembers a failed build, so a test outside the alert may have made it.
            addBuilds(alert.raised().runId(), StoredBuild.Which.FAILED);
        }
    }

    private void addFindings(Found<StoredFinding> findings) {
        if (begin("Explained failures", findings)) {
            findings.listed().forEach(this::add);
        }
    }

    void addStacks(String runId) {
        Found<StoredStack> stacks = questions.stacks(runId, ExecutionFilter.ANY, first(ITEMS_SHOWN));
        if (begin("Where programs died", stacks)) {
            for (StoredStack stack : stacks.listed()) {
                document.heading(
                        3,
                        Wording.name(stack.test(), stack.subtest())
                                + (stack.apiCall() == null ? "" : ", in " + stack.apiCall())
                                + (stack.count() > 1 ? ", " + stack.count() + " times" : ""));
                document.excerpt(stack.stack() == null ? "" : stack.stack(), lines());
            }
        }
    }

    void addBuilds(String runId, StoredBuild.Which which) {
        String title =
                switch (which) {
                    case ALL -> "Builds";
                    case FAILED -> "Failed builds";
                    case SUSPECT -> "Programs that failed tests used";
                };
        Slice slice = first(which == StoredBuild.Which.SUSPECT ? PROGRAMS_SHOWN : ITEMS_SHOWN);
        Found<StoredBuild> builds = questions.builds(runId, ExecutionFilter.ANY, which, slice);
        if (begin(title, builds)) {
            builds.listed().forEach(build -> add(runId, build));
        }
    }

    void addApiErrors(String runId) {
        Found<StoredApiError> errors = questions.apiErrors(runId, ExecutionFilter.ANY, first(ITEMS_SHOWN));
        if (errors.total() > 0) {
            document.heading(2, "OpenCL calls that returned an error");
            document.table(
                    List.of("test", "call", "error", "times"),
                    errors.listed().stream()
                            .map(error -> row(
                                    Wording.name(error.test(), null),
                                    error.apiCall(),
                                    error.errorName(),
                                    error.count()))
                            .toList());
            Wording.noteRest(document, errors.listed().size(), errors.total());
        }
    }

    private boolean begin(String title, Found<?> items) {
        if (items.total() > 0) {
            document.heading(2, title);
            Wording.noteRest(document, items.listed().size(), items.total());
        }
        return items.total() > 0;
    }

    private void add(StoredFinding finding) {
        String kernel = finding.kernel();
        document.heading(
                3, finding.test() + ": " + Names.of(finding.kind()) + (kernel == null ? "" : " in kernel " + kernel));
        document.paragraph(finding.summary());
        if (finding.reference() != null) {
            document.paragraph("Compared with " + finding.reference() + ".");
        }
        text("detail", finding.detail()).ifPresent(detail -> document.excerpt(detail, lines()));
        if (finding.notes() != null) {
            finding.notes().lines().forEach(note -> document.paragraph("Note: " + note));
        }
        addSource(finding.runId(), finding.source(), kernel);
        EvidencePiece reproducer = finding.reproducer();
        if (reproducer != null && content("reproducer", reproducer).isPresent()) {
            String file = "reproducer-" + reproducer.shortHash() + ".zip";
            addCommand("To write out the reproducer:", finding.runId(), reproducer, file);
        }
        addWhatIsMissing();
    }

    private void add(String runId, StoredBuild build) {
        String tests = Wording.name(build.test(), null)
                + (build.testCount() > 1 ? " and " + count(build.testCount() - 1, "more test") : "");
        String outcome = build.errorName() != null
                ? build.apiCall() + " returned " + build.errorName()
                : build.inFlight() ? build.apiCall() + " never returned" : "built from " + Names.of(build.form());
        document.heading(3, tests + ": " + outcome);
        if (!build.kernels().isEmpty()) {
            document.paragraph("Kernels: " + Wording.gist(String.join(", ", build.kernels())));
        }
        text("options", build.options()).ifPresent(options -> addText("Options:", options));
        text("build log", build.log()).ifPresent(log -> addText("Build log:", log));
        addSource(runId, build.source(), build.kernels().stream().findFirst().orElse(null));
        addWhatIsMissing();
    }

    private void addSource(String runId, @Nullable EvidencePiece piece, @Nullable String kernel) {
        EvidenceContent content =
                piece == null ? null : content("source", piece).orElse(null);
        if (piece == null || content == null) {
            return;
        }
        String source = content.text().orElse(null);
        if (source == null) {
            addCommand("To write out its IL:", runId, piece, piece.shortHash() + ".spv");
        } else if (!shownSources.add(piece.hash() + kernel)) {
            document.paragraph("Its source is shown above.");
        } else if (source.lines().count() <= lines()) {
            addText("Source:", source);
        } else {
            int start = kernel == null ? 0 : startOf(kernel, source);
            long line = source.substring(0, start).lines().count() + 1;
            addText("Source, from line " + line + ":", source.substring(start));
            addCommand("To write out the whole source:", runId, piece, piece.shortHash() + ".cl");
        }
    }

    /** The start of the line that declares the kernel; of the source if a macro makes its name. */
    private static int startOf(String kernel, String source) {
        Matcher declaration = Pattern.compile("\\bvoid\\s++" + Pattern.quote(kernel) + "\\s*+\\(")
                .matcher(source);
        return declaration.find() ? source.lastIndexOf('\n', declaration.start()) + 1 : 0;
    }

    private void addText(String title, String text) {
        if (!text.isBlank()) {
            document.paragraph(title);
            document.excerpt(text, lines());
        }
    }

    private void addCommand(String title, String runId, EvidencePiece piece, String file) {
        List<String> words =
                new ArrayList<>(List.of(Installation.launcher(), "export", runId, "--hash", piece.shortHash()));
        words.addAll(query.source.asGiven());
        words.addAll(List.of("--out", file));
        addText(title, ShellWords.join(words));
    }

    private void addWhatIsMissing() {
        missing.forEach(
                (reason, names) -> document.paragraph("Missing " + String.join(", ", names) + ": " + reason + "."));
        missing.clear();
    }

    private Optional<String> text(String name, @Nullable EvidencePiece piece) {
        return piece == null ? Optional.empty() : content(name, piece).flatMap(EvidenceContent::text);
    }

    private Optional<EvidenceContent> content(String name, EvidencePiece piece) {
        Optional<EvidenceContent> content = questions.content(piece);
        if (content.isEmpty()) {
            missing.computeIfAbsent(piece.whyUnreadable(), reason -> new ArrayList<>())
                    .add(name);
        }
        return content;
    }

    /** A page has room for longer texts, but not for hundreds of them. */
    private Slice first(int screenful) {
        return Slice.first(answer.limit == null ? screenful : answer.limit(screenful));
    }

    private int lines() {
        return Math.max(LINES_SHOWN, answer.limit(LINES_SHOWN));
    }
}
