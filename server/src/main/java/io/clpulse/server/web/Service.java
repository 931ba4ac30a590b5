package io.clpulse.server.web;

import io.vertx.ext.web.Router;
import java.util.Optional;

/** What a server offers besides its probes. */
interface Service {
    Optional<String> notReady();

    default void mount(Router router) {}

    default void close() {}
}
