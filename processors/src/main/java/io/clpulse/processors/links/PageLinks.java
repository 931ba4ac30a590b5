package io.clpulse.processors.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;

/** The addresses of views on a server's page. */
public final class PageLinks {
    private PageLinks() {}

    public static String alert(URI page, String alertId) {
        return root(page) + "/alerts/" + alertId;
    }

    /** The build that a run belongs to. */
    public static String buildOf(URI page, String runId) {
        return root(page) + "/build?of=run:" + URLEncoder.encode(runId, UTF_8);
    }

    private static String root(URI page) {
        return page.toString().replaceFirst("/*$", "");
    }
}
