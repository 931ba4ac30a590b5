package io.clpulse.benchmarks.race;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Tests that both clpulse and their own runner can run. */
public interface Course {
    /** The runner's name. */
    String peer();

    /** Runs the tests under their own runner, and returns the seconds that it took. */
    double runPeer(Track track) throws IOException, InterruptedException;

    /** What follows {@code clpulse} to run the same tests. */
    List<String> arguments();

    /** The status that clpulse must give each test, once the peer has run. */
    Map<String, String> verdicts(Track track) throws IOException, InterruptedException;

    /** The figure that the target bounds, as a formula and from one round's seconds. */
    default String figureName() {
        return "ratio";
    }

    default double figure(double ours, double theirs) {
        return ours / theirs;
    }

    double target();
}
