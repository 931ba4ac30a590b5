package io.clpulse.cli.setup;

import io.clpulse.cli.terminal.Terminal;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/** Opens a page where there is a desktop. java.awt.Desktop would need a runtime that is not headless. */
final class Browser {
    private Browser() {}

    static void open(URI page) {
        program(System.getenv()).ifPresent(program -> {
            try {
                new ProcessBuilder(program, page.toString())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start();
            } catch (IOException e) {
                Terminal.warn("cannot start " + program + ", so open the page yourself.");
            }
        });
    }

    private static Optional<String> program(Map<String, String> environment) {
        String chosen = environment.getOrDefault("BROWSER", "");
        if (!chosen.isEmpty()) {
            return Optional.of(chosen);
        }
        if (System.getProperty("os.name").startsWith("Mac")) {
            return Optional.of("open");
        }
        boolean desktop = environment.containsKey("DISPLAY") || environment.containsKey("WAYLAND_DISPLAY");
        return desktop ? Optional.of("xdg-open") : Optional.empty();
    }
}
