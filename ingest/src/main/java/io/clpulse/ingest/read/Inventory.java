package io.clpulse.ingest.read;

import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.problem.InputException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * All that an artifact holds, with its archives unpacked: each entry becomes a file, is passed over, or is a problem.
 * Past a limit it throws an InputException that lacks the artifact's name.
 */
final class Inventory implements Closeable {
    record PassedOver(String name, String reason) {}

    private final Path scratchFolder;
    private final List<MemberFile> files = new ArrayList<>();
    private final List<PassedOver> passedOver = new ArrayList<>();
    private final List<InputException> problems = new ArrayList<>();
    private final Map<String, Integer> timesNamed = new HashMap<>();
    private final Expansion expansion = new Expansion();
    private final byte[] buffer = new byte[1 << 16];
    private @Nullable Scratch scratch;
    private @Nullable Unwrapped streamed;
    private int depth;

    Inventory(Path scratchFolder) {
        this.scratchFolder = scratchFolder;
    }

    /** A file on disk stays there, unless it is an archive. */
    void addFile(MemberName name, Path file) throws IOException {
        try (BoundedInputStream packed = counted(Files.newInputStream(file));
                Unwrapped contents = new Unwrapped(packed)) {
            if (contents.isArchive()) {
                expansion.readFrom(packed);
                unpack(name, contents);
            } else {
                files.add(new MemberFile(name, Files.size(file), () -> Files.newInputStream(file), null));
            }
        }
    }

    /** Unpacks an archive. Anything else is given back to be read, and is closed with the inventory. */
    Optional<Unwrapped> addStream(MemberName name, InputStream stream) throws IOException {
        BoundedInputStream packed = counted(stream);
        Unwrapped contents = new Unwrapped(packed);
        streamed = contents;
        if (!contents.isArchive()) {
            return Optional.of(contents);
        }
        expansion.readFrom(packed);
        unpack(name, contents);
        return Optional.empty();
    }

    /** An archive's entry. Returns whether it was whole. */
    boolean addEntry(MemberName given, InputStream stream) throws IOException {
        if (passesOverByName(given)) {
            return true;
        }
        int times = timesNamed.merge(given.shown(), 1, Integer::sum);
        try (Unwrapped contents = new Unwrapped(CloseShieldInputStream.wrap(stream))) {
            unpack(times == 1 ? given : given.plus(" (%d)".formatted(times)), contents);
            return contents.damage().isEmpty();
        }
    }

    boolean passesOverByName(MemberName name) {
        if (name.isMacMetadata()) {
            passOver(name, "it is macOS's metadata");
        }
        return name.isMacMetadata();
    }

    void passOver(MemberName name, String reason) {
        passedOver.add(new PassedOver(name.shown(), reason));
    }

    void report(MemberName name, String reason) {
        problems.add(new InputException("cannot read %s: %s".formatted(name.shown(), reason)));
    }

    /** Reports damage that showed only after these files were unpacked, and keeps their runs from passing. */
    void distrust(int fromFile, MemberName name, String reason) {
        report(name, reason);
        files.subList(fromFile, files.size()).replaceAll(file -> file.damaged(reason));
    }

    Expansion expansion() {
        return expansion;
    }

    List<MemberFile> files() {
        return files;
    }

    List<PassedOver> passedOver() {
        return passedOver;
    }

    List<InputException> problems() {
        return problems;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(scratch, streamed);
    }

    private void unpack(MemberName name, Unwrapped contents) throws IOException {
        if (contents.kind() == Unwrapped.Kind.OTHER) {
            keep(name, contents);
            return;
        }
        if (depth >= Limits.ARCHIVE_NESTING) {
            report(name, "it is packed deeper than the limit of %d levels".formatted(Limits.ARCHIVE_NESTING));
            return;
        }
        int firstFile = files.size();
        depth++;
        Optional<String> damage =
                switch (contents.kind()) {
                    case ZIP -> ZipEntries.unpack(name, contents.bytes(), scratchFolder, depth > 1, this);
                    case TAR -> TarEntries.unpack(name, contents.bytes(), this);
                    default -> {
                        try (Unwrapped inner = new Unwrapped(contents.bytes())) {
                            unpack(name, inner);
                        }
                        yield Optional.empty();
                    }
                };
        depth--;
        Optional<String> outer = contents.damage();
        if (outer.isPresent() && (contents.isCorrupt() || !contents.isArchive())) {
            distrust(firstFile, name, outer.get());
        } else {
            outer.or(() -> damage).ifPresent(reason -> report(name, reason));
        }
    }

    private void keep(MemberName name, Unwrapped contents) throws IOException {
        if (scratch == null) {
            scratch = new Scratch(scratchFolder);
        }
        Scratch store = scratch;
        long offset = store.size();
        InputStream bytes = contents.bytes();
        for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
            expansion.add(count);
            store.append(buffer, count);
        }
        long length = store.size() - offset;
        files.add(new MemberFile(name, length, () -> store.read(offset, length), null));
        contents.damage().ifPresent(reason -> distrust(files.size() - 1, name, reason));
    }

    private static BoundedInputStream counted(InputStream stream) throws IOException {
        return BoundedInputStream.builder().setInputStream(stream).get();
    }
}
