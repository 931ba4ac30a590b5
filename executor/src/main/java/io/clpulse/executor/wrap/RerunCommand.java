package io.clpulse.executor.wrap;

import io.clpulse.executor.host.DriverVariables;
import io.clpulse.executor.host.ShellWords;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line for a shell that runs a command as it ran here: in its folder, with its driver and on its device. */
final class RerunCommand {
    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Za-z_]\\w*)=(.*)", Pattern.DOTALL);
    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i)TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|COOKIE|APIKEY|WEBHOOK|(?:^|_)(?:KEY|PASS|PAT|AUTH\\w*)(?:_|$)");
    private static final Pattern URL_WITH_USER = Pattern.compile("://[^/\\s]*@");

    private RerunCommand() {}

    /** Of the variables that choose a device, it sets those of these families. */
    static String of(Surroundings around, List<String> command, Collection<ChosenDevice.Family> families) {
        Map<String, String> variables = new TreeMap<>(DriverVariables.of(around.environment()));
        variables.putAll(around.variables().set());
        Optional.ofNullable(around.device()).ifPresent(chosen -> {
            variables
                    .keySet()
                    .removeAll(chosen.variables(List.of(ChosenDevice.Family.values()))
                            .keySet());
            variables.putAll(chosen.variables(families));
        });
        variables.remove(Cts.REPORT);
        List<String> words = new ArrayList<>();
        new TreeSet<>(around.variables().removed()).forEach(name -> words.addAll(List.of("-u", quote(name))));
        variables.forEach((name, value) -> words.add(assignment(name + "=" + value)));
        if (!words.isEmpty()) {
            words.add(0, "env");
        }
        command.stream()
                .filter(word -> !word.startsWith(Cts.REPORT + "="))
                .map(RerunCommand::assignment)
                .forEach(words::add);
        String line = String.join(" ", words);
        // In a subshell, so that pasting it leaves the user where they were.
        return Optional.ofNullable(around.folder())
                .map(Path::toString)
                .map(folder -> "(cd %s && %s)".formatted(quote(folder), line))
                .orElse(line);
    }

    /** A secret is left for the user's own shell to fill in. */
    private static String assignment(String word) {
        Matcher parts = ASSIGNMENT.matcher(word);
        boolean secret = parts.matches()
                && (SECRET_NAME.matcher(parts.group(1)).find()
                        || URL_WITH_USER.matcher(parts.group(2)).find());
        return secret ? "%1$s=\"$%1$s\"".formatted(parts.group(1)) : quote(word);
    }

    private static String quote(String word) {
        return ShellWords.join(List.of(word));
    }
}
