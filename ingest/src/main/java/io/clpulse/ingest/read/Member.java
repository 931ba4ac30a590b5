package io.clpulse.ingest.read;

import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** What may become one run of an artifact: a file, a stream, or the files of an interrupted piglit run. */
public final class Member {
    private final String name;
    private final List<MemberFile> files;
    private final Opener opener;

    private interface Opener {
        Input open(@Nullable Format format, LongConsumer onRead) throws IOException;
    }

    private Member(String name, List<MemberFile> files, Opener opener) {
        this.name = name;
        this.files = files;
        this.opener = opener;
    }

    static Member of(String name, MemberFile file) {
        return new Member(
                name,
                List.of(file),
                (format, onRead) ->
                        Input.open(counted(file.open(), onRead), file.name().shown(), format));
    }

    static Member streamed(String name, Unwrapped contents) {
        return new Member(name, List.of(), (format, onRead) -> Input.open(contents, name, format));
    }

    /** The metadata comes first. Each test's file is read twice, so each reading counts for half. */
    static Member interrupted(String name, List<MemberFile> files) {
        return new Member(
                name,
                files,
                (format, onRead) -> Input.ofInterruptedPiglit(
                        name,
                        files.stream()
                                .<IOSupplier<InputStream>>map(
                                        file -> () -> counted(file.source().get(), count -> onRead.accept(count / 2)))
                                .toList()));
    }

    /** The artifact's name and its own, as in logs.zip!/shard-1/tests.log: the source of its run. */
    public String name() {
        return name;
    }

    /** None for a stream. */
    List<MemberFile> files() {
        return files;
    }

    long bytes() {
        return files.stream().mapToLong(MemberFile::bytes).sum();
    }

    boolean isDamaged() {
        return files.stream().anyMatch(file -> file.damage() != null);
    }

    /** Throws {@link InputException} if it is refused. */
    Input open(@Nullable Format format, LongConsumer onRead) {
        try {
            return opener.open(format, onRead);
        } catch (IOException e) {
            throw Input.unreadable(name, e);
        }
    }

    private static InputStream counted(InputStream stream, LongConsumer onRead) {
        return new ProxyInputStream(stream) {
            @Override
            protected void afterRead(int count) {
                onRead.accept(Math.max(0, count));
            }
        };
    }
}
