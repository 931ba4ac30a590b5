package io.clpulse.ingest.publish;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * One run's events on disk, until the run is safe elsewhere: an append-only Avro container whose records hold
 * Kafka values. Its writer holds the lock file beside it. Another file holds its address, and whoever sends or
 * redirects the spool holds the lock on that one.
 */
public record Spool(Path folder, String runId) {

    private static final String EXTENSION = ".spool";

    /** The spools in a folder, oldest first. */
    public static List<Spool> list(Path folder) throws IOException {
        List<Spool> spools = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                if (name.endsWith(EXTENSION)) {
                    spools.add(new Spool(folder, name.substring(0, name.length() - EXTENSION.length())));
                }
            }
        }
        spools.sort(Comparator.comparing(Spool::runId));
        return spools;
    }

    public Path file() {
        return folder.resolve(runId + EXTENSION);
    }

    /** Whether its run still waits to be safe. A disk that does not answer is no proof that it has gone. */
    public boolean exists() {
        return !Files.notExists(file());
    }

    /** Whether a live process may still append to it. */
    public boolean hasWriter() throws IOException {
        if (Files.notExists(lockFile())) {
            return false;
        }
        Optional<ProcessLock> lock = ProcessLock.tryAcquire(lockFile());
        if (lock.isPresent()) {
            Files.deleteIfExists(lockFile());
            lock.get().close();
        }
        return lock.isEmpty();
    }

    public SpoolAddress address() throws IOException {
        return SpoolAddress.parse(ProcessLock.noteIn(addressFile()));
    }

    /** The sole right to send it, which also keeps its address as it is. Empty if that is taken or the spool is gone. */
    public Optional<ProcessLock> claim() throws IOException {
        Optional<ProcessLock> claim = ProcessLock.tryAcquire(addressFile());
        if (claim.isEmpty() || exists()) {
            return claim;
        }
        try (ProcessLock useless = claim.get()) {
            Files.deleteIfExists(addressFile());
        }
        return Optional.empty();
    }

    /** Gives it another address. False if it is being sent, or is gone. */
    public boolean redirect(SpoolAddress address) throws IOException {
        try (ProcessLock claim = claim().orElse(null)) {
            if (claim != null) {
                claim.write(address.line());
                claim.sync();
            }
            return claim != null;
        }
    }

    /** Lets all its evidence leave the machine, whichever process sends it. */
    public void sendEvidence() throws IOException {
        Files.write(consentFile(), new byte[0]);
    }

    public boolean sendsEvidence() {
        return Files.exists(consentFile());
    }

    public void delete() throws IOException {
        Files.deleteIfExists(lockFile());
        Files.deleteIfExists(file());
        Files.deleteIfExists(addressFile());
        Files.deleteIfExists(consentFile());
    }

    /** Keeps a spool with unreadable bytes out of the way, and returns where. */
    public Path setAside() throws IOException {
        Files.deleteIfExists(lockFile());
        Files.deleteIfExists(consentFile());
        Path kept = Files.move(file(), folder.resolve(runId + ".damaged"), StandardCopyOption.REPLACE_EXISTING);
        Files.deleteIfExists(addressFile());
        return kept;
    }

    Path addressFile() {
        return folder.resolve(runId + ".to");
    }

    Path lockFile() {
        return folder.resolve(runId + ".lock");
    }

    private Path consentFile() {
        return folder.resolve(runId + ".send-evidence");
    }
}
