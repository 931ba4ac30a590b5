package io.clpulse.executor.worker;

import static java.util.Objects.requireNonNull;

import io.clpulse.executor.framework.TestProgress;
import io.clpulse.executor.opencl.Device;
import io.clpulse.schemas.problem.EnvironmentException;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.StandardProtocolFamily;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A worker process, as its parent sees it. One thread uses it at a time; any thread may kill it. */
public final class Worker implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofSeconds(90);
    private static final long EXIT_WAIT_SECONDS = 5;
    private static final long WATCH_INTERVAL_MS = 50;
    private static final ScheduledExecutorService WATCHDOG = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "worker-watchdog");
        thread.setDaemon(true);
        return thread;
    });

    private final Path scratch;
    private final ServerSocketChannel server;
    private final Process process;
    private final WorkerOutput output;
    private final ObjectOutputStream requests;
    private volatile @Nullable SocketChannel socket;
    private @Nullable ObjectInputStream replies;
    private List<Device> devices = List.of();
    private volatile boolean timedOut;

    /** Either side of a conversation with a worker. */
    private interface Exchange<T> {
        T call() throws IOException, ClassNotFoundException;
    }

    private Worker(Map<String, String> environment) throws IOException {
        scratch = Files.createTempDirectory("clpulse");
        server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(WorkerLauncher.address(scratch));
        Path outputFile = Files.createFile(scratch.resolve("output"));
        process = WorkerLauncher.start(scratch, outputFile, environment);
        output = new WorkerOutput(outputFile);
        requests = new ObjectOutputStream(process.getOutputStream());
    }

    /** Starts the process with these variables added to its environment, and does not wait for it. */
    public static Worker launch(Map<String, String> environment) {
        try {
            return new Worker(environment);
        } catch (IOException e) {
            throw new EnvironmentException(
                    "cannot start a worker process (%s); check that %s is writable"
                            .formatted(e, System.getProperty("java.io.tmpdir")),
                    e);
        }
    }

    /** Waits for the drivers to load. There is at least one device, or an EnvironmentException says why not. */
    public List<Device> devices() {
        if (replies == null) {
            Greeting greeting = converse(START_LIMIT, this::accept).orElseThrow(this::failureToStart);
            removeScratch();
            takeOutput();
            if (greeting.devices().isEmpty()) {
                throw new EnvironmentException(greeting.problem());
            }
            devices = greeting.devices();
        }
        return devices;
    }

    /** Passes on the test's progress. Empty means that the worker died or ran out of time: see {@link #death}. */
    public Optional<TestProgress.Stopped> run(Request request, Duration limit, Consumer<TestProgress> listener) {
        ObjectInputStream input = requireNonNull(replies, "the worker has not greeted yet");
        return converse(limit, () -> {
            requests.reset();
            requests.writeObject(request);
            requests.flush();
            while (true) {
                TestProgress progress = (TestProgress) input.readObject();
                if (progress instanceof TestProgress.Stopped stopped) {
                    return stopped;
                }
                listener.accept(progress);
            }
        });
    }

    /** Has the worker do this on the device with that index. Empty is as in {@link #run}. */
    public <T extends Serializable> Optional<T> ask(int device, Errand errand, Class<T> answer, Duration limit) {
        ObjectInputStream input = requireNonNull(replies, "the worker has not greeted yet");
        return converse(limit, () -> {
            requests.reset();
            requests.writeObject(new Errand.Order(device, errand));
            requests.flush();
            return answer.cast(input.readObject());
        });
    }

    /** An excerpt of what the driver and kernels printed since the last call. */
    public String takeOutput() {
        return WorkerOutput.excerpt(wholeOutput());
    }

    public Death death() {
        if (timedOut) {
            return Death.timedOut(wholeOutput());
        }
        return awaitExit()
                ? Death.exited(process.exitValue(), wholeOutput())
                : new Death(Death.Kind.CRASHED, "a garbled reply", takeOutput());
    }

    /** Whether it is fit for another request. */
    public boolean isAlive() {
        return !timedOut && process.isAlive();
    }

    /** The socket is closed too, as a process that is stuck in a kernel driver outlives even SIGKILL. */
    public void kill() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        closeQuietly(server);
        closeQuietly(socket);
    }

    /** Lets an idle worker exit by itself, so that its driver can write out caches and coverage data. */
    @Override
    public void close() {
        closeQuietly(requests);
        awaitExit();
        kill();
        closeQuietly(output);
        removeScratch();
    }

    private Greeting accept() throws IOException, ClassNotFoundException {
        SocketChannel accepted = server.accept();
        socket = accepted;
        server.close();
        ObjectInputStream input = new ObjectInputStream(new BufferedInputStream(Channels.newInputStream(accepted)));
        replies = input;
        return (Greeting) input.readObject();
    }

    private <T> Optional<T> converse(Duration limit, Exchange<T> exchange) {
        long startNs = System.nanoTime();
        ScheduledFuture<?> watch = WATCHDOG.scheduleWithFixedDelay(
                () -> watch(startNs, limit), WATCH_INTERVAL_MS, WATCH_INTERVAL_MS, TimeUnit.MILLISECONDS);
        try {
            return Optional.of(exchange.call());
        } catch (IOException | ClassNotFoundException workerIsGone) {
            return Optional.empty();
        } finally {
            watch.cancel(false);
        }
    }

    private void watch(long startNs, Duration limit) {
        if (Duration.ofNanos(System.nanoTime() - startNs).compareTo(limit) > 0) {
            timedOut = true;
            kill();
        } else if (!process.isAlive()) {
            closeQuietly(server);
        }
        closeQuietly(output::limit);
    }

    private EnvironmentException failureToStart() {
        Death death = death();
        String said =
                death.output().lines().findFirst().map(line -> ": " + line).orElse("");
        return new EnvironmentException(
                "the OpenCL drivers did not load (" + death.cause() + said + "); check them with clinfo");
    }

    private String wholeOutput() {
        try {
            return output.take();
        } catch (IOException e) {
            return "[the output could not be read: " + e + "]";
        }
    }

    private boolean awaitExit() {
        try {
            return process.waitFor(EXIT_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void removeScratch() {
        closeQuietly(() -> {
            try (Stream<Path> files = Files.list(scratch)) {
                files.forEach(file -> closeQuietly(() -> Files.delete(file)));
            }
            Files.delete(scratch);
        });
    }

    /** Tidying up after a process that may already be gone. A failure changes no result. */
    @SuppressWarnings("EmptyCatch")
    private static void closeQuietly(@Nullable Closeable step) {
        try {
            if (step != null) {
                step.close();
            }
        } catch (IOException ignored) {
            // Nothing is left to do about it.
        }
    }
}
