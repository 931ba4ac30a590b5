package io.clpulse.executor.wrap;

import static java.util.Objects.requireNonNull;

import io.clpulse.executor.host.DriverVariables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Puts our plug-in where a pytest finds it: on PYTHONPATH, as an installed package. Naming it in PYTEST_PLUGINS would
 * break a pytest whose script replaces PYTHONPATH.
 */
final class PytestPlugin {
    /** Its value is what the plug-in does: run or list. Without it, nothing. */
    static final String MODE = "CLPULSE_PYTEST";

    private static final String MODULE = "clpulse_pytest";
    private static final String PATH = "PYTHONPATH";

    private PytestPlugin() {}

    /** The plug-in is unpacked beside the pipe, and goes with it. */
    static void addTo(ProcessBuilder builder, Path pipe) throws IOException {
        Map<String, String> environment = builder.environment();
        List<String> command = builder.command();
        if (!environment.containsKey(MODE) && command.stream().noneMatch(word -> word.startsWith(MODE + "="))) {
            return;
        }
        Path folder = pipe.resolveSibling(pipe.getFileName() + "-pytest");
        if (!Files.exists(folder)) {
            unpack(folder);
        }
        environment.put("CLPULSE_OUTPUT", pipe.toString());
        environment.put(PATH, after(environment.getOrDefault(PATH, ""), folder));
        for (int index = 1; index < command.size(); index++) {
            boolean behindEnv = command.subList(0, index).stream().anyMatch(word -> word.matches("(.*/)?env"));
            if (behindEnv && command.get(index).startsWith(PATH + "=")) {
                command.set(index, PATH + "=" + after(command.get(index).substring(PATH.length() + 1), folder));
            }
        }
    }

    /** For a command that is pytest itself, which may be told to load no installed plug-in. */
    static void insist(ProcessBuilder builder) {
        String off = "PYTEST_DISABLE_PLUGIN_AUTOLOAD";
        if (!builder.environment().getOrDefault(off, "").isEmpty()
                || builder.command().stream().anyMatch(word -> word.matches(off + "=.+|--disable-plugin-autoload"))) {
            builder.environment().merge("PYTEST_PLUGINS", MODULE, (others, ours) -> others + "," + ours);
        }
    }

    private static String after(String path, Path folder) {
        return path.isEmpty() ? folder.toString() : path + ":" + folder;
    }

    private static void unpack(Path folder) throws IOException {
        Path facts = Files.createDirectories(folder.resolve(MODULE + "-1.dist-info"));
        Files.writeString(facts.resolve("METADATA"), "Metadata-Version: 2.1\nName: clpulse-pytest\nVersion: 1\n");
        Files.writeString(facts.resolve("entry_points.txt"), "[pytest11]\n%1$s = %1$s\n".formatted(MODULE));
        // The process's own value would name the trace layer.
        Files.write(
                folder.resolve("variables.txt"),
                DriverVariables.names().stream()
                        .filter(name -> !name.equals("OPENCL_LAYERS"))
                        .toList());
        try (InputStream source = requireNonNull(PytestPlugin.class.getResourceAsStream(MODULE + ".py"))) {
            Files.copy(source, folder.resolve(MODULE + ".py"));
        }
    }
}
