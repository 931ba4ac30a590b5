package io.clpulse.executor.worker;

import io.clpulse.executor.framework.TestExecution;
import io.clpulse.executor.opencl.ApiErrors;
import io.clpulse.executor.opencl.DeviceContext;
import io.clpulse.executor.opencl.Drivers;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import org.jocl.CLException;
import org.jspecify.annotations.Nullable;

/**
 * The process that talks to the driver. Requests come on standard input. Replies go to a socket, because drivers and
 * kernels print to standard output.
 */
final class WorkerMain {
    /** An object stream remembers all that it has carried until it is reset. */
    private static final int REPLIES_BETWEEN_RESETS = 2_000;

    private static final String REMEDY = "install your GPU's OpenCL driver, or PoCL (pocl-opencl-icd) to use the CPU";

    private final ObjectOutputStream replies;
    private long repliesSent;
    private @Nullable DeviceContext context;
    private long testsInContext;

    private WorkerMain(ObjectOutputStream replies) {
        this.replies = replies;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        BlockingQueue<Object> requests = new LinkedBlockingQueue<>();
        Thread listener = new Thread(() -> listen(requests), "requests");
        listener.setDaemon(true);
        listener.start();

        Path scratch = Path.of(arguments[0]);
        SocketChannel socket = SocketChannel.open(WorkerLauncher.address(scratch));
        WorkerMain worker =
                new WorkerMain(new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(socket))));
        Drivers drivers = worker.greet(scratch);
        while (drivers != null) {
            Object request = requests.take();
            if (request instanceof Errand.Order order) {
                worker.serve(drivers, order);
            } else {
                worker.serve(drivers, (Request) request);
            }
        }
    }

    /** Standard input closes when the parent ends, however it ends, and that ends a worker even in a hung kernel. */
    private static void listen(BlockingQueue<Object> requests) {
        try (ObjectInputStream input = new ObjectInputStream(System.in)) {
            while (true) {
                requests.add(input.readObject());
            }
        } catch (IOException | ClassNotFoundException e) {
            Runtime.getRuntime().halt(0);
        }
    }

    private @Nullable Drivers greet(Path scratch) throws IOException {
        linkLoader(scratch);
        try {
            Drivers drivers = Drivers.load();
            String cause = drivers.problems().isEmpty()
                    ? "no OpenCL driver is installed"
                    : "no OpenCL driver has a device (" + String.join("; ", drivers.problems()) + ")";
            send(new Greeting(drivers.devices(), cause + "; " + REMEDY));
            return drivers;
        } catch (CLException e) {
            send(new Greeting(List.of(), ApiErrors.describe(e) + "; check the OpenCL drivers with clinfo"));
        } catch (UnsatisfiedLinkError e) {
            String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            send(new Greeting(
                    List.of(),
                    "cannot load the OpenCL library (" + cause + "); install ocl-icd-libopencl1, then " + REMEDY));
        }
        return null;
    }

    /** JOCL opens libOpenCL.so, a name that only development packages provide. */
    private static void linkLoader(Path scratch) throws IOException {
        Optional<Path> loader = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.library.path", ""))
                .map(folder -> Path.of(folder, "libOpenCL.so.1").toAbsolutePath())
                .filter(Files::exists)
                .findFirst();
        if (loader.isPresent()) {
            Files.createSymbolicLink(scratch.resolve("libOpenCL.so"), loader.get());
        }
    }

    private void serve(Drivers drivers, Request request) {
        long perContext = request.settings().testsPerContext();
        new TestExecution(request.test(), request.settings(), this::send)
                .run(() -> contextFor(drivers, request.device(), perContext), request.firstSubtest());
    }

    private void serve(Drivers drivers, Errand.Order order) {
        send(order.errand().run(() -> contextFor(drivers, order.device(), Long.MAX_VALUE)));
    }

    private DeviceContext contextFor(Drivers drivers, int device, long testsPerContext) {
        DeviceContext current = context;
        if (current != null && (current.device().index() != device || testsInContext >= testsPerContext)) {
            context = null;
            current.close();
        }
        if (context == null) {
            context = drivers.open(device);
            testsInContext = 0;
        }
        testsInContext++;
        return context;
    }

    /** Each reply is flushed, as the very next call may be the one that crashes. */
    private void send(Serializable reply) {
        try {
            if (++repliesSent % REPLIES_BETWEEN_RESETS == 0) {
                replies.reset();
            }
            replies.writeObject(reply);
            replies.flush();
        } catch (IOException parentIsGone) {
            Runtime.getRuntime().halt(0);
        }
    }
}
