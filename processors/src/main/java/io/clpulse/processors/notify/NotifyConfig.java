package io.clpulse.processors.notify;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.AlertKind;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who is told about which alerts.
 *
 * @param routes with none, every receiver gets every alert
 * @param pageUrl where people reach the web page, for links
 */
public record NotifyConfig(
        List<Receiver> receivers,
        List<Route> routes,
        @Nullable URI pageUrl) {
    public static final NotifyConfig NONE = new NotifyConfig(List.of(), List.of(), null);

    /** Sends matching alerts to the named receivers. The patterns must match the whole name. */
    public record Route(Pattern suite, Pattern device, Set<AlertKind> kinds, Set<String> receivers) {
        boolean matches(Lane lane, AlertKind kind) {
            return kinds.contains(kind)
                    && suite.matcher(lane.suite()).matches()
                    && device.matcher(lane.device()).matches();
        }
    }

    public NotifyConfig {
        receivers = List.copyOf(receivers);
        routes = List.copyOf(routes);
    }

    boolean sends(Receiver receiver, Lane lane, AlertKind kind) {
        return routes.isEmpty()
                || routes.stream()
                        .anyMatch(route -> route.receivers().contains(receiver.name()) && route.matches(lane, kind));
    }
}
