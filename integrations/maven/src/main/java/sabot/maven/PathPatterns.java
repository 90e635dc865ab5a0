package sabot.maven;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Muto's way to name files: by a part of the path, or by a regular expression for all of it. */
final class PathPatterns {
    private PathPatterns() {}

    /** Tests relative paths. A pattern may also spell a path from within one of the roots. */
    static Predicate<String> anyOf(List<String> patterns, Path... roots) {
        Predicate<String> any = file -> false;
        for (String pattern : patterns) {
            Predicate<String> whole = asRegex(pattern);
            any = any.or(whole);
            for (Path root : roots) {
                String above = root + "/";
                any = any.or(file -> whole.test(above + file) || endsInFile(pattern, above, file));
            }
        }
        return any;
    }

    /** One glob for just the chosen files, with whole folders by their names to keep it short. */
    static String glob(List<String> files, Predicate<String> isChosen) {
        return globBelow("", files, isChosen);
    }

    // Otherwise "target" would match every file of a project that lies in a folder of that name.
    private static boolean endsInFile(String part, String above, String file) {
        return (above + file).indexOf(part, above.length() - part.length() + 1) >= 0;
    }

    private static Predicate<String> asRegex(String pattern) {
        try {
            return Pattern.compile(pattern).asMatchPredicate();
        } catch (PatternSyntaxException onlyAPart) {
            return path -> false;
        }
    }

    private static String globBelow(String folder, List<String> files, Predicate<String> isChosen) {
        TreeMap<String, List<String>> byEntry = files.stream().collect(groupingBy(
            file -> file.substring(folder.length()).split("/", 2)[0], TreeMap::new, toList()));
        return byEntry.keySet()
            .stream()
            .filter(name -> byEntry.get(name).stream().anyMatch(isChosen))
            .map(name -> globOfEntry(folder, name, byEntry.get(name), isChosen))
            .collect(joining(",", "{", "}"));
    }

    private static String globOfEntry(
        String folder, String name, List<String> files, Predicate<String> isChosen) {
        return files.stream().allMatch(isChosen)
            ? Quoting.glob(name)
            : Quoting.glob(name) + "/" + globBelow(folder + name + "/", files, isChosen);
    }
}
