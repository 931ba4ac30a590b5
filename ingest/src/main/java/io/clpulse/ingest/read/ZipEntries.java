package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads a zip from a copy, since only the directory at its end tells links and the length of some entries. Where that
 * directory is missing or does not cover the whole file, it saves what it can from the front.
 */
final class ZipEntries {
    private static final String DIRECTORY_ENTRY = "PK\1\2";
    private static final int DIRECTORY_ENTRY_BITS = 0x504b0102;
    private static final String END = "PK\5\6";
    private static final int END_BYTES = 22;
    private static final int TAIL_BYTES = 1 << 17;
    /** Room for a data descriptor, and too little for an entry. */
    private static final int GAP_BYTES = 28;

    private static final int UNMEASURED_ENTRY_BYTES = 16 * Limits.MIB;
    private static final String WRONG_CHECKSUM = "it is damaged: its checksum is wrong";

    private final MemberName archive;
    private final Scratch copy;
    private final Inventory inventory;

    /** An entry as it was unpacked, from this file of the inventory on. */
    private record Unverified(ZipArchiveEntry entry, int firstFile, long checksum) {}

    private ZipEntries(MemberName archive, Scratch copy, Inventory inventory) {
        this.archive = archive;
        this.copy = copy;
        this.inventory = inventory;
    }

    /** Returns why a part of the archive was not read, if so. */
    static Optional<String> unpack(
            MemberName archive, InputStream bytes, Path scratchFolder, boolean nested, Inventory inventory) {
        try (Scratch copy = new Scratch(scratchFolder)) {
            ZipEntries zip = new ZipEntries(archive, copy, inventory);
            zip.copyFrom(bytes, nested);
            return zip.read();
        } catch (InputException | EnvironmentException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            return Optional.of("it is cut short or damaged: " + Problems.reason(e));
        }
    }

    /** Counts the directory's entries on the way, because the library holds them all in memory. */
    private void copyFrom(InputStream bytes, boolean nested) throws IOException {
        byte[] buffer = new byte[1 << 16];
        int lastFour = 0;
        long entries = 0;
        for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
            for (int index = 0; index < count; index++) {
                lastFour = lastFour << Byte.SIZE | Byte.toUnsignedInt(buffer[index]);
                entries += lastFour == DIRECTORY_ENTRY_BITS ? 1 : 0;
            }
            copy.append(buffer, count);
            inventory.expansion().expectEntries(entries);
            if (nested) {
                inventory.expansion().add(count);
            } else {
                inventory.expansion().expect(copy.size());
            }
        }
    }

    private Optional<String> read() throws IOException {
        try (ZipFile listed = directory()) {
            List<ZipArchiveEntry> entries =
                    listed == null ? List.of() : Collections.list(listed.getEntriesInPhysicalOrder());
            if (listed != null && coverTheFile(entries)) {
                return read(listed, entries);
            }
            salvage();
            return Optional.of("it is cut short or damaged: the zip's directory is missing or does not match it");
        }
    }

    private Optional<String> read(ZipFile listed, List<ZipArchiveEntry> entries) throws IOException {
        long announcedBytes = 0;
        for (ZipArchiveEntry entry : entries) {
            inventory.expansion().expect(entry.getSize());
            announcedBytes += entry.getSize();
        }
        inventory.expansion().expectUnpacked(announcedBytes);
        for (ZipArchiveEntry entry : entries) {
            if (isToBeRead(entry, listed.canReadEntryData(entry))) {
                try (InputStream bytes = listed.getInputStream(entry)) {
                    add(entry, bytes).ifPresent(this::verify);
                }
            }
        }
        return endsWithItsDirectory()
                ? Optional.empty()
                : Optional.of("it is cut short, or something follows the zip's end and was not read");
    }

    @SuppressWarnings("deprecation") // The builder closes a channel that it cannot read, and salvage needs it.
    private @Nullable ZipFile directory() {
        try {
            return new ZipFile(copy.channel());
        } catch (IOException | RuntimeException damaged) {
            return null;
        }
    }

    /** The library stops in silence at a damaged part of the directory, and may find that of a zip inside. */
    private boolean coverTheFile(List<ZipArchiveEntry> entries) throws IOException {
        long end = 0;
        for (ZipArchiveEntry entry : entries) {
            long gap = entry.getLocalHeaderOffset() - end;
            if (gap < 0 || gap > GAP_BYTES) {
                return false;
            }
            end = entry.getDataOffset() + entry.getCompressedSize();
        }
        return text(end, GAP_BYTES).contains(entries.isEmpty() ? END : DIRECTORY_ENTRY);
    }

    private boolean endsWithItsDirectory() throws IOException {
        String tail = text(Math.max(0, copy.size() - TAIL_BYTES), TAIL_BYTES);
        int record = tail.lastIndexOf(END);
        int comment = record + END_BYTES;
        if (record < 0 || comment > tail.length()) {
            return false;
        }
        int end = comment + tail.charAt(comment - 2) + (tail.charAt(comment - 1) << Byte.SIZE);
        return end <= tail.length() && tail.substring(end).chars().allMatch(character -> character == 0);
    }

    private void salvage() throws IOException {
        Allowance source = new Allowance(new BufferedInputStream(copy.read(0, copy.size())));
        Optional<Unverified> last = Optional.empty();
        try (ZipArchiveInputStream zip = new ZipArchiveInputStream(source, UTF_8.name(), true, true)) {
            for (ZipArchiveEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                // A checksum that follows its data is known only now.
                last.ifPresent(this::verify);
                last = Optional.empty();
                boolean unmeasured = entry.getMethod() == ZipEntry.STORED && entry.getSize() < 0;
                source.allow(unmeasured ? UNMEASURED_ENTRY_BYTES : Long.MAX_VALUE);
                if (isToBeRead(entry, zip.canReadEntryData(entry))) {
                    last = add(entry, zip);
                } else if (!entry.isDirectory() && !zip.canReadEntryData(entry)) {
                    return;
                }
                skipRest(zip);
            }
        } finally {
            last.filter(unverified -> unverified.entry().getCrc() >= 0).ifPresent(this::verify);
        }
    }

    private void skipRest(InputStream entry) throws IOException {
        byte[] skipped = new byte[1 << 13];
        for (int count = entry.read(skipped); count > 0; count = entry.read(skipped)) {
            inventory.expansion().add(count);
        }
    }

    private boolean isToBeRead(ZipArchiveEntry entry, boolean readable) {
        inventory.expansion().addEntry();
        MemberName name = nameOf(entry);
        boolean folder = (entry.isDirectory() || entry.getName().endsWith("\\")) && entry.getSize() <= 0;
        if (folder || inventory.passesOverByName(name)) {
            return false;
        }
        if (entry.isUnixSymlink()) {
            inventory.passOver(name, FolderFiles.LINK);
        } else if (entry.getGeneralPurposeBit().usesEncryption()) {
            inventory.report(name, "it is encrypted; unpack it first");
        } else if (!readable) {
            inventory.report(name, "zip method %d is not supported; unpack it first".formatted(entry.getMethod()));
        } else {
            return true;
        }
        return false;
    }

    /** Empty if its damage has been reported already. */
    private Optional<Unverified> add(ZipArchiveEntry entry, InputStream bytes) throws IOException {
        int firstFile = inventory.files().size();
        CheckedInputStream checked = new CheckedInputStream(bytes, new CRC32());
        if (!inventory.addEntry(nameOf(entry), checked)) {
            return Optional.empty();
        }
        skipRest(checked);
        return Optional.of(
                new Unverified(entry, firstFile, checked.getChecksum().getValue()));
    }

    private void verify(Unverified read) {
        if (read.checksum() != read.entry().getCrc()) {
            inventory.distrust(read.firstFile(), nameOf(read.entry()), WRONG_CHECKSUM);
        }
    }

    /** macOS writes UTF-8 without saying so, and old Windows tools write their code page. */
    private MemberName nameOf(ZipArchiveEntry entry) {
        byte[] raw = entry.getRawName();
        if (raw == null || entry.getNameSource() != ZipArchiveEntry.NameSource.NAME) {
            return archive.entry(entry.getName());
        }
        String name = new String(raw, UTF_8);
        return archive.entry(name.indexOf('\ufffd') < 0 ? name : new String(raw, Charset.forName("IBM437")));
    }

    private String text(long offset, int length) throws IOException {
        try (InputStream bytes = copy.read(offset, length)) {
            return new String(bytes.readAllBytes(), ISO_8859_1);
        }
    }
}
