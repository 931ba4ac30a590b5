package io.clpulse.cli.faults;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;

/** Folders that can be filled up: small file systems of their own where mounting is allowed. */
final class Disks implements AutoCloseable {
    private static final int BALLAST_STEP_BYTES = 64 * 1024;

    private final boolean mayMount;
    private final List<Path> mounted = new CopyOnWriteArrayList<>();

    Disks(boolean mayMount) {
        this.mayMount = mayMount;
    }

    Path create(Path folder) throws IOException {
        Files.createDirectories(folder);
        if (mayMount) {
            Node.system("mount", "-t", "tmpfs", "-o", "size=512m", "tmpfs", folder);
            mounted.add(folder);
        }
        return folder;
    }

    /** Keeps these processes from writing to the folder until the effect shows. Returns how. */
    String fillUntil(Path folder, List<Node> writers, Random random, Callable<Boolean> effect) throws IOException {
        if (random.nextBoolean() && mayMount) {
            Path ballast = folder.resolve("_ballast");
            Waits.until("the full disk shows", () -> {
                fill(ballast);
                return effect.call();
            });
            Files.delete(ballast);
            return "no space left";
        }
        writers.forEach(writer -> writer.forbidWrites(true));
        Waits.until("the failing writes show", effect);
        writers.stream().filter(Node::isAlive).forEach(writer -> writer.forbidWrites(false));
        return "file size limit";
    }

    /** Leaves copies of what the file systems held, for a look after a failure. */
    @Override
    public void close() {
        for (Path folder : mounted) {
            Node.system("cp", "-a", folder, folder + ".copy");
            Node.system("umount", "--lazy", folder);
        }
    }

    private static void fill(Path ballast) throws IOException {
        byte[] step = new byte[BALLAST_STEP_BYTES];
        try (OutputStream out = Files.newOutputStream(ballast, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            while (true) {
                out.write(step);
            }
        } catch (IOException e) {
            if (Files.getFileStore(ballast.getParent()).getUsableSpace() > Files.size(ballast)) {
                throw e;
            }
        }
    }
}
