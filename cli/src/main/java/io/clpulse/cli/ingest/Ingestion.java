package io.clpulse.cli.ingest;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.session.RunSession;
import io.clpulse.cli.session.SessionRun;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.read.Artifact;
import io.clpulse.ingest.read.Fingerprint;
import io.clpulse.ingest.read.Format;
import io.clpulse.ingest.read.Input;
import io.clpulse.ingest.read.Member;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a run of each log under a command's paths that is not stored yet. */
final class Ingestion {
    private static final String STANDARD_INPUT = "-";
    private static final String STANDARD_INPUT_NAME = "standard input";
    private static final int MOST_LISTED = 50;

    private final RunSession session;
    private final Supplier<RunInfo> labels;
    private final @Nullable Format format;
    private final Path dataFolder;
    private final Map<String, String> runsByFingerprint = new HashMap<>();
    private volatile DoubleSupplier bytesRead = () -> 0;
    private int status = ExitStatus.OK;

    Ingestion(RunSession session, Supplier<RunInfo> labels, @Nullable Format format, Path dataFolder) {
        this.session = session;
        this.labels = labels;
        this.format = format;
        this.dataFolder = dataFolder;
    }

    /** Returns the exit status for reading alone. A path that cannot be read stops no other. */
    int readAll(List<String> paths) {
        List<Double> sizes = paths.stream().map(Ingestion::bytesAt).toList();
        double total = sizes.stream().mapToDouble(Double::doubleValue).sum();
        session.measureProgressBy(() -> bytesRead.getAsDouble() / total);
        double done = 0;
        for (int index = 0; index < paths.size() && !session.isCancelled(); index++) {
            read(paths.get(index), done, sizes.get(index));
            done += sizes.get(index);
        }
        return status;
    }

    private void read(String path, double bytesBefore, double bytes) {
        boolean piped = path.equals(STANDARD_INPUT);
        try (Artifact artifact = piped
                ? Artifact.open(System.in, STANDARD_INPUT_NAME, dataFolder)
                : Artifact.open(Path.of(path), dataFolder)) {
            bytesRead = () -> bytesBefore + bytes * artifact.fractionRead();
            Logs logs = new Logs(path, artifact);
            try {
                artifact.read(format, logs);
            } finally {
                logs.countUnlisted();
            }
        } catch (InputException e) {
            status = Math.max(status, ExitStatus.report(e));
            session.noteUnreadable(path);
        }
    }

    /** NaN for a pipe, which leaves the total unknown too. */
    private static double bytesAt(String path) {
        OptionalLong bytes = path.equals(STANDARD_INPUT) ? OptionalLong.empty() : Artifact.bytesAt(Path.of(path));
        return bytes.isPresent() ? (double) bytes.getAsLong() : Double.NaN;
    }

    /** The members of one path. */
    private final class Logs implements Artifact.Visitor {
        private final String path;
        private final Artifact artifact;
        private RunInfo identity = new RunInfo();

        /** Set for a log that is stored already, and read again only for the reports. */
        private @Nullable String storedId;

        private int passedOver;
        private int unreadable;

        Logs(String path, Artifact artifact) {
            this.path = path;
            this.artifact = artifact;
        }

        @Override
        public boolean wants(Member member) {
            RunInfo given = labels.get();
            Optional<String> plain = Fingerprint.of(member, given, format);
            Optional<String> fingerprint = plain.map(digest -> Fingerprint.under(digest, session.expectations()));
            Optional<String> earlier = fingerprint.flatMap(digest ->
                    Optional.ofNullable(runsByFingerprint.get(digest)).or(() -> session.recall(digest, given)));
            if (earlier.isPresent()) {
                Terminal.note(
                        "%s adds nothing: it is already stored, as run %s.".formatted(source(member), earlier.get()));
                identity = new RunInfo();
                storedId = earlier.get();
                return session.writesReports()
                        && runsByFingerprint.putIfAbsent(fingerprint.orElseThrow(), storedId) == null;
            }
            storedId = null;
            identity = new RunInfo();
            identity.setFingerprint(fingerprint.orElse(null));
            boolean unlabelled = format == null && given.equals(new RunInfo());
            identity.setLogDigest((unlabelled ? plain : Fingerprint.ofLog(member)).orElse(null));
            return true;
        }

        @Override
        public void log(Member member, Input input) {
            RunInfo given = labels.get();
            given.setSource(source(member));
            RunInfo defaults = new RunInfo();
            defaults.setJob(artifact.job());
            SessionRun run =
                    storedId == null ? session.start(given, defaults) : session.restate(storedId, given, defaults);
            Ending ending = Ending.TRUNCATED;
            try {
                ending = input.readInto(run);
                // Only now, since a file that was read in part must be read again.
                run.describe(identity);
                if (identity.getFingerprint() != null) {
                    runsByFingerprint.put(identity.getFingerprint(), run.id());
                }
            } finally {
                run.finish(ending);
            }
        }

        @Override
        public void passedOver(String name, String reason) {
            if (passedOver++ < MOST_LISTED) {
                Terminal.note("Passed over %s: %s.".formatted(name, reason));
            }
        }

        @Override
        public void unreadable(InputException problem) {
            if (unreadable++ < MOST_LISTED) {
                status = Math.max(status, ExitStatus.report(problem));
            }
            session.noteUnreadable(path);
        }

        @Override
        public boolean hasStopped() {
            return session.isCancelled();
        }

        void countUnlisted() {
            if (passedOver > MOST_LISTED) {
                Terminal.note("Passed over %d more in %s.".formatted(passedOver - MOST_LISTED, path));
            }
            if (unreadable > MOST_LISTED) {
                Terminal.error("cannot read %d more in %s".formatted(unreadable - MOST_LISTED, path));
            }
        }

        private String source(Member member) {
            return artifact.isPlain() ? path : member.name();
        }
    }
}
