package io.clpulse.benchmarks.suite;

import static java.util.stream.Collectors.toMap;

import io.clpulse.benchmarks.race.Course;
import io.clpulse.benchmarks.race.Track;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A CTest project whose tests do nothing, so that only the runner's own cost shows. */
record TinyTests(Path build) implements Course {
    private static final int COUNT = 1000;
    private static final double TARGET_MS = 10;
    private static final String PROJECT = """
            cmake_minimum_required(VERSION 3.16)
            project(tiny NONE)
            enable_testing()
            foreach(number RANGE 1 %d)
              add_test(NAME tiny_${number} COMMAND true)
            endforeach()
            """;

    static TinyTests configure(Track track) throws IOException, InterruptedException {
        Path source = Files.createDirectory(track.folder().resolve("tiny"));
        Path build = source.resolve("build");
        Files.writeString(source.resolve("CMakeLists.txt"), PROJECT.formatted(COUNT));
        track.seconds(new ProcessBuilder("cmake", "-S", source.toString(), "-B", build.toString()), 0);
        return new TinyTests(build);
    }

    @Override
    public String peer() {
        return "ctest";
    }

    @Override
    public double runPeer(Track track) throws IOException, InterruptedException {
        return track.seconds(new ProcessBuilder("ctest", "-j", Main.JOBS).directory(build.toFile()), 0);
    }

    @Override
    public List<String> arguments() {
        return List.of("suite", "--jobs", Main.JOBS, build.toString());
    }

    @Override
    public Map<String, String> verdicts(Track track) {
        return IntStream.rangeClosed(1, COUNT).boxed().collect(toMap(number -> "tiny_" + number, number -> "pass"));
    }

    @Override
    public String figureName() {
        return "extra ms a test";
    }

    @Override
    public double figure(double ours, double theirs) {
        return (ours - theirs) * 1000 / COUNT;
    }

    @Override
    public double target() {
        return TARGET_MS;
    }
}
