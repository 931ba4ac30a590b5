package io.clpulse.cli.config;

import io.clpulse.cli.config.Setting.UnsetVariableException;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.processors.notify.NotifyConfig.Route;
import io.clpulse.processors.notify.Receiver;
import io.clpulse.processors.notify.WebhookSigner;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AlertKind;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the config file's receivers, routes and page_url. */
final class NotifySections {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration DEFAULT_GATHER = Duration.ofMinutes(15);
    private static final Pattern ANY_NAME = Pattern.compile(".*", Pattern.DOTALL);
    private static final Set<AlertKind> NOTIFIED_KINDS = EnumSet.complementOf(EnumSet.of(AlertKind.SPEEDUP));

    private final Map<String, Setting> sections;
    private final Map<String, String> environment;

    NotifySections(Map<String, Setting> sections, Map<String, String> environment) {
        this.sections = sections;
        this.environment = environment;
    }

    NotifyConfig read(Consumer<UnsetVariableException> onUnsetVariable) {
        Setting receiverSection = sections.get("receivers");
        Map<String, Setting> declared = receiverSection == null ? Map.of() : receiverSection.entries();
        List<Receiver> receivers = new ArrayList<>();
        for (Setting receiver : declared.values()) {
            try {
                receivers.add(receiver(receiver));
            } catch (UnsetVariableException e) {
                onUnsetVariable.accept(e);
            }
        }
        Setting routeSection = sections.get("routes");
        List<Route> routes = routeSection == null
                ? List.of()
                : routeSection.items().stream()
                        .map(route -> route(route, declared.keySet()))
                        .toList();
        Setting pageUrl = sections.get("page_url");
        return new NotifyConfig(receivers, routes, pageUrl == null ? null : pageUrl.url(environment));
    }

    private Receiver receiver(Setting receiver) {
        Receiver.Type type = choice(receiver.required("type"), EnumSet.allOf(Receiver.Type.class));
        Map<String, Setting> keys = receiver.entries(
                switch (type) {
                    case WEBHOOK -> List.of("type", "url", "secret", "token", "timeout");
                    case SLACK -> List.of("type", "url", "timeout", "gather");
                    case ALERTMANAGER -> List.of("type", "url", "token", "timeout");
                });
        Duration timeout = timeout(keys.get("timeout"));
        URI url = receiver.required("url").url(environment);
        WebhookSigner signer = type == Receiver.Type.WEBHOOK ? signer(receiver.required("secret")) : null;
        return new Receiver(
                receiver.name(), type, url, signer, token(keys.get("token")), timeout, gather(keys.get("gather")));
    }

    private WebhookSigner signer(Setting setting) {
        try {
            return new WebhookSigner(setting.text(environment));
        } catch (IllegalArgumentException e) {
            throw setting.refused("a secret that starts with whsec_ must go on in base64");
        }
    }

    private @Nullable String token(@Nullable Setting setting) {
        if (setting == null) {
            return null;
        }
        String token = setting.text(environment);
        if (!token.matches("\\p{Graph}+")) {
            throw setting.refused("a token holds only ASCII letters, digits and signs, and no space");
        }
        return token;
    }

    private static Duration timeout(@Nullable Setting setting) {
        if (setting == null) {
            return DEFAULT_TIMEOUT;
        }
        double seconds = setting.text().matches("\\d+(\\.\\d+)?") ? Double.parseDouble(setting.text()) : 0;
        if (seconds < 0.001 || seconds > 600) {
            throw setting.refused("timeout is a number of seconds, above 0 and at most 600");
        }
        return Duration.ofMillis(Math.round(seconds * 1000));
    }

    private static Duration gather(@Nullable Setting setting) {
        if (setting != null && !setting.text().matches("\\d{1,5}")) {
            throw setting.refused("gather is a whole number of seconds, below 100000");
        }
        return setting == null ? DEFAULT_GATHER : Duration.ofSeconds(Long.parseLong(setting.text()));
    }

    private static Route route(Setting route, Set<String> declaredReceivers) {
        Map<String, Setting> keys = route.entries(List.of("suite", "device", "kind", "to"));
        Setting kind = keys.get("kind");
        Set<AlertKind> kinds = kind == null
                ? NOTIFIED_KINDS
                : someItems(kind).stream()
                        .map(item -> choice(item, NOTIFIED_KINDS))
                        .collect(Collectors.toSet());
        Set<String> receivers = new HashSet<>();
        for (Setting name : someItems(route.required("to"))) {
            if (!declaredReceivers.contains(name.text())) {
                throw name.refused("to must name one of the receivers " + declaredReceivers);
            }
            receivers.add(name.text());
        }
        return new Route(pattern(keys.get("suite")), pattern(keys.get("device")), kinds, receivers);
    }

    private static List<Setting> someItems(Setting list) {
        if (list.items().isEmpty()) {
            throw list.refused(list.name() + " is empty, so this route would send nothing");
        }
        return list.items();
    }

    private static Pattern pattern(@Nullable Setting setting) {
        if (setting == null) {
            return ANY_NAME;
        }
        try {
            return Pattern.compile(setting.text());
        } catch (PatternSyntaxException e) {
            throw setting.refused(setting.name() + " is not a regular expression: " + e.getDescription());
        }
    }

    private static <E extends Enum<E>> E choice(Setting setting, Set<E> choices) {
        return choices.stream()
                .filter(choice -> Names.of(choice).equalsIgnoreCase(setting.text()))
                .findAny()
                .orElseThrow(() -> setting.refused(setting.name() + " must be one of "
                        + choices.stream().map(Names::of).collect(Collectors.joining(", "))));
    }
}
