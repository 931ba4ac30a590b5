package io.clpulse.storage;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The real disk, with a watcher who is asked before each step and may throw, or let other processes run first. */
final class WatchedProvider extends FileSystemProvider {
    enum Step {
        READ,
        CREATE,
        WRITE,
        SYNC,
        LINK,
        LINKED,
        MOVE,
        DELETE,
        /** A bucket has made a write, and has yet to say so. */
        REPLY
    }

    interface Watcher {
        void before(Step step) throws IOException;
    }

    private final Watcher watcher;
    private final FileSystem fileSystem = new ProviderOnlyFileSystem(this);

    WatchedProvider(Watcher watcher) {
        this.watcher = watcher;
    }

    Path watch(Path real) {
        return proxy(Path.class, new WatchedPath(real));
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        SeekableByteChannel channel =
                Files.newByteChannel(at(options.contains(WRITE) ? Step.CREATE : Step.READ, path), options);
        return proxy(SeekableByteChannel.class, (self, method, arguments) -> {
            if (!method.getName().equals("write")) {
                return invoke(method, channel, arguments);
            }
            // The fault comes after half of the bytes, and so leaves a torn file.
            ByteBuffer bytes = (ByteBuffer) arguments[0];
            int end = bytes.limit();
            int written = channel.write(bytes.limit(end - bytes.remaining() / 2));
            watcher.before(Step.WRITE);
            return written + channel.write(bytes.limit(end));
        });
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return FileChannel.open(at(Step.SYNC, path), options);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path directory, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        try (Stream<Path> listing = Files.list(at(Step.READ, directory))) {
            List<Path> entries = listing.sorted().map(this::watch).toList();
            return new DirectoryStream<>() {
                @Override
                public Iterator<Path> iterator() {
                    return entries.iterator();
                }

                @Override
                public void close() {}
            };
        }
    }

    @Override
    public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
        Files.createDirectory(at(Files.exists(real(directory)) ? Step.READ : Step.CREATE, directory));
    }

    @Override
    public void createLink(Path link, Path existing) throws IOException {
        Files.createLink(at(Step.LINK, link), real(existing));
        watcher.before(Step.LINKED);
    }

    @Override
    public void delete(Path path) throws IOException {
        Files.delete(at(Step.DELETE, path));
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        Files.move(at(Step.MOVE, source), real(target), options);
    }

    @Override
    public boolean isSameFile(Path one, Path other) throws IOException {
        return Files.isSameFile(at(Step.READ, one), real(other));
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        real(path).getFileSystem().provider().checkAccess(at(Step.READ, path), modes);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        return Files.readAttributes(at(Step.READ, path), type, options);
    }

    @Override
    public String getScheme() {
        return "watched";
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path getPath(URI uri) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isHidden(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileStore getFileStore(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    private Path at(Step step, Path path) throws IOException {
        watcher.before(step);
        return real(path);
    }

    private static Path real(Path path) {
        return path instanceof Proxy ? ((WatchedPath) Proxy.getInvocationHandler(path)).real : path;
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(WatchedProvider.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Object invoke(Method method, Object target, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private final class WatchedPath implements InvocationHandler {
        private final Path real;

        WatchedPath(Path real) {
            this.real = real;
        }

        @Override
        public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
            if (method.getName().equals("getFileSystem")) {
                return fileSystem;
            }
            if (arguments != null && arguments[0] instanceof Path other) {
                arguments[0] = real(other);
            }
            Object result = WatchedProvider.invoke(method, real, arguments);
            return result instanceof Path path ? watch(path) : result;
        }
    }
}
