package io.clpulse.benchmarks.race;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tests of piglit's {@code cl} profile, with the options that choose them there. */
public record PiglitCourse(List<String> options, List<String> arguments, double target) implements Course {
    @Override
    public String peer() {
        return "piglit run";
    }

    /** Its results are left uncompressed, which is in its favour. */
    @Override
    public double runPeer(Track track) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("piglit", "run", "cl"));
        command.addAll(options);
        command.addAll(List.of("-o", track.folder().resolve("piglit").toString()));
        ProcessBuilder piglit = new ProcessBuilder(command);
        piglit.environment().put("PIGLIT_COMPRESSION", "none");
        return track.seconds(piglit, 1);
    }

    @Override
    public Map<String, String> verdicts(Track track) throws IOException {
        Map<String, String> verdicts = new TreeMap<>();
        track.json("piglit/results.json")
                .get("tests")
                .properties()
                .forEach(test -> verdicts.put(
                        test.getKey(), test.getValue().get("result").asText()));
        return verdicts;
    }
}
