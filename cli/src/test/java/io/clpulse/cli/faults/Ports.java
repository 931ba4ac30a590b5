package io.clpulse.cli.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Free loopback ports below the range that Linux hands out, so that nobody is given one while its owner is dead. */
final class Ports {
    static final String HOST = "127.0.0.1";

    private static final AtomicInteger NEXT = new AtomicInteger(20_000 + 100 * new Random().nextInt(100));

    private Ports() {}

    static int free() {
        while (true) {
            try (ServerSocket socket = new ServerSocket(NEXT.getAndIncrement(), 1, InetAddress.getByName(HOST))) {
                return socket.getLocalPort();
            } catch (BindException taken) {
                continue;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
