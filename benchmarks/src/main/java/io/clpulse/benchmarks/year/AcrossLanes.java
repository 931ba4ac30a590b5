package io.clpulse.benchmarks.year;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.benchmarks.web.Server;
import io.clpulse.benchmarks.web.Stopwatch;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** How long the page's views across lanes take to open. Each round asks about another build, test or kernel. */
final class AcrossLanes {
    private static final int ROUNDS = 6;
    private static final double MOST_SECONDS = 1;

    private record View(String name, IntFunction<String> address, List<String> drawn) {}

    private AcrossLanes() {}

    static void measure(Lab lab, Server server, Scorecard scores) {
        IntFunction<String> test = round -> URLEncoder.encode(lab.testName(10 * round, 0), UTF_8);
        List<View> views = List.of(
                new View(
                        "a build",
                        round -> "/build?of=position:" + (lab.builds() - 7 * round),
                        List.of(".gate", ".matrix .cell")),
                new View(
                        "a test",
                        round -> "/test?test=" + test.apply(round),
                        List.of(".matrix .cell", ".chart canvas")),
                new View(
                        "a kernel",
                        round -> "/kernel?name=" + lab.kernelName(round * lab.tests() / ROUNDS),
                        List.of("tbody button", ".chart canvas")),
                new View(
                        "a search",
                        round -> "/search?search=" + test.apply(round),
                        List.of(".pairs .list a", "main:not(:has(.loading))")),
                new View("the alerts by cause", round -> "/alerts", List.of("main:not(:has(.loading)) .filters")));
        scores.heading("The page opens a view across lanes");
        try (Stopwatch browser = new Stopwatch()) {
            for (View view : views) {
                List<Double> seconds = IntStream.range(0, ROUNDS)
                        .mapToObj(round -> browser.millisecondsUntil(
                                        server.url() + view.address().apply(round), view.drawn())
                                / 1e3)
                        .toList();
                scores.note(view.name() + ", the first time", seconds.get(0));
                scores.atMost(
                        view.name() + ", median of five others",
                        Scorecard.percentile(seconds.subList(1, ROUNDS), 50),
                        MOST_SECONDS,
                        "s");
            }
        }
    }
}
