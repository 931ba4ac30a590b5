package io.clpulse.executor.wrap;

import io.clpulse.ingest.read.Format;
import io.clpulse.ingest.read.Input;
import io.clpulse.schemas.OutcomeRule;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** The report that one process writes. It gives the verdicts of the tests that the process's output did not show. */
final class ResultsFile {
    private static final Pattern ADDRESS = Pattern.compile(" at 0x[0-9a-f]+");

    private final FileStamp before;
    private final boolean required;
    private final Map<String, Boolean> shownAsFailed = new HashMap<>();
    private final OutcomeRule outcome = new OutcomeRule();
    private Optional<Format> format = Optional.empty();
    private @Nullable String problem;
    private boolean fromPytest;

    /** Made just before the process starts. One that runs tests of our choice is told to write no report. */
    ResultsFile(Path file, boolean required) {
        this.before = FileStamp.of(file);
        this.required = required;
    }

    /** Takes a verdict of the output. CTest's report names the program that gave it. */
    void shown(Verdict verdict, boolean byPytest) {
        boolean failed = isBad(verdict);
        fromPytest |= byPytest;
        shownAsFailed.merge(byPytest ? inJunit(verdict.getTest()) : verdict.getTest(), failed, Boolean::logicalOr);
        if (verdict.getProgram() != null) {
            shownAsFailed.merge(verdict.getProgram(), failed, Boolean::logicalOr);
        }
    }

    /** That of a report which gave a verdict. */
    Optional<Format> format() {
        return format;
    }

    /** Why there is no whole report, if there should be one. */
    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Whether a harness would end with a bad status for this report. A failure whose retry passed is no cause. */
    boolean explainsBadStatus() {
        return outcome.outcome(Ending.COMPLETED) == Outcome.FAILED;
    }

    /** The report's own account of the run counts only where it is alone, with no harness in the output. */
    void readInto(RunSink sink, boolean alone) {
        Path file = before.file();
        if (!before.isFresh()) {
            String what = Files.exists(file) ? "%s is from before the program started" : "the program wrote no %s";
            problem = required ? what.formatted(file) : null;
        } else if (!Files.isRegularFile(file)) {
            problem = file + " is no plain file";
        } else {
            try (Input input = Input.open(file, null)) {
                if (input.readInto(new Filter(sink, input.format(), alone)) != Ending.COMPLETED) {
                    problem = file + " is cut short";
                } else if (format.isEmpty()) {
                    problem = file + " holds no test";
                }
            } catch (InputException e) {
                problem = e.getMessage();
            }
        }
        if (problem != null) {
            sink.emit(Payloads.notice(Severity.INCOMPLETE, "results are missing: " + problem));
        }
    }

    private static boolean isBad(Verdict verdict) {
        return Statuses.isUnexpectedFailure(verdict.getStatus())
                || verdict.getStatus() == Status.UNEXPECTED_PASS
                || verdict.getStatus() == Status.INCOMPLETE;
    }

    /** pytest's report writes {@code dir/test_a.py::test_b[c]} as {@code dir.test_a.test_b[c]}. */
    private static String inJunit(String nodeId) {
        int parameters = nodeId.contains("[") ? nodeId.indexOf('[') : nodeId.length();
        return nodeId.substring(0, parameters).replaceFirst("\\.py(?=::|$)", "").replaceAll("/|::", ".")
                + nodeId.substring(parameters);
    }

    /** Null for a test that the output did not show. pytest's --junit-prefix stands before a name. */
    private @Nullable Boolean wasShownAsFailed(@Nullable String test) {
        if (test == null || !fromPytest) {
            return test == null ? null : shownAsFailed.get(test);
        }
        String name = ADDRESS.matcher(test).replaceAll("");
        return shownAsFailed.getOrDefault(name, shownAsFailed.get(name.substring(name.indexOf('.') + 1)));
    }

    private final class Filter implements RunSink {
        private final RunSink sink;
        private final Format read;
        private final boolean alone;
        private boolean added;

        Filter(RunSink sink, Format read, boolean alone) {
            this.sink = sink;
            this.read = read;
            this.alone = alone;
        }

        /** Where and when it ran, and under what name, is known better here. */
        @Override
        public void describe(RunInfo facts) {
            if (alone) {
                RunInfo taken = new RunInfo();
                taken.setHarness(facts.getHarness());
                taken.setSuiteVersion(facts.getSuiteVersion());
                taken.setDevice(facts.getDevice());
                taken.setPlatform(facts.getPlatform());
                taken.setDriverVersion(facts.getDriverVersion());
                taken.setSelection(facts.getSelection());
                taken.setSeed(facts.getSeed());
                taken.setPlannedTests(facts.getPlannedTests());
                sink.describe(taken);
            }
        }

        @Override
        public void emit(SpecificRecord payload) {
            if (payload instanceof Verdict verdict) {
                take(verdict);
            } else if (payload instanceof Notice notice) {
                outcome.add(notice);
                // pytest's totals count a test twice if its teardown fails, and the plug-in knows better.
                if (!fromPytest || added || notice.getSeverity() == Severity.FAILURE) {
                    sink.emit(notice);
                }
            } else if (isNews(payload)) {
                sink.emit(payload);
            }
        }

        private void take(Verdict verdict) {
            format = Optional.of(read);
            outcome.add(verdict);
            Boolean failed = wasShownAsFailed(verdict.getTest());
            if (failed == null) {
                added = true;
                sink.emit(verdict);
            } else if (!failed && Statuses.isUnexpectedFailure(verdict.getStatus())) {
                sink.emit(Payloads.notice(
                        Severity.FAILURE,
                        "%s says that %s failed, though the output does not"
                                .formatted(before.file(), verdict.getTest())));
            }
        }

        private boolean isNews(SpecificRecord payload) {
            if (payload instanceof Measurement measurement) {
                return alone || (measurement.getTest() != null && wasShownAsFailed(measurement.getTest()) == null);
            }

            return alone && !(payload instanceof TestStarted || payload instanceof LogChunk);
        }
    }
}
