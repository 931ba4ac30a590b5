package io.clpulse.benchmarks.year;

import io.clpulse.benchmarks.web.Server;
import io.clpulse.benchmarks.year.KeptArchives.Name;
import io.clpulse.cli.process.Logging;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.storage.Archive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Builds a lab's year, and holds questions and a server on it to their targets. Exits with 1 on a miss. */
@Command(name = "scripts/benchmark year", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Main implements Callable<Integer> {
    private final Scorecard scores = new Scorecard();

    @Option(names = "--folder", description = "Where the archives are kept for the next time.")
    Path folder = Path.of("target", "year");

    @Option(names = "--builds", description = "Each is a run in every lane.")
    int builds = Lab.BUILDS_A_YEAR;

    @Option(names = "--tests", description = "The verdicts, and the launches, of a run.")
    int tests = 1000;

    @Option(names = "--released", description = "Start from archives as release 0.1.0 leaves them.")
    boolean released;

    @Parameters(paramLabel = "PART", description = "All by default. The first three only build an archive.")
    List<Part> parts = List.of(Part.values());

    enum Part {
        YEAR,
        HUNDREDTH,
        LANE,
        CHECK,
        COMMANDS,
        ROUTES,
        PAGE,
        RESTART,
        OVERLOAD,
        IDLE,
        BUCKET
    }

    private Main() {}

    public static void main(String[] arguments) {
        Logging.silence();
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        Lab lab = new Lab(builds, tests);
        KeptArchives kept = new KeptArchives(folder, lab, released);
        for (Name name : Name.values()) {
            if (wants(Part.valueOf(name.name()))) {
                kept.get(name);
            }
        }
        Path scratch = Files.createTempDirectory(kept.folder(), "scratch");
        try {
            if (wants(Part.CHECK)) {
                Faithfulness.check(scratch, scores);
            }
            if (wants(Part.BUCKET)) {
                Path own = Files.createDirectory(scratch.resolve("bucket"));
                OnBucket.measure(kept.copy(Name.LANE, own), own, new Asking(lab, scores), scores);
            }
            if (wants(Part.COMMANDS, Part.ROUTES, Part.PAGE, Part.RESTART, Part.OVERLOAD, Part.IDLE)) {
                List<List<String>> before = List.of(kept.inventory(Name.YEAR), kept.inventory(Name.LANE));
                measure(lab, kept.copy(Name.YEAR, scratch), kept.copy(Name.LANE, scratch));
                scores.heading("Afterwards");
                scores.require(
                        "the kept archives",
                        before.equals(List.of(kept.inventory(Name.YEAR), kept.inventory(Name.LANE))),
                        "unchanged");
                System.out.printf("%nTargets missed: %d%n", scores.misses());
            }
        } finally {
            FileUtils.deleteDirectory(scratch.toFile());
        }
        return scores.misses() == 0 ? 0 : 1;
    }

    private void measure(Lab lab, Path year, Path lane) throws IOException, InterruptedException, ExecutionException {
        Asking asking = new Asking(lab, scores);
        if (released) {
            Adoption.check(year, lane, asking, scores);
        }
        if (wants(Part.COMMANDS)) {
            asking.commands(year, lane);
        }
        if (wants(Part.ROUTES)) {
            try (Server ofYear = new Server(year);
                    Server ofLane = new Server(lane)) {
                asking.routes(ofYear, ofLane);
                new Serving(lab, ofYear, scores).memory();
            }
        }
        if (wants(Part.PAGE)) {
            try (Server server = new Server(year, Map.of("CLPULSE_NO_ICEBERG", "true"))) {
                AcrossLanes.measure(lab, server, scores);
            }
        }
        if (wants(Part.RESTART, Part.OVERLOAD, Part.IDLE)) {
            Archive archive = Archive.open(DataFolder.at(year).archive());
            long startNs = System.nanoTime();
            try (Server server = new Server(year)) {
                scores.heading("A server starts on the year");
                scores.note("it is ready", Scorecard.secondsSince(startNs));
                Serving serving = new Serving(lab, server, scores);
                if (wants(Part.RESTART)) {
                    serving.judgeEveryLane(archive);
                    serving.memory();
                }
                if (wants(Part.OVERLOAD)) {
                    serving.overload();
                    serving.memory();
                }
                if (wants(Part.IDLE)) {
                    serving.idle();
                    serving.memory();
                }
            }
        }
    }

    private boolean wants(Part... any) {
        return Stream.of(any).anyMatch(parts::contains);
    }
}
