package io.clpulse.ingest.read;

import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.jspecify.annotations.Nullable;

/** Reads a tar. The library takes a cut between entries for the end, and ignores all after it, so this checks both. */
final class TarEntries extends TarArchiveInputStream {
    private final Allowance source;
    private boolean sawEnd;
    private boolean sawMore;

    private TarEntries(Allowance source) {
        super(source, TarConstants.DEFAULT_RCDSIZE, "UTF-8");
        this.source = source;
    }

    /** Returns why a part of the archive was not read, if so. */
    static Optional<String> unpack(MemberName archive, InputStream bytes, Inventory inventory) {
        try (TarEntries tar = new TarEntries(new Allowance(new BufferedInputStream(bytes)))) {
            return tar.readInto(archive, inventory);
        } catch (InputException | EnvironmentException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            return Optional.of("it is cut short or damaged: " + Problems.reason(e));
        }
    }

    @Override
    protected byte @Nullable [] readRecord() throws IOException {
        byte[] block = super.readRecord();
        if (block != null) {
            sawMore |= sawEnd && !isEOFRecord(block);
            sawEnd |= isEOFRecord(block);
        }
        return block;
    }

    private Optional<String> readInto(MemberName archive, Inventory inventory) throws IOException {
        for (TarArchiveEntry entry = next(); entry != null; entry = next()) {
            if (!entry.isCheckSumOK()) {
                return Optional.of("it is damaged: a header's checksum is wrong");
            }
            inventory.expansion().addEntry();
            inventory.expansion().expect(entry.getRealSize());
            MemberName name = archive.entry(entry.getName());
            if (entry.isSymbolicLink() || entry.isLink()) {
                inventory.passOver(name, FolderFiles.LINK);
            } else if (entry.isFIFO() || entry.isCharacterDevice() || entry.isBlockDevice()) {
                inventory.passOver(name, FolderFiles.SPECIAL);
            } else if (!entry.isDirectory()) {
                inventory.addEntry(name, this);
            }
            if (!entry.isDirectory()) {
                skipRest(inventory.expansion());
            }
        }
        if (!sawEnd) {
            return Optional.of("it is cut short: the tar's end is missing");
        }
        return sawMore || !Unpacked.isPadding(source)
                ? Optional.of("something follows the tar's end, and was not read")
                : Optional.empty();
    }

    private void skipRest(Expansion expansion) throws IOException {
        byte[] skipped = new byte[TarConstants.DEFAULT_BLKSIZE];
        for (int count = read(skipped); count > 0; count = read(skipped)) {
            expansion.add(count);
        }
    }

    private @Nullable TarArchiveEntry next() throws IOException {
        source.allow(Limits.MIB);
        TarArchiveEntry entry = getNextEntry();
        source.allow(Long.MAX_VALUE);
        return entry;
    }
}
