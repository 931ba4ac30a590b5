package io.clpulse.ingest.read;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Lists a folder and those inside it, by name. It follows no link: one that stays inside leads to a listed file. */
final class FolderFiles {
    static final String LINK = "it is a link";
    static final String SPECIAL = "it is a pipe, socket or device";

    private FolderFiles() {}

    /** Leaves out clpulse's own folder. */
    static void list(Path folder, Path own, Inventory inventory) throws IOException {
        List<Path> children;
        try (Stream<Path> listed = Files.list(folder)) {
            children = listed.limit(Limits.ARTIFACT_ENTRIES + 1L).sorted().toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        inventory.expansion().expectEntries(children.size());
        for (Path child : children) {
            inventory.expansion().addEntry();
            try {
                add(child, own, inventory);
            } catch (IOException e) {
                inventory.report(MemberName.of(child), Problems.reason(e));
            }
        }
    }

    static OptionalLong bytesAt(Path path) {
        if (!Files.isDirectory(path) && !Files.isRegularFile(path)) {
            return Files.exists(path) ? OptionalLong.empty() : OptionalLong.of(0);
        }
        try (Stream<Path> files = Files.walk(path.toRealPath())) {
            return OptionalLong.of(files.limit(Limits.ARTIFACT_ENTRIES)
                    .filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS))
                    .mapToLong(file -> file.toFile().length())
                    .sum());
        } catch (IOException | UncheckedIOException reportedWhenItIsRead) {
            return OptionalLong.empty();
        }
    }

    private static void add(Path child, Path own, Inventory inventory) throws IOException {
        BasicFileAttributes kind = Files.readAttributes(child, BasicFileAttributes.class, NOFOLLOW_LINKS);
        MemberName name = MemberName.of(child);
        if (kind.isSymbolicLink()) {
            inventory.passOver(name, LINK);
        } else if (kind.isOther()) {
            inventory.passOver(name, SPECIAL);
        } else if (kind.isDirectory() && Files.exists(own) && Files.isSameFile(child, own)) {
            inventory.passOver(name, "it is clpulse's data folder");
        } else if (kind.isDirectory()) {
            list(child, own, inventory);
        } else if (!inventory.passesOverByName(name)) {
            inventory.addFile(name, child);
        }
    }
}
