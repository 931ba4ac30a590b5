import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.ParseContext;
import org.apache.avro.Schema;

/**
 * Gives Avro's generated records back the constructors that they had in each release. Avro makes one for all fields,
 * so a new field would break every program that calls it.
 */
public final class ReleasedConstructors {
    private ReleasedConstructors() {}

    /** Takes the folder of released schemas, and that of the generated classes. */
    public static void main(String[] folders) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(folders[0]))) {
            for (Path file : files) {
                ParseContext types = new ParseContext();
                new Schema.Parser(types).parse(file.toFile());
                for (Schema type : types.typesByName().values()) {
                    if (type.getType() == Schema.Type.RECORD) {
                        keep(type, Path.of(folders[1], type.getName() + ".java"));
                    }
                }
            }
        }
    }

    private static void keep(Schema released, Path file) throws IOException {
        String source = Files.readString(file);
        int fields = released.getFields().size();
        Matcher newest = Pattern.compile("public " + released.getName() + "\\((.+)\\) \\{").matcher(source);
        if (!newest.find()) {
            return;
        }
        List<String> parameters = List.of(newest.group(1).split(", ")).subList(0, fields);
        String signature = "public %s(%s) {".formatted(released.getName(), String.join(", ", parameters));
        if (!source.contains(signature)) {
            String body = released.getFields().stream()
                    .map(field -> parameters.get(field.pos()).replaceFirst(".* ", ""))
                    .map(name -> "this.%1$s = %1$s;".formatted(name))
                    .collect(joining(" "));
            String constructor = "  /** With the fields of an earlier release. */\n  %s %s }\n".formatted(signature, body);
            Files.writeString(file, source.substring(0, source.lastIndexOf('}')) + constructor + "}\n");
        }
    }
}
