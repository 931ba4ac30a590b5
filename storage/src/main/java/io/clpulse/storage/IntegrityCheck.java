package io.clpulse.storage;

import static java.util.stream.Collectors.toSet;

import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import io.clpulse.storage.ArchiveProblem.Kind;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.EvidenceStore;
import io.clpulse.storage.commit.Keys;
import io.clpulse.storage.commit.RunSet;
import io.clpulse.storage.commit.Staging;
import io.clpulse.storage.commit.WholeLog;
import io.clpulse.storage.store.ObjectStore.Entry;
import io.clpulse.storage.tables.AmendmentLog;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    private final ArchiveSite site;
    private final List<ArchiveProblem> problems = new ArrayList<>();
    private final Map<String, Long> rowsByRun = new LinkedHashMap<>();
    private long files;
    private long rows;
    private long pieces;

    /** What was read, and what was found. */
    public record Result(long files, long rows, long pieces, List<ArchiveProblem> problems) {
        public boolean isDamaged() {
            return problems.stream().anyMatch(problem -> problem.kind().isDamage());
        }
    }

    /** What is wrong with a local copy of an object. */
    interface Examination {
        Optional<String> damageOf(Path file) throws IOException;
    }

    private IntegrityCheck(ArchiveSite site) {
        this.site = site;
    }

    public static Result of(ArchiveSite site) {
        IntegrityCheck check = new IntegrityCheck(site);
        try {
            check.run();
        } catch (IOException e) {
            throw site.readFailure(e);
        } catch (SQLException e) {
            throw new QueryException(e);
        }
        return new Result(check.files, check.rows, check.pieces, List.copyOf(check.problems));
    }

    private void run() throws IOException, SQLException {
        if (ArchiveFormat.isUnfinishedCopy(site)) {
            add(Kind.UNFINISHED_BACKUP, Keys.FORMAT, "the backup did not reach its end");
            return;
        }
        if (!Database.exists(site) && WholeLog.exists(site)) {
            add(Kind.MISSING_FILE, Keys.FORMAT, "it marks the folder as an archive, and is not there");
        } else {
            ArchiveFormat.requireArchive(site);
        }
        Optional<CommitLog> log = checkManifests();
        if (log.isPresent()) {
            boolean readable = checkTables(log.get());
            if (readable) {
                try (Database database = new Database(log.get(), Clock.systemUTC())) {
                    checkSummariesAreKnown(log.get(), database);
                    problems.addAll(DoubledRows.in(database, rowsByRun));
                }
                checkGivenEvidence(log.get());
            }
        }
        checkStoredEvidence();
    }

    private Optional<CommitLog> checkManifests() {
        try {
            if (new WholeLog(site).hasSoundIdentities()) {
                return Optional.of(CommitLog.open(site));
            }
            problems.add(
                    new ArchiveProblem(Kind.MANIFESTS, Keys.MANIFESTS, "the ledger of archived records is damaged"));
        } catch (EnvironmentException e) {
            String reason =
                    e.getCause() instanceof IOException cause ? ArchiveSite.describe(cause) : Problems.reason(e);
            problems.add(new ArchiveProblem(Kind.MANIFESTS, Keys.MANIFESTS, reason));
        }
        return Optional.empty();
    }

    /** True if queries can read them. */
    private boolean checkTables(CommitLog log) throws IOException, SQLException {
        int before = problems.size();
        try (Connection connection = Engine.startApart();
                Statement statement = connection.createStatement()) {
            statement.execute("SET GLOBAL parquet_metadata_cache = false");
            for (Entry empty : TableFolders.list(site).emptyFiles()) {
                damageAt(empty.key(), path -> damageOf(connection, path, 0))
                        .ifPresent(damage -> add(Kind.DAMAGED_FILE, empty.key(), damage));
            }
            Set<String> seen = new HashSet<>();
            for (boolean done = false; !done; ) {
                done = true;
                List<DataFile> live = new ArrayList<>(log.refresh().files());
                live.sort(Comparator.comparing(DataFile::date));
                for (DataFile file : live) {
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
    private boolean check(Connection connection, CommitLog log, DataFile file) throws IOException {
        String published = Keys.published(file);
        // A young file has two names, which need not have the same bytes. The staged one goes after the other has come.
        Map<String, Optional<String>> found = new HashMap<>();
        for (String key : List.of(Keys.staged(file), published)) {
            if (site.holds(key)) {
                Optional<String> damage = damageAt(
                        key, path -> file.differenceFrom(path).or(() -> damageOf(connection, path, file.rows())));
                if (damage.isEmpty() || site.holds(key)) {
                    found.put(key, damage);
                }
            }
        }
        Optional<String> damage = found.isEmpty()
                ? Optional.of("it is not there, and had %d rows".formatted(file.rows()))
                : found.values().stream().flatMap(Optional::stream).findFirst();
        if (damage.isPresent() && !log.refresh().holdsAll(List.of(file))) {
            return false;
        }
        damage.ifPresent(text -> add(found.isEmpty() ? Kind.MISSING_FILE : Kind.DAMAGED_FILE, published, text));
        if (damage.isEmpty() && !countRuns(connection, log, file)) {
            add(Kind.MANIFESTS, published, "its manifest names other runs than it holds, so questions miss rows");
        }
        files++;
        rows += file.rows();
        return true;
    }

    /** Counts the rows of the file's runs. False if its manifest names other runs. */
    private boolean countRuns(Connection connection, CommitLog log, DataFile file) throws IOException {
        boolean isNarrowed = Stream.of(StoredTable.values())
                .filter(Layout::isOfRuns)
                .anyMatch(table -> table.tableName().equals(file.table()));
        if (!isNarrowed) {
            return true;
        }
        try {
            Map<String, Long> found = new Rewrite(log, Clock.systemUTC(), connection, List.of(file)).rowsByRun();
            found.forEach((runId, count) -> rowsByRun.merge(runId, count, Long::sum));
            RunSet named = file.bounds().runs();
            return named == null || named.equals(RunSet.of(found.keySet()));
        } catch (SQLException e) {
            // It was whole a moment ago, so it has moved since.
            return true;
        }
    }

    /** A file that cannot be read is damaged. A bucket that does not answer says nothing of its objects. */
    private Optional<String> damageAt(String key, Examination examination) throws IOException {
        List<String> damage = new ArrayList<>();
        try {
            site.local().inspect(key, path -> examination.damageOf(path).ifPresent(damage::add));
        } catch (IOException e) {
            if (site.isRemote() && !(e instanceof NoSuchFileException)) {
                throw e;
            }
            damage.add(ArchiveSite.describe(e));
        }
        return damage.stream().findFirst();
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
        List<DataFile> unpublished = new ArrayList<>(log.refresh().files());
        List<Entry> listed = TableFolders.list(site).dataFiles();
        Set<String> listedKeys = listed.stream().map(Entry::key).collect(toSet());
        unpublished.removeIf(file -> listedKeys.contains(Keys.published(file)));
        Set<String> live = log.refresh().files().stream().map(Keys::published).collect(toSet());
        Set<String> moving = new Staging(log).beingPublished();
        for (Entry entry : listed) {
            if (live.contains(entry.key()) || !site.holds(entry.key())) {
                continue;
            }
            if (moving.contains(entry.name().replace(".parquet", ""))) {
                add(Kind.UNFINISHED_COMMIT, entry.key(), "it was replaced, and outside readers still see it");
            } else {
                add(
                        Kind.STRAY_FILE,
                        entry.key(),
                        "no manifest names it, so outside readers see it and clpulse does not");
            }
        }
        for (DataFile file : unpublished) {
            if (!site.holds(Keys.published(file))
                    && site.holds(Keys.staged(file))
                    && log.refresh().holdsAll(List.of(file))) {
                add(
                        moving.contains(file.name()) ? Kind.UNFINISHED_COMMIT : Kind.MISSING_FILE,
                        Keys.published(file),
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
                    Keys.MANIFESTS,
                    "the ledger of archived records lacks %d stored runs, such as %s"
                            .formatted(unknown.size(), unknown.get(0))));
        }
    }

    private void checkGivenEvidence(CommitLog log) {
        EvidenceStore store = new EvidenceStore(site);
        Set<String> missing = GivenEvidence.hashes(log);
        missing.removeAll(store.holding(missing));
        if (!missing.isEmpty()) {
            missing.retainAll(GivenEvidence.hashes(log));
            missing.removeAll(store.holding(missing));
        }
        missing.forEach(
                hash -> add(Kind.MISSING_EVIDENCE, EvidenceStore.keyOf(hash), "a run sent it, and it was not pruned"));
    }

    private void checkStoredEvidence() throws IOException {
        for (EvidenceStore.Stored piece : new EvidenceStore(site).storedBefore(Instant.MAX)) {
            if (piece.isWhole()) {
                pieces++;
                Optional<String> damage = damageAt(piece.key(), path -> EvidenceStore.damageOf(path, piece.hash()));
                if (damage.isPresent() && site.holds(piece.key())) {
                    add(Kind.DAMAGED_EVIDENCE, piece.key(), damage.get());
                }
            }
        }
    }

    private void add(Kind kind, String key, String problem) {
        problems.add(new ArchiveProblem(kind, key, problem));
    }
}
