package io.clpulse.storage.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Objects as files, stored by hard link. So the local files that it is given must lie on its file system. */
public record FolderStore(Path root) implements ObjectStore {
    public FolderStore {
        root = root.toAbsolutePath();
    }

    public Path path(String key) {
        return root.resolve(key);
    }

    @Override
    public String address(String key) {
        return path(key).toString();
    }

    @Override
    public boolean create(String key, Path file) throws IOException {
        sync(file);
        makeFolder(parentOf(key));
        boolean created = link(key, file);
        sync(parentOf(key));
        return created;
    }

    /** As {@link #create}, but it syncs nothing and makes no folder, so it fails in one that was taken away. */
    public boolean link(String key, Path file) throws IOException {
        try {
            Files.createLink(path(key), file);
            return true;
        } catch (FileAlreadyExistsException e) {
            // A network file system that repeats the request finds our own link in the way.
            return Files.isSameFile(path(key), file);
        }
    }

    @Override
    public void put(String key, Path file) throws IOException {
        sync(file);
        if (!file.equals(path(key))) {
            makeFolder(parentOf(key));
            Path second = file.resolveSibling("link-" + UUID.randomUUID());
            Files.move(Files.createLink(second, file), path(key), ATOMIC_MOVE);
            sync(parentOf(key));
        }
    }

    /** The new name is not synced. */
    @Override
    public boolean copy(String from, String to) throws IOException {
        Files.createDirectories(parentOf(to));
        try {
            Files.createLink(path(to), path(from));
            return true;
        } catch (FileAlreadyExistsException e) {
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    @Override
    public InputStream open(String key) throws IOException {
        return Files.newInputStream(path(key));
    }

    @Override
    public Optional<Entry> find(String key) throws IOException {
        return attributes(path(key)).filter(found -> !found.isDirectory()).map(found -> entry(key, found));
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (Path child : children(path(folder))) {
            String key = (folder.isEmpty() ? "" : folder + '/') + child.getFileName();
            BasicFileAttributes found = attributes(child).orElse(null);
            if (found != null) {
                entries.addAll(found.isDirectory() ? list(key) : List.of(entry(key, found)));
            }
        }
        return entries;
    }

    @Override
    public List<String> folders(String folder) throws IOException {
        return children(path(folder)).stream()
                .filter(Files::isDirectory)
                .map(child -> child.getFileName().toString())
                .toList();
    }

    /** A folder goes with all that it holds. */
    @Override
    public void delete(String key) throws IOException {
        delete(path(key));
    }

    /** Forces a file, or the names in a folder, to disk. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    /** None if there is no such folder. */
    public static List<Path> children(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        } catch (NoSuchFileException | NotDirectoryException e) {
            return List.of();
        }
    }

    /** Deletes a file or a tree, which another process may be deleting too. */
    public static void delete(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            for (Path entry : children(path)) {
                delete(entry);
            }
        }
        Files.deleteIfExists(path);
    }

    private Path parentOf(String key) {
        return path(key).resolveSibling("");
    }

    private static void makeFolder(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && Files.notExists(directory)) {
            makeFolder(parent);
            Files.createDirectories(directory);
            sync(parent);
        }
    }

    private static Optional<BasicFileAttributes> attributes(Path path) throws IOException {
        try {
            return Optional.of(Files.readAttributes(path, BasicFileAttributes.class));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    private static Entry entry(String key, BasicFileAttributes file) {
        return new Entry(key, file.size(), file.lastModifiedTime().toInstant());
    }
}
