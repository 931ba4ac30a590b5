package io.clpulse.benchmarks.year;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.schemas.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The data folders of one size of lab, each built when it is first needed. Whatever may write gets a copy. */
final class KeptArchives {
    private final Path folder;
    private final Lab lab;
    private final boolean released;

    enum Name {
        YEAR,
        HUNDREDTH,
        LANE
    }

    /** @param released the archives are kept as release 0.1.0 leaves them, without today's upkeep */
    KeptArchives(Path parent, Lab lab, boolean released) throws IOException {
        String size = lab.builds() + "x" + lab.tests();
        this.folder = Files.createDirectories(parent.toAbsolutePath().resolve(released ? size + "-0.1.0" : size));
        this.lab = lab;
        this.released = released;
    }

    Path folder() {
        return folder;
    }

    Path get(Name name) throws IOException, InterruptedException, ExecutionException {
        Path data = folder.resolve(Names.of(name));
        if (Files.exists(data)) {
            return data;
        }
        Path draft = data.resolveSibling(data.getFileName() + ".partial");
        FileUtils.deleteDirectory(draft.toFile());
        Path archive = DataFolder.at(draft).archive();
        long startNs = System.nanoTime();
        Path filled = released ? draft.resolve("filled") : archive;
        builderOf(name).fill(filled, released ? Long.MAX_VALUE : YearBuilder.SPAN_ROWS);
        double filling = Scorecard.secondsSince(startNs);
        if (released) {
            ReleasedArchive.write(filled, archive);
            FileUtils.deleteDirectory(filled.toFile());
        } else {
            YearBuilder.keepUp(archive);
        }
        Files.move(draft, data);
        System.out.printf(
                "Built %s, %,d MB: %.0f s to write, and %.0f s of %s%n",
                data,
                FileUtils.sizeOf(data.toFile()) / 1_000_000,
                filling,
                Scorecard.secondsSince(startNs) - filling,
                released ? "conversion" : "upkeep");
        return data;
    }

    /** Hard links will do, since nothing ever changes a file of an archive. */
    Path copy(Name name, Path scratch) throws IOException, InterruptedException, ExecutionException {
        Path data = get(name);
        Path copy = scratch.resolve(data.getFileName());
        for (Path path : walk(data)) {
            Path target = copy.resolve(data.relativize(path));
            if (Files.isDirectory(path)) {
                Files.createDirectories(target);
            } else {
                Files.createLink(target, path);
            }
        }
        return copy;
    }

    /** Each file with its size and time, to show that measuring has changed none. */
    List<String> inventory(Name name) throws IOException, InterruptedException, ExecutionException {
        List<String> files = new ArrayList<>();
        for (Path path : walk(get(name))) {
            files.add(path + " " + Files.size(path) + " " + Files.getLastModifiedTime(path));
        }
        return files;
    }

    private YearBuilder builderOf(Name name) {
        return switch (name) {
            case YEAR -> YearBuilder.whole(lab);
            case HUNDREDTH -> YearBuilder.whole(new Lab(Math.max(1, lab.builds() / 100), lab.tests()));
            case LANE -> YearBuilder.window(lab);
        };
    }

    private static List<Path> walk(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.sorted().toList();
        }
    }
}
