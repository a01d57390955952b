import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Compiles both versions of each Java program in the tests, and runs the lines of values.txt.
 *
 * <p>Run from the repository's root, with the SDK's class path and a folder to write in.
 */
public class Check {
    static final Path RUNTIME = Path.of("tests/edits/runtime");
    static final Path SIX_LANGUAGES = Path.of("tests/six_languages");
    static final Pattern EDIT = Pattern.compile("«(.*?)→(.*?)»", Pattern.DOTALL);

    final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    // Shared, so that the SDK's jars are opened once.
    final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    final List<String> failures = new ArrayList<>();
    final String classPath;
    final Path work;
    int programs;

    Check(String classPath, Path work) {
        this.classPath = classPath;
        this.work = work;
    }

    public static void main(String[] args) throws Exception {
        var check = new Check(args[0], Path.of(args[1]));
        check.compileCases();
        check.compileSixLanguages();
        System.out.println(check.programs + " programs checked");
        check.runValues();
        check.failures.forEach(failure -> System.err.println("FAILED: " + failure));
        System.exit(check.failures.isEmpty() ? 0 : 1);
    }

    static String part(String name) throws IOException {
        return Files.readString(RUNTIME.resolve("java/" + name + ".txt"));
    }

    static Map<String, String> versions(String marked) {
        return Map.of("before", EDIT.matcher(marked).replaceAll("$1"), "after", EDIT.matcher(marked).replaceAll("$2"));
    }

    /** The sections that start with the mark, each as its first line and the rest. */
    static List<String[]> sections(String text, String mark) {
        return Pattern.compile("\n" + mark + " ")
            .splitAsStream("\n" + text)
            .skip(1)
            .map(section -> (section + "\n").split("\n", 2))
            .toList();
    }

    /** A case's sources by path, as tests/edits/compiled.rs lays them out. */
    static Map<String, String> sources(String text) throws IOException {
        var sources = new HashMap<String, String>();
        for (var file : sections(text, "--")) {
            String path = file[0], content = file[1].stripTrailing();
            if (!path.endsWith(".java") || content.isEmpty()) continue;
            if (path.equals("App.java")) content = part(path).replace("BODY", content);
            sources.put(path, path.contains("/") ? content : part("imports") + content);
        }
        return sources;
    }

    void compileCases() throws IOException {
        var cases = sections(Files.readString(RUNTIME.resolve("java.txt")), "==");
        if (cases.isEmpty()) failures.add("java.txt has no cases");
        for (var written : cases) {
            for (var version : versions(written[1]).entrySet()) {
                compile(written[0] + " (" + version.getKey() + ")", sources(version.getValue()));
            }
        }
    }

    void compileSixLanguages() throws IOException {
        if (!Files.isDirectory(SIX_LANGUAGES)) return;
        try (var paths = Files.walk(SIX_LANGUAGES)) {
            for (var path : paths.filter(found -> found.toString().endsWith(".java")).sorted().toList()) {
                var file = path.getFileName().toString();
                for (var version : versions(Files.readString(path)).entrySet()) {
                    compile(path + " (" + version.getKey() + ")", Map.of(file, version.getValue()));
                }
            }
        }
    }

    void runValues() throws Exception {
        var lines = part("values").lines().filter(line -> !line.isBlank()).toList();
        if (lines.isEmpty()) failures.add("values.txt has no lines");
        var source = new StringBuilder(part("imports"));
        source.append("public class Values { public static String[][] pairs() { return new String[][] {\n");
        for (var line : lines) source.append("{ ").append(line.replace("  =>  ", ", ")).append(" },\n");
        source.append("}; } }");
        var classes = compile("values.txt", Map.of("Values.java", source.toString()));
        if (classes == null) return;
        try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            var pairs = (String[][]) loader.loadClass("Values").getMethod("pairs").invoke(null);
            for (int nth = 0; nth < pairs.length; nth++) {
                if (pairs[nth].length != 2 || !Objects.equals(pairs[nth][0], pairs[nth][1])) {
                    failures.add(lines.get(nth) + ": the JVM gives " + pairs[nth][0]);
                }
            }
            System.out.println(pairs.length + " values checked");
        }
    }

    /** Returns the folder of the classes, or null after noting the failure. */
    Path compile(String name, Map<String, String> sources) throws IOException {
        var folder = work.resolve(String.valueOf(++programs));
        var paths = new ArrayList<Path>();
        for (var source : sources.entrySet()) {
            var path = folder.resolve("app").resolve(source.getKey()).normalize();
            Files.createDirectories(path.getParent());
            paths.add(Files.writeString(path, source.getValue() + "\n"));
        }
        var classes = Files.createDirectories(folder.resolve("classes"));
        var options = List.of("-proc:none", "-classpath", classPath, "-d", classes.toString());
        var units = files.getJavaFileObjectsFromPaths(paths);
        if (!paths.isEmpty() && compiler.getTask(null, files, null, options, null, units).call()) return classes;
        failures.add(name + " does not compile");
        return null;
    }
}
