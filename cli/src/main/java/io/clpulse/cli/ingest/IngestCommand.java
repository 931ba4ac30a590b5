package io.clpulse.cli.ingest;

import io.clpulse.cli.options.DeviceLabelOptions;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.session.PublishOptions;
import io.clpulse.cli.session.RunSession;
import io.clpulse.cli.session.SessionRun;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.read.Fingerprint;
import io.clpulse.ingest.read.Format;
import io.clpulse.ingest.read.Input;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Read finished logs and reports, one run for each.")
public final class IngestCommand implements Callable<Integer> {
    private static final String STANDARD_INPUT = "-";

    @Parameters(
            arity = "1..*",
            paramLabel = "PATH",
            description = "A log, report, recording or piglit results folder. - is standard input.")
    List<String> paths = List.of();

    @Option(
            names = "--from",
            paramLabel = "FORMAT",
            completionCandidates = FormatLabels.class,
            description = "One of ${COMPLETION-CANDIDATES}. Default: told from the content.")
    @Nullable
    String from;

    @Mixin
    DeviceLabelOptions labels = new DeviceLabelOptions();

    @Mixin
    PublishOptions publish = new PublishOptions();

    @Override
    public Integer call() {
        Format format = from == null ? null : Format.parse(from);
        try (RunSession session = publish.openForIngest()) {
            Map<String, String> read = new HashMap<>();
            int worst = ExitStatus.OK;
            for (String path : paths) {
                try {
                    if (!session.isCancelled()) {
                        ingest(path, format, session, read);
                    }
                } catch (InputException e) {
                    worst = ExitStatus.report(e);
                    session.noteUnreadable(path);
                }
            }
            return Math.max(worst, session.conclude());
        }
    }

    /** The map holds the ids of the runs that this command has made, by fingerprint. */
    private void ingest(String path, @Nullable Format format, RunSession session, Map<String, String> read) {
        boolean piped = path.equals(STANDARD_INPUT);
        RunInfo given = labels.labels();
        Optional<String> fingerprint = piped
                ? Optional.empty()
                : Fingerprint.of(Path.of(path), given, format)
                        .map(plain -> Fingerprint.under(plain, session.expectations()));
        Optional<String> earlier = fingerprint.flatMap(
                digest -> Optional.ofNullable(read.get(digest)).or(() -> session.recall(digest, given)));
        if (earlier.isPresent()) {
            Terminal.note("%s adds nothing: it is already stored, as run %s.".formatted(path, earlier.get()));
            return;
        }
        RunInfo identity = new RunInfo();
        identity.setFingerprint(fingerprint.orElse(null));
        identity.setLogDigest(fingerprint
                .flatMap(readable -> Fingerprint.ofLog(Path.of(path)))
                .orElse(null));
        given.setSource(path);
        try (Input input =
                piped ? Input.open(System.in, "standard input", format) : Input.open(Path.of(path), format)) {
            SessionRun run = session.start(given, new RunInfo());
            Ending ending = Ending.TRUNCATED;
            try {
                ending = input.readInto(run);
                // Only now, since a file that was read in part must be read again.
                run.describe(identity);
                fingerprint.ifPresent(digest -> read.put(digest, run.id()));
            } finally {
                run.finish(ending);
            }
        }
    }

    static final class FormatLabels implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Arrays.stream(Format.values()).map(Format::label).iterator();
        }
    }
}
