package io.clpulse.cli.setup;

import static java.util.stream.Collectors.joining;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.options.KafkaOptions;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.process.Installation;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.ingest.delivery.ArchivePlace;
import io.clpulse.ingest.delivery.ServerDestination;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        sortOptions = false,
        description = "Check Java, OpenCL, tracing, the broker, the data folder and a bucket, and say how to fix them.")
public final class DoctorCommand implements Callable<Integer> {
    private static final long LEAST_HEAP_MIB = 400;

    @Mixin
    DataOptions data;

    @Mixin
    KafkaOptions kafka;

    @Option(names = "--server", paramLabel = "URL", description = "A clpulse server to check instead of a broker.")
    @Nullable
    URI server;

    @Option(names = "--token", paramLabel = "TOKEN", description = "That server's write token.")
    @Nullable
    String token;

    @Mixin
    FormatOption format;

    private final List<List<@Nullable Object>> rows = new ArrayList<>();
    private boolean failed;

    private interface Check {
        Checkup run() throws IOException, InterruptedException;
    }

    @Override
    public Integer call() throws InterruptedException {
        Optional<KafkaSettings> cluster = kafka.settings();
        if (server != null && cluster.isPresent()) {
            throw new InputException("--server and --kafka both say where results go. Give one of them.");
        }
        ServerDestination remote = server == null ? null : new ServerDestination(server, token);
        LoaderCheck loader = new LoaderCheck();
        check("java", DoctorCommand::java);
        check("loader", loader::loader);
        boolean hasDevice = check("devices", DoctorCommand::devices);
        check(
                "layer",
                () -> hasDevice
                        ? loader.layer()
                        : Checkup.warn("a loader takes no layer until it has a driver", "Fix the devices first."));
        check("broker", () -> remote == null ? broker(cluster) : server(remote));
        boolean archives = remote == null && Installation.hasServer();
        check("data", () -> FolderCheck.of(data.folder(), archives));
        if (archives && data.folder().archivePlace() instanceof ArchivePlace.InBucket) {
            check("bucket", () -> BucketCheck.of(data.folder()));
        }
        if (format.format() != TableFormat.TABLE) {
            format.print(new Table(List.of("check", "status", "finding", "remedy"), rows));
        }
        return failed ? ExitStatus.ENVIRONMENT : ExitStatus.OK;
    }

    /** Returns whether it passed. */
    private boolean check(String name, Check check) throws InterruptedException {
        Checkup finding;
        try {
            finding = check.run();
        } catch (EnvironmentException | InputException e) {
            finding = Checkup.of(e);
        } catch (IOException e) {
            finding = Checkup.fail(Problems.reason(e), "See that the folder can be written and has room.");
        }
        failed |= finding.health() == Checkup.Health.FAIL;
        String status = Names.of(finding.health());
        rows.add(Arrays.asList(name, status, finding.text(), finding.remedy()));
        if (format.format() == TableFormat.TABLE) {
            printLine(status, name, finding.text());
            if (finding.remedy() != null) {
                printLine("", "", finding.remedy());
            }
        }
        return finding.health() != Checkup.Health.FAIL;
    }

    private static void printLine(String status, String name, String text) {
        Terminal.out()
                .printf("%-4s  %-7s  %s%n", status, name, TerminalText.safe(text))
                .flush();
    }

    private static Checkup java() {
        long heapMib = Runtime.getRuntime().maxMemory() >> 20;
        String text = "%s in %s, with up to %d MiB of heap"
                .formatted(System.getProperty("java.version"), System.getProperty("java.home"), heapMib);
        if (ModuleLayer.boot().findModule("jdk.unsupported").isEmpty()) {
            return Checkup.fail(text + "; it lacks jdk.unsupported", "Point JAVA_HOME at a whole Java runtime.");
        }
        return Installation.hasServer() && heapMib < LEAST_HEAP_MIB
                ? Checkup.warn(text, "The pipeline needs more for large runs: set CLPULSE_JAVA_OPTS=-Xmx512m.")
                : Checkup.ok(text);
    }

    private static Checkup devices() {
        return Checkup.ok(WorkerPool.listDevices().stream()
                .map(device -> "%s (%s, driver %s)".formatted(device.name(), device.type(), device.driverVersion()))
                .collect(joining("; ")));
    }

    private static Checkup broker(Optional<KafkaSettings> cluster) throws IOException, InterruptedException {
        if (cluster.isPresent()) {
            return ClusterCheck.of(cluster.get());
        }
        return Installation.hasServer()
                ? EmbeddedCheck.run()
                : Checkup.warn(
                        "the slim executor has none of its own", "Give --kafka or --server, or record with --out.");
    }

    /** Asking after a run that does not exist needs the write token, and changes nothing. */
    private static Checkup server(ServerDestination remote) {
        remote.isSafe(UUID.randomUUID().toString(), 0);
        return Checkup.ok(remote.identity() + " takes runs from here");
    }
}
