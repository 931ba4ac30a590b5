package io.clpulse.ingest.read;

import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.ArtifactJob;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a user hands over: a zip, a tar or a folder of logs, or one log, which is an artifact of one member. Opening
 * unpacks archives and refuses what is past a limit, so that no run need be opened for it. One log is read as it comes.
 */
public final class Artifact implements AutoCloseable {
    /** Is told of every member, on the thread that reads. Names hold whatever characters the archive gave them. */
    public interface Visitor {
        /** False for a log that need not be read, such as one that is already stored. It is asked before opening. */
        default boolean wants(Member member) {
            return true;
        }

        /** The input is closed afterwards. An InputException from here goes to {@link #unreadable}. */
        void log(Member member, Input input);

        /** A member that is no log. The reason reads as "it is binary". */
        void passedOver(String name, String reason);

        /** Results may have been lost, so the artifact must not pass. The message names the member and the cause. */
        void unreadable(InputException problem);

        /** True ends the reading before the next member. */
        default boolean hasStopped() {
            return false;
        }
    }

    private final String name;
    private final Inventory inventory;
    private final List<Member> members;
    private final boolean plain;
    private final long totalBytes;
    private final AtomicLong readBytes = new AtomicLong();
    private @Nullable String job;

    private Artifact(String name, Inventory inventory, List<Member> members) {
        this.name = name;
        this.inventory = inventory;
        this.members = members;
        this.plain = members.size() == 1 && members.get(0).name().equals(name);
        this.totalBytes = members.stream().mapToLong(Member::bytes).sum();
    }

    /** Archives are unpacked into nameless files in the scratch folder, which is itself never searched for logs. */
    public static Artifact open(Path path, Path scratch) {
        String name = path.toString();
        if (!Files.isDirectory(path) && !Files.isRegularFile(path)) {
            try {
                return open(Files.newInputStream(path), name, scratch);
            } catch (IOException e) {
                throw Input.unreadable(name, e);
            }
        }
        Inventory inventory = new Inventory(scratch);
        try {
            if (Files.isDirectory(path)) {
                FolderFiles.list(path, scratch, inventory);
            } else {
                inventory.addFile(MemberName.of(path), path);
            }
            return of(name, inventory);
        } catch (IOException | InputException e) {
            inventory.close();
            throw Input.unreadable(name, e);
        }
    }

    /** Owns the stream. It reads an archive to its end now, and of one log no more than it takes to tell that. */
    public static Artifact open(InputStream stream, String name, Path scratch) {
        Inventory inventory = new Inventory(scratch);
        try {
            Optional<Unwrapped> log = inventory.addStream(new MemberName(name, null), stream);
            return log.isPresent()
                    ? new Artifact(name, inventory, List.of(Member.streamed(name, log.get())))
                    : of(name, inventory);
        } catch (IOException | InputException e) {
            inventory.close();
            IOUtils.closeQuietly(stream);
            throw Input.unreadable(name, e);
        }
    }

    /** The size of a file or of all in a folder. Empty for a pipe, and 0 for what cannot be read. */
    public static OptionalLong bytesAt(Path path) {
        return FolderFiles.bytesAt(path);
    }

    private static Artifact of(String name, Inventory inventory) {
        List<MemberFile> files = inventory.files();
        boolean oneFile = files.size() == 1 && files.get(0).name().shown().equals(name);
        List<Member> members = oneFile ? List.of(Member.of(name, files.get(0))) : ResultsFolder.group(inventory);
        if (members.size() > Limits.ARTIFACT_MEMBERS) {
            throw new InputException(
                    "it has more members than the limit of %d; name the logs in it".formatted(Limits.ARTIFACT_MEMBERS));
        }
        return new Artifact(name, inventory, members);
    }

    /** Whether it is one log or one results folder, and no collection of them. */
    public boolean isPlain() {
        return plain;
    }

    /**
     * The default job of its runs, which makes them one build; null if it is plain. It is known from the first log on,
     * and follows that log's path and bytes, so what is added to a folder later joins the same build.
     */
    public @Nullable String job() {
        return job;
    }

    /** How much of it has been read, from 0 to 1. Any thread may ask. */
    public double fractionRead() {
        return totalBytes == 0 ? 0 : Math.min(1, (double) readBytes.get() / totalBytes);
    }

    /** Reads it, once. A null format is detected. Throws InputException if it holds no log, or is one that is refused. */
    public void read(@Nullable Format format, Visitor visitor) {
        inventory.passedOver().forEach(passed -> visitor.passedOver(passed.name(), passed.reason()));
        inventory.problems().forEach(visitor::unreadable);
        boolean accountedFor = !inventory.problems().isEmpty();
        for (Member member : members) {
            if (visitor.hasStopped()) {
                return;
            }
            long before = readBytes.get();
            accountedFor |= visit(member, format, visitor);
            readBytes.set(before + member.bytes());
        }
        if (!accountedFor) {
            throw new InputException("cannot read %s: it holds no log in a format that clpulse knows (tried %s)%s"
                    .formatted(
                            name,
                            format == null ? Format.labels() : format.label(),
                            format == null ? "; if it does, name the format with --from" : ""));
        }
    }

    @Override
    public void close() {
        inventory.close();
    }

    /** Returns false for a member that is passed over. */
    private boolean visit(Member member, @Nullable Format format, Visitor visitor) {
        try {
            if (!visitor.wants(member)) {
                nameJob(member);
                return true;
            }
            try (Input input = member.open(format, readBytes::addAndGet)) {
                nameJob(member);
                visitor.log(member, input);
            }
        } catch (InputException e) {
            if (plain) {
                throw e;
            }
            if (e.getCause() instanceof NoLogException noLog) {
                visitor.passedOver(member.name(), noLog.reason());
                return false;
            }
            // The inventory has reported a damaged member.
            if (!member.isDamaged()) {
                visitor.unreadable(e);
            }
        }
        return true;
    }

    private void nameJob(Member first) {
        if (job == null && !plain) {
            String unique =
                    Fingerprint.ofLog(first).orElseGet(() -> UUID.randomUUID().toString());
            job = ArtifactJob.of(name, unique);
        }
    }
}
