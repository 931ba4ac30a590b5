package io.clpulse.cli.setup;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.clpulse.cli.Launcher;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class DoctorIT {
    @TempDir
    Path folder;

    @Test
    void everyCheckPassesOnAWorkingMachine() {
        Map<Object, Object> statuses = Launcher.in(folder).run("doctor", "--format", "json").rows().stream()
                .collect(toMap(row -> row.get("check"), row -> row.get("status")));

        assertThat(statuses).containsOnlyKeys("java", "loader", "devices", "layer", "broker", "data");
        assertThat(statuses)
                .containsAllEntriesOf(Map.of("loader", "ok", "devices", "ok", "layer", "ok", "broker", "ok"));
    }

    @Test
    void eachFaultIsReportedWithItsRemedy() throws IOException {
        HttpServer refusing = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        refusing.createContext("/", exchange -> {
            exchange.sendResponseHeaders(401, -1);
            exchange.close();
        });
        refusing.start();
        try {
            Launcher.Result result = Launcher.in(folder)
                    .with(
                            "OCL_ICD_VENDORS",
                            Files.createDirectory(folder.resolve("no drivers")).toString())
                    .run(
                            "doctor",
                            "--data=" + Files.createFile(folder.resolve("a file")),
                            "--server=http://127.0.0.1:" + refusing.getAddress().getPort());

            assertThat(result.status()).isEqualTo(3);
            assertThat(result.out())
                    .containsPattern("fail +devices +no OpenCL driver.*\n.*pocl-opencl-icd")
                    .containsPattern("warn +layer .*\n +Fix the devices first")
                    .containsPattern("fail +broker .*\n.*token")
                    .containsPattern("fail +data .*\n.*--data");
        } finally {
            refusing.stop(0);
        }
    }
}
