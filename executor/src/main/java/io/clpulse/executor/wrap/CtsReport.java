package io.clpulse.executor.wrap;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.clpulse.ingest.read.Format;
import io.clpulse.ingest.read.Input;
import io.clpulse.schemas.OutcomeRule;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.specific.SpecificRecord;

/**
 * The results file that the user asked a CTS program for, kept true of all its processes. The format knows only pass,
 * fail and skip, so a test that crashed, hung or was never reached has failed.
 */
final class CtsReport {
    private final Path file;
    private final String binary;
    private final Set<String> tests = new LinkedHashSet<>();
    private final Set<String> passed = new HashSet<>();
    private final Set<String> judged = new HashSet<>();
    private final Set<String> unfinished = new HashSet<>();
    private final OutcomeRule rule = new OutcomeRule();
    private String arguments;
    private int processes;

    CtsReport(Path file, String binary, String arguments) {
        this.file = file;
        this.binary = binary;
        this.arguments = arguments;
    }

    Path file() {
        return file;
    }

    /** A process is about to be asked for these. */
    synchronized void expect(Collection<String> chosen) {
        tests.addAll(chosen);
    }

    /** Takes a verdict before any expectation is applied to it. */
    synchronized void add(Verdict verdict) {
        if (verdict.getSubtest() != null) {
            return;
        }
        tests.add(verdict.getTest());
        judged.add(verdict.getTest());
        rule.add(verdict);
        if (Statuses.isUnfinished(verdict.getStatus())) {
            unfinished.add(verdict.getTest());
        } else if (verdict.getStatus() != Status.SKIP) {
            passed.add(verdict.getTest());
        }
    }

    /** The file of a program that ran once and to its end stays as the program wrote it. */
    synchronized void endProcess(boolean wroteFile, boolean complete) throws IOException {
        processes++;
        if (wroteFile && takeOwnFile() && complete && processes == 1) {
            return;
        }
        String results = tests.stream()
                .map(test -> "\t\t%s: \"%s\"".formatted(quote(test), resultOf(test)))
                .collect(Collectors.joining(",\n"));
        Files.writeString(
                file,
                "{\n\t\"cmd\": %s,\n\t\"args\": %s,\n\t\"results\": {\n%s\n\t}\n}\n"
                        .formatted(quote(binary), quote(arguments), results));
    }

    private String resultOf(String test) {
        if (!judged.contains(test) || unfinished.contains(test) || rule.failsRun(test, null)) {
            return "fail";
        }
        return passed.contains(test) ? "pass" : "skip";
    }

    /** A program that gives up before its tests names them only in its file. Returns whether that could be read. */
    private boolean takeOwnFile() {
        try (Input input = Input.open(file, Format.CTS_JSON)) {
            input.readInto(new RunSink() {
                @Override
                public void describe(RunInfo facts) {
                    Map<String, String> properties = facts.getProperties();
                    arguments = properties == null ? arguments : properties.getOrDefault("arguments", arguments);
                }

                @Override
                public void emit(SpecificRecord payload) {
                    if (payload instanceof Verdict verdict && !judged.contains(verdict.getTest())) {
                        add(verdict);
                    }
                }
            });
            return true;
        } catch (InputException e) {
            return false;
        }
    }

    private static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
