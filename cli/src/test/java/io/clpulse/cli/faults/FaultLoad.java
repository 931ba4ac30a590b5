package io.clpulse.cli.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.process.Logging;
import io.clpulse.ingest.delivery.Courier;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.Handover;
import io.clpulse.ingest.delivery.ServerDestination;
import io.clpulse.ingest.delivery.Shipper;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaDestination;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.ingest.publish.Ticker;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.server.pipeline.CommandPipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * An executor that publishes made-up runs one after another, through the publisher and couriers of the real commands.
 * It reports what was accepted on standard output. On standard input, "hold" keeps the present run open, "go" undoes
 * that, and "end" makes it finish its run and wait for delivery.
 */
public final class FaultLoad {
    /** Each lane has these tests, which break for good one after another, each for a cause of its own. */
    private static final List<String> TESTS = List.of("add", "mad", "fma", "dot", "clz", "hadd", "rotate", "select");

    private static final int RUNS_PER_LANE = 30;
    private static final int RUNS_BETWEEN_BREAKS = 3;
    private static final int FIRST_BREAK = 6;
    /** Two cores that also run the brokers and a store must have time left to catch up after a fault. */
    private static final Duration TEST_TIME = Duration.ofMillis(500);

    private final DataFolder folder;
    private final Publisher publisher;
    private volatile String order = "go";

    private FaultLoad(DataFolder folder, SpoolAddress address) {
        this.folder = folder;
        this.publisher = Publisher.spooling(folder.spools(), Clock.systemUTC(), address, spool -> {});
    }

    /** Takes the data folder, the suite, the first position, and a server's URL, brokers, or "embedded". */
    public static void main(String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, failure) -> Runtime.getRuntime().halt(ExitStatus.report(failure)));
        DataFolder folder = DataFolder.at(Path.of(arguments[0]));
        folder.prepare();
        Logging.silence();
        Logging.toFileIn(folder.logs());
        SpoolAddress address = address(arguments[3]);
        FaultLoad workload = new FaultLoad(folder, address);
        new Thread(() -> {
                    new BufferedReader(new InputStreamReader(System.in, UTF_8))
                            .lines()
                            .forEach(line -> workload.order = line);
                    Runtime.getRuntime().halt(ExitStatus.ENVIRONMENT);
                })
                .start();
        try (Handover delivery = new Handover(folder, courier(folder, address))) {
            List<Spool> spools = new ArrayList<>();
            for (long position = Long.parseLong(arguments[2]); !workload.order.equals("end"); position++) {
                spools.add(workload.run(arguments[1], position));
            }
            delivery.await(spools, Waits.PATIENCE);
        }
        Runtime.getRuntime().halt(ExitStatus.OK);
    }

    private static SpoolAddress address(String target) {
        if (target.equals("embedded")) {
            return SpoolAddress.LOCAL;
        }
        return target.startsWith("http") ? SpoolAddress.server(URI.create(target)) : SpoolAddress.kafka(target);
    }

    private static Courier courier(DataFolder folder, SpoolAddress address) {
        if (address.equals(SpoolAddress.LOCAL)) {
            CommandPipeline pipeline =
                    new CommandPipeline(PipelineSettings.whole(folder, Optional.empty(), NotifyConfig.NONE));
            AtomicBoolean reported = new AtomicBoolean();
            Ticker.start("report", () -> {
                if (pipeline.isRunning() && !reported.getAndSet(true)) {
                    System.out.println("pipeline");
                }
                return false;
            });
            return pipeline;
        }
        Map<SpoolAddress, KafkaAccess> connected = new HashMap<>();
        return new Shipper(
                folder.spools(),
                (spool, to) -> address.takes(to),
                address.kind() == SpoolAddress.Kind.SERVER
                        ? new ServerDestination(URI.create(address.place()), null)
                        : new KafkaDestination(() -> connected.computeIfAbsent(
                                address, to -> new KafkaAccess(KafkaSettings.of(to.place(), Lab.PARTITIONS)))),
                Clock.systemUTC());
    }

    private Spool run(String suite, long position) {
        RunInfo labels = new RunInfo();
        labels.setSuite(suite);
        labels.setDevice("gpu-" + position / RUNS_PER_LANE);
        labels.setPosition(position);
        OpenRun run = publisher.open(labels, new RunInfo());
        Spool spool = new Spool(folder.spools(), run.id());
        Random random = new Random(position);
        for (int index = 0; index < TESTS.size(); index++) {
            String test = TESTS.get(index);
            run.emit(new TestStarted(test, null, 1));
            launch(run, spool, test, 1 + random.nextInt(100));
            boolean broken = position % RUNS_PER_LANE >= FIRST_BREAK + RUNS_BETWEEN_BREAKS * index;
            Verdict verdict = Payloads.verdict(test, null, 1, broken ? Status.FAIL : Status.PASS);
            verdict.setMessage(broken ? test + " gives a wrong result" : null);
            run.emit(verdict);
        }
        while (order.equals("hold")) {
            launch(run, spool, null, 3);
            System.out.println("held " + run.id());
        }
        run.finish(Ending.COMPLETED);
        System.out.println("finished %s %d".formatted(run.id(), run.lastSeq()));
        return spool;
    }

    /** A launch starts at a time that follows from its seq, by which the audit knows that it is the right one. */
    private static void launch(OpenRun run, Spool spool, String test, int count) {
        synchronized (run) {
            for (int index = 0; index < count; index++) {
                Launch launch = Payloads.launch(test, null, 1, Payloads.KERNEL_COMMAND);
                launch.setKernel("kernel_" + index % 3);
                launch.setStartNs(1000 * (run.lastSeq() + 1));
                launch.setEndNs(launch.getStartNs() + 500);
                run.emit(launch);
            }
            run.flush();
            System.out.println("accepted %s %d %d"
                    .formatted(run.id(), run.lastSeq(), spool.file().toFile().length()));
        }
        LockSupport.parkNanos(TEST_TIME.toNanos());
    }
}
