package io.clpulse.ingest.read;

import static java.util.stream.Collectors.groupingBy;

import io.clpulse.schemas.problem.InputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Makes one member of each folder that a piglit or deqp-runner run wrote to. Only the runner's own files belong to it,
 * and only if its results are in its format, so that no other log is lost for lying beside a results.json.
 */
final class ResultsFolder {
    private static final Pattern PIECE = Pattern.compile("\\d{1,18}\\.json");
    private static final Pattern PIGLIT_RESULTS = Pattern.compile("results\\.json(\\.(bz2|gz|xz))?");
    private static final Pattern PIGLIT_JUNIT = Pattern.compile("results\\.xml");
    private static final Pattern PIGLIT_METADATA = Pattern.compile("metadata\\.json");
    private static final Pattern DEQP_RESULTS = Pattern.compile("results\\.csv(\\.zst)?");
    private static final Pattern DEQP_EXTRACTS =
            Pattern.compile("failures\\.csv|junit\\.xml|c\\d+\\.r\\d+\\..*|piglit\\..+\\.log|[^@]+@.+\\.log");

    private final Inventory inventory;
    private final Map<String, List<MemberFile>> byFolder;
    private final Map<MemberName, Member> folders = new HashMap<>();
    private final Set<MemberName> claimed = new HashSet<>();

    private ResultsFolder(Inventory inventory) {
        this.inventory = inventory;
        this.byFolder = inventory.files().stream()
                .collect(groupingBy(file -> file.name().folder()));
    }

    /** The members in the order of their files. What repeats a folder's results is passed over. */
    static List<Member> group(Inventory inventory) {
        ResultsFolder found = new ResultsFolder(inventory);
        found.byFolder.keySet().stream().sorted().forEach(found::examine);
        List<Member> members = new ArrayList<>();
        for (MemberFile file : inventory.files()) {
            Member folder = found.folders.get(file.name());
            if (folder != null) {
                members.add(folder);
            } else if (!found.claimed.contains(file.name())) {
                members.add(Member.of(file.name().shown(), file));
            }
        }
        return members;
    }

    private void examine(String folder) {
        String name = folder.isEmpty() ? "." : StringUtils.removeEnd(StringUtils.chop(folder), "!");
        List<MemberFile> pieces = named(folder + "tests/", PIECE)
                .sorted(Comparator.comparingLong(ResultsFolder::number))
                .toList();
        Optional<MemberFile> metadata = first(folder, PIGLIT_METADATA, Format.PIGLIT_JSON);
        Optional<MemberFile> piglit = first(folder, PIGLIT_RESULTS, Format.PIGLIT_JSON);
        if (metadata.isPresent() && (!pieces.isEmpty() || piglit.isEmpty())) {
            List<MemberFile> files =
                    Stream.concat(metadata.stream(), pieces.stream()).toList();
            files.forEach(file -> claimed.add(file.name()));
            folders.put(metadata.get().name(), Member.interrupted(name, files));
            passOver(piglit.stream(), metadata.get());
            return;
        }
        Optional<MemberFile> deqp = first(folder, DEQP_RESULTS, Format.DEQP_CSV);
        piglit.ifPresent(results -> passOver(Stream.concat(named(folder, PIGLIT_RESULTS), metadata.stream()), results));
        deqp.ifPresent(
                results -> passOver(Stream.concat(named(folder, DEQP_RESULTS), named(folder, DEQP_EXTRACTS)), results));
        piglit.or(() -> deqp)
                .or(() -> named(folder, PIGLIT_JUNIT)
                        .filter(file -> byFolder.getOrDefault(folder, List.of()).size() == 1)
                        .findFirst())
                .ifPresent(results -> folders.put(results.name(), Member.of(name, results)));
    }

    private void passOver(Stream<MemberFile> files, MemberFile results) {
        files.filter(file -> !file.name().equals(results.name()) && claimed.add(file.name()))
                .forEach(file -> inventory.passOver(
                        file.name(),
                        "it belongs to the run of " + results.name().fileName() + " beside it"));
    }

    private Optional<MemberFile> first(String folder, Pattern names, Format format) {
        return named(folder, names)
                .sorted(Comparator.comparing(file -> file.name().shown()))
                .filter(file -> isIn(file, format))
                .findFirst();
    }

    private Stream<MemberFile> named(String folder, Pattern names) {
        return byFolder.getOrDefault(folder, List.of()).stream()
                .filter(file -> names.matcher(file.name().fileName()).matches());
    }

    private static boolean isIn(MemberFile file, Format format) {
        try (Input input = Member.of(file.name().shown(), file).open(null, count -> {})) {
            return input.format() == format;
        } catch (InputException reportedWhenItIsRead) {
            return false;
        }
    }

    private static long number(MemberFile piece) {
        return Long.parseLong(StringUtils.substringBefore(piece.name().fileName(), "."));
    }
}
