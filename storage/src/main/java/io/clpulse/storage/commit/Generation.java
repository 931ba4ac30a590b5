package io.clpulse.storage.commit;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;

/**
 * A checkpoint and the manifests that follow it, in {@code _manifests/FIRST/live/}. It is absent, then live, then
 * retired, and each move is one rename. Retiring leaves {@code _manifests/FIRST/fence} behind for good, so a stale
 * writer can neither commit into a retired generation nor create it again.
 *
 * @param first the number of its first manifest
 */
record Generation(Folder folder, long first) {
    private static final String MANIFEST = ".manifest";

    static Generation newest(Folder folder) throws IOException {
        long first = Folder.list(folder.manifests()).stream()
                .map(path -> path.getFileName().toString())
                .filter(name -> name.chars().allMatch(Character::isDigit))
                .mapToLong(Long::parseLong)
                .max()
                .orElseThrow(() -> new NoSuchFileException(folder.manifests().resolve("0") + ""));
        return new Generation(folder, first);
    }

    Path manifest(long number) {
        return live().resolve(number + MANIFEST);
    }

    /** -1 when it has none, or is retired. */
    long lastManifest() throws IOException {
        try {
            return Folder.list(live()).stream()
                    .map(path -> path.getFileName().toString())
                    .filter(name -> name.endsWith(MANIFEST) && Character.isDigit(name.charAt(0)))
                    .mapToLong(name -> Long.parseLong(name.replace(MANIFEST, "")))
                    .max()
                    .orElse(-1);
        } catch (NoSuchFileException e) {
            return -1;
        }
    }

    boolean exists() {
        return Files.exists(directory());
    }

    boolean isLive() {
        return Files.exists(live());
    }

    Contents readCheckpoint() throws IOException {
        Contents contents = new Contents(new IdentityIndex(live().resolve("ledger")));
        contents.apply(read(live().resolve("checkpoint")));
        return contents;
    }

    /** Does nothing when another process was first: the checkpoint is the same whoever writes it. */
    void create(Contents contents) throws IOException {
        Path draft = scratch();
        try {
            Path live = Files.createDirectory(Files.createDirectory(draft).resolve("live"));
            Path fence = Files.createFile(draft.resolve("fence"));
            Path checkpoint = Files.writeString(
                    live.resolve("checkpoint"), contents.asManifest().text());
            Path identities = live.resolve("ledger");
            contents.identities().writeTo(identities);
            for (Path written : new Path[] {fence, checkpoint, identities, live, draft}) {
                Folder.sync(written);
            }
            Files.move(draft, directory(), ATOMIC_MOVE);
        } catch (IOException e) {
            Folder.delete(draft);
            if (!exists()) {
                throw e;
            }
        }
        Folder.sync(folder.manifests());
    }

    void retire() throws IOException {
        Path retired = scratch();
        try {
            Files.move(live(), retired, ATOMIC_MOVE);
        } catch (NoSuchFileException e) {
            return;
        }
        Folder.delete(retired);
    }

    static Manifest read(Path path) throws IOException {
        String text = Files.readString(path);
        try {
            return Manifest.parse(text);
        } catch (RuntimeException e) {
            throw new IOException("%s is damaged (%s)".formatted(path, e.getMessage()), e);
        }
    }

    private Path directory() {
        return folder.manifests().resolve(Long.toString(first));
    }

    Path live() {
        return directory().resolve("live");
    }

    private Path scratch() {
        return folder.staging().resolve("generation-" + UUID.randomUUID());
    }
}
