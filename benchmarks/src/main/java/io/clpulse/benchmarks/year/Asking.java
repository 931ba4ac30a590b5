package io.clpulse.benchmarks.year;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.benchmarks.web.Server;
import io.clpulse.schemas.Lane;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Times the questions about one lane and its runs on the year and on that lane alone, and those about the whole lab. */
final class Asking {
    private static final double MOST_RATIO = 1.5;
    private static final double WARM_ROUTE_SECONDS = 0.5;
    private static final double UNFILTERED_SECONDS = 2;
    private static final int COMMAND_ROUNDS = 3;
    private static final int ROUTE_ROUNDS = 7;
    private static final int EXCERPT = 100;

    private static final List<String> LANE_COMMANDS = List.of(
            "report RUN",
            "diff RUN",
            "export RUN",
            "flaky --run RUN",
            "report --suite SUITE --device DEVICE",
            "flaky --suite SUITE --device DEVICE",
            "timing --suite SUITE --device DEVICE",
            "alerts --suite SUITE --device DEVICE",
            "runs --suite SUITE --device DEVICE",
            "expectations flakes --suite SUITE --device DEVICE");
    private static final List<String> LANE_ROUTES = List.of(
            "/runs/RUN",
            "/runs/RUN/failures",
            "/runs/RUN/tests",
            "/runs/RUN/verdicts",
            "/runs/RUN/grid",
            "/runs/RUN/launches",
            "/runs/RUN/timings",
            "/runs/RUN/judgement",
            "/runs/RUN/test?test=TEST",
            "/runs/RUN/history?test=TEST",
            "/runs/RUN/builds",
            "/runs/RUN/log",
            "/diff?after=RUN",
            "/runs?suite=SUITE&device=DEVICE",
            "/flaky?suite=SUITE&device=DEVICE",
            "/trends?suite=SUITE&device=DEVICE",
            "/alerts?suite=SUITE&device=DEVICE");

    private final Lab lab;
    private final Scorecard scores;

    /** Asks one archive. A round of 0 is about the lane's newest run, and each further one about the run before. */
    private interface Asker {
        Reply ask(int round) throws IOException, InterruptedException;
    }

    private record Rounds(List<Reply> replies) {
        double median() {
            return Scorecard.percentile(replies.stream().map(Reply::seconds).toList(), 50);
        }
    }

    Asking(Lab lab, Scorecard scores) {
        this.lab = lab;
        this.scores = scores;
    }

    void commands(Path year, Path lane) throws IOException, InterruptedException {
        scores.heading("Commands about a run or a lane: the year against the lane alone");
        laneCommands(year, Map.of(), lane);
        scores.heading("Commands about the whole lab");
        for (String command : List.of("flaky", "timing")) {
            scores.atMost(command, repeat(command(year, Map.of(), command), COMMAND_ROUNDS), UNFILTERED_SECONDS, "s");
        }
    }

    /** Each is asked once before it is timed, which fills a cache. */
    void laneCommands(Path data, Map<String, String> variables, Path reference)
            throws IOException, InterruptedException {
        for (String command : LANE_COMMANDS) {
            command(data, variables, command).ask(0);
            compare(command, COMMAND_ROUNDS, command(data, variables, command), command(reference, Map.of(), command));
        }
    }

    void laneRoutes(Server server, Server reference) throws IOException, InterruptedException {
        for (String route : LANE_ROUTES) {
            route(server, route).ask(ROUTE_ROUNDS);
            route(reference, route).ask(ROUTE_ROUNDS);
            scores.atMost(
                    "  its own time",
                    compare(route, ROUTE_ROUNDS, route(server, route), route(reference, route)),
                    WARM_ROUTE_SECONDS,
                    "s");
        }
    }

    /** What each command says of the lane and its newest run. */
    Map<String, Reply> answers(Path data) throws IOException, InterruptedException {
        Map<String, Reply> answers = new LinkedHashMap<>();
        for (String command : LANE_COMMANDS) {
            Reply reply = command(data, Map.of(), command).ask(0);
            answered(reply);
            answers.put(command, reply);
        }
        return answers;
    }

    void routes(Server year, Server lane) throws IOException, InterruptedException {
        scores.heading("Warm routes about a run or a lane: the year against the lane alone");
        laneRoutes(year, lane);
        scores.heading("Routes about the whole lab");
        for (String route : List.of("/runs", "/lanes", "/jobs", "/alerts")) {
            scores.atMost(route, repeat(route(year, route), ROUTE_ROUNDS), WARM_ROUTE_SECONDS, "s");
        }
        for (String route : List.of("/flaky", "/trends")) {
            scores.atMost(route + ", the first time", repeat(route(year, route), 1), UNFILTERED_SECONDS, "s");
            scores.atMost(route, repeat(route(year, route), COMMAND_ROUNDS), UNFILTERED_SECONDS, "s");
        }
    }

    static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    /** Takes the two in turn, so that both meet the same machine. Returns the first one's median time. */
    private double compare(String question, int rounds, Asker asked, Asker reference)
            throws IOException, InterruptedException {
        Rounds measured = new Rounds(new ArrayList<>());
        Rounds expected = new Rounds(new ArrayList<>());
        for (int round = 0; round < rounds; round++) {
            Reply first = asked.ask(round);
            Reply second = reference.ask(round);
            if (!answered(first) || !answered(second)) {
                scores.require(question, false, "no answer");
                return Scorecard.NEVER;
            }
            measured.replies().add(first);
            expected.replies().add(second);
        }
        scores.atMost(
                String.format(Locale.ROOT, "%s: %.3f s against %.3f", question, measured.median(), expected.median()),
                measured.median() / expected.median(),
                MOST_RATIO,
                "x");
        // Only the newest run has its whole window behind it in both.
        requireSame(measured.replies().get(0).text(), expected.replies().get(0).text());
        return measured.median();
    }

    private void requireSame(String measured, String expected) {
        int differing = StringUtils.indexOfDifference(measured, expected);
        if (differing >= 0) {
            int from = Math.max(0, differing - EXCERPT / 2);
            scores.require("  the same answer", false, "they differ");
            scores.note("    the first", StringUtils.normalizeSpace(StringUtils.mid(measured, from, EXCERPT)));
            scores.note("    the second", StringUtils.normalizeSpace(StringUtils.mid(expected, from, EXCERPT)));
        }
    }

    private double repeat(Asker asker, int rounds) throws IOException, InterruptedException {
        Rounds all = new Rounds(new ArrayList<>());
        for (int round = 0; round < rounds; round++) {
            Reply reply = asker.ask(round);
            if (!answered(reply)) {
                return Scorecard.NEVER;
            }
            all.replies().add(reply);
        }
        return all.median();
    }

    private boolean answered(Reply reply) {
        if (!reply.succeeded()) {
            scores.note("failed:", StringUtils.abbreviate(StringUtils.normalizeSpace(reply.text()), 2 * EXCERPT));
        }
        return reply.succeeded();
    }

    private Asker command(Path data, Map<String, String> variables, String command) {
        return round -> Reply.ofCommand(
                data,
                variables,
                Stream.of(command.split(" "))
                        .map(word -> filledIn(word, round, UnaryOperator.identity()))
                        .toList());
    }

    private Asker route(Server server, String route) {
        return round -> Reply.ofRoute(server, filledIn(route, round, Asking::encoded));
    }

    private String filledIn(String question, int round, UnaryOperator<String> escape) {
        Lane lane = Lab.lane(0);
        return question.replace("RUN", new LabRun(lab, Math.max(0, lab.builds() - 1 - round), 0).id())
                .replace("SUITE", escape.apply(lane.suite()))
                .replace("DEVICE", escape.apply(lane.device()))
                .replace("TEST", escape.apply(lab.testName(0, LabRun.OFTEN_FLAKY)));
    }
}
