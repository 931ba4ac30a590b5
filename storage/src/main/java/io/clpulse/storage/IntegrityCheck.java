package io.clpulse.storage;

import static java.util.stream.Collectors.toSet;

import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import io.clpulse.storage.ArchiveProblem.Kind;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.EvidenceStore;
import io.clpulse.storage.commit.Folder;
import io.clpulse.storage.commit.RunSet;
import io.clpulse.storage.commit.Staging;
import io.clpulse.storage.commit.WholeLog;
import io.clpulse.storage.tables.AmendmentLog;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads a whole archive, and writes nothing. Writers may go on meanwhile, so a suspicion counts only if the log still
 * bears it out afterwards.
 */
public final class IntegrityCheck {
    private static final Sql READ_WHOLE = Sql.load(IntegrityCheck.class, "read-whole.sql");
    private static final Sql VERSIONS = Sql.load(IntegrityCheck.class, "ended-versions.sql");
    private static final String MANIFESTS = "_manifests";

    private final Folder folder;
    private final List<ArchiveProblem> problems = new ArrayList<>();
    private long files;
    private long rows;
    private long pieces;

    /** What was read, and what was found. */
    public record Result(long files, long rows, long pieces, List<ArchiveProblem> problems) {
        public boolean isDamaged() {
            return problems.stream().anyMatch(problem -> problem.kind().isDamage());
        }
    }

    private IntegrityCheck(Folder folder) {
        this.folder = folder;
    }

    public static Result of(Path directory) {
        IntegrityCheck check = new IntegrityCheck(new Folder(directory));
        try {
            check.run(directory);
        } catch (IOException e) {
            throw check.folder.readFailure(e);
        } catch (SQLException e) {
            throw new QueryException(e);
        }
        return new Result(check.files, check.rows, check.pieces, List.copyOf(check.problems));
    }

    private void run(Path directory) throws IOException, SQLException {
        if (ArchiveFormat.isUnfinishedCopy(folder)) {
            add(Kind.UNFINISHED_BACKUP, ArchiveFormat.file(folder), "the backup did not reach its end");
            return;
        }
        if (!Database.exists(directory) && WholeLog.exists(folder)) {
            add(Kind.MISSING_FILE, ArchiveFormat.file(folder), "it marks the folder as an archive, and is not there");
        } else {
            ArchiveFormat.requireArchive(directory);
        }
        Optional<CommitLog> log = checkManifests();
        if (log.isPresent()) {
            boolean readable = checkTables(log.get());
            if (readable) {
                try (Database database = new Database(log.get(), Clock.systemUTC())) {
                    checkSummariesAreKnown(log.get(), database);
                    problems.addAll(DoubledRows.in(database));
                }
                checkGivenEvidence(log.get());
            }
        }
        checkStoredEvidence();
    }

    private Optional<CommitLog> checkManifests() {
        try {
            if (new WholeLog(folder).hasSoundIdentities()) {
                return Optional.of(CommitLog.open(folder));
            }
            problems.add(new ArchiveProblem(Kind.MANIFESTS, MANIFESTS, "the ledger of archived records is damaged"));
        } catch (EnvironmentException e) {
            String reason = e.getCause() instanceof IOException cause ? Folder.describe(cause) : Problems.reason(e);
            problems.add(new ArchiveProblem(Kind.MANIFESTS, MANIFESTS, reason));
        }
        return Optional.empty();
    }

    /** True if queries can read them. */
    private boolean checkTables(CommitLog log) throws IOException, SQLException {
        int before = problems.size();
        try (Connection connection = Engine.startApart();
                Statement statement = connection.createStatement()) {
            statement.execute("SET GLOBAL parquet_metadata_cache = false");
            for (Path empty : TableFolders.list(folder).emptyFiles()) {
                damageOf(connection, empty, 0).ifPresent(damage -> add(Kind.DAMAGED_FILE, empty, damage));
            }
            Set<String> seen = new HashSet<>();
            for (boolean done = false; !done; ) {
                done = true;
                for (DataFile file : log.refresh().files()) {
                    // The rows of a file that was merged away are in one that the next round finds.
                    done &= !seen.add(file.name()) || check(connection, log, file);
                }
            }
        }
        boolean readable = problems.size() == before;
        checkWhatOutsidersSee(log);
        return readable;
    }

    /** False when the file was compacted or pruned first. */
    private boolean check(Connection connection, CommitLog log, DataFile file) {
        Path published = folder.published(file);
        Optional<String> damage = damageOf(connection, log, file);
        if (damage.isPresent()) {
            // It may just have moved from its staged name to its published one.
            damage = damageOf(connection, log, file);
        }
        if (damage.isPresent() && !log.refresh().holdsAll(List.of(file))) {
            return false;
        }
        boolean exists = new Staging(log).locate(file, Instant.now()).isPresent();
        damage.ifPresent(text -> add(exists ? Kind.DAMAGED_FILE : Kind.MISSING_FILE, published, text));
        if (damage.isEmpty() && hasWrongBounds(connection, log, file)) {
            add(Kind.MANIFESTS, published, "its manifest names other runs than it holds, so questions miss rows");
        }
        files++;
        rows += file.rows();
        return true;
    }

    private static boolean hasWrongBounds(Connection connection, CommitLog log, DataFile file) {
        RunSet named = file.bounds().runs();
        boolean isNarrowed = Stream.of(StoredTable.values())
                .filter(Layout::isOfRuns)
                .anyMatch(table -> table.tableName().equals(file.table()));
        if (named == null || !isNarrowed) {
            return false;
        }
        try {
            return !named.equals(new Rewrite(log, Clock.systemUTC(), connection, List.of(file)).runs());
        } catch (IOException | SQLException e) {
            // It was whole a moment ago, so it has moved since.
            return false;
        }
    }

    /** A copy without hard links has a young file twice, and queries read the staged one. */
    private Optional<String> damageOf(Connection connection, CommitLog log, DataFile file) {
        Path queried = new Staging(log).locate(file, Instant.now()).orElse(null);
        if (queried == null) {
            return Optional.of("it is not there, and had %d rows".formatted(file.rows()));
        }
        Path published = folder.published(file);
        try {
            boolean twice = Files.exists(published) && !Files.isSameFile(published, queried);
            for (Path path : twice ? List.of(published, queried) : List.of(queried)) {
                Optional<String> damage = difference(file, path).or(() -> damageOf(connection, path, file.rows()));
                if (damage.isPresent()) {
                    return damage;
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(Folder.describe(e));
        }
    }

    /** How the bytes at a path differ from those that were committed. */
    static Optional<String> difference(DataFile file, Path path) throws IOException {
        long bytes = Files.size(path);
        if (bytes != file.bytes()) {
            return Optional.of("it has %d bytes, and %d were committed".formatted(bytes, file.bytes()));
        }
        return file.checksum() == null || file.checksum().equals(DataFile.checksumOf(path))
                ? Optional.empty()
                : Optional.of("its bytes do not fit the checksum that was committed");
    }

    private static Optional<String> damageOf(Connection connection, Path path, long committedRows) {
        try (Statement statement = connection.createStatement();
                ResultSet read = statement.executeQuery(READ_WHOLE.text().formatted(DuckDb.scan(List.of(path))))) {
            long found = read.next() ? read.getLong(1) : 0;
            return found == committedRows
                    ? Optional.empty()
                    : Optional.of("it has %d rows, and %d were committed".formatted(found, committedRows));
        } catch (SQLException e) {
            return Optional.of("it cannot be read: " + DuckDb.firstLine(e));
        }
    }

    /** A commit's draft goes only after its files have moved, so the order of these looks matters. */
    private void checkWhatOutsidersSee(CommitLog log) throws IOException {
        List<DataFile> unpublished = log.refresh().files().stream()
                .filter(file -> Files.notExists(folder.published(file)))
                .toList();
        List<Path> listed = TableFolders.list(folder).dataFiles();
        Set<Path> live = log.refresh().files().stream().map(folder::published).collect(toSet());
        Set<String> moving = WholeLog.beingPublished(folder);
        for (Path path : listed) {
            if (live.contains(path) || Files.notExists(path)) {
                continue;
            }
            if (moving.contains(path.getFileName().toString().replace(".parquet", ""))) {
                add(Kind.UNFINISHED_COMMIT, path, "it was replaced, and outside readers still see it");
            } else {
                add(Kind.STRAY_FILE, path, "no manifest names it, so outside readers see it and clpulse does not");
            }
        }
        for (DataFile file : unpublished) {
            Path path = folder.published(file);
            if (Files.notExists(path)
                    && Files.exists(folder.staged(file))
                    && log.refresh().holdsAll(List.of(file))) {
                add(
                        moving.contains(file.name()) ? Kind.UNFINISHED_COMMIT : Kind.MISSING_FILE,
                        path,
                        "outside readers miss it, and clpulse reads its copy in _staging");
            }
        }
    }

    /** A ledger that was cut at the end of a line looks sound, and would let a resend store a run twice. */
    private void checkSummariesAreKnown(CommitLog log, Database database) {
        AmendmentLog ledger = new AmendmentLog(log, Clock.systemUTC());
        List<String> unknown = new ArrayList<>();
        database.forEach(VERSIONS, row -> {
            long version = row.number("version");
            if (RunVersions.hasEnded(version) && !ledger.canReplay(row.text("run_id"), version)) {
                unknown.add(row.text("run_id"));
            }
        });
        if (!unknown.isEmpty()) {
            problems.add(new ArchiveProblem(
                    Kind.MANIFESTS,
                    MANIFESTS,
                    "the ledger of archived records lacks %d stored runs, such as %s"
                            .formatted(unknown.size(), unknown.get(0))));
        }
    }

    private void checkGivenEvidence(CommitLog log) {
        EvidenceStore store = new EvidenceStore(folder);
        Set<String> missing = GivenEvidence.hashes(log);
        missing.removeIf(store::holds);
        if (!missing.isEmpty()) {
            missing.retainAll(GivenEvidence.hashes(log));
            missing.removeIf(store::holds);
        }
        missing.forEach(hash -> add(Kind.MISSING_EVIDENCE, store.file(hash), "a run sent it, and it was not pruned"));
    }

    private void checkStoredEvidence() throws IOException {
        EvidenceStore store = new EvidenceStore(folder);
        for (EvidenceStore.Entry entry : store.entriesBefore(Instant.MAX)) {
            if (!entry.path().equals(store.file(entry.hash()))) {
                continue;
            }
            pieces++;
            String damage;
            try {
                damage = EvidenceStore.fits(entry.path(), entry.hash()) ? null : "its bytes do not fit its hash";
            } catch (IOException e) {
                damage = Folder.describe(e);
            }
            if (damage != null && Files.exists(entry.path())) {
                add(Kind.DAMAGED_EVIDENCE, entry.path(), damage);
            }
        }
    }

    private void add(Kind kind, Path path, String problem) {
        problems.add(new ArchiveProblem(kind, folder.root().relativize(path).toString(), problem));
    }
}
