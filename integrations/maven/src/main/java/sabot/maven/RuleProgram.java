package sabot.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The operator program that sabot starts for one of the user's rules. */
public final class RuleProgram {
    private static final int PROTOCOL = 1;

    private RuleProgram() {}

    public static void main(String[] arguments) throws Exception {
        PrintStream answers = new PrintStream(System.out, true, UTF_8);
        // What a rule prints must not be taken for an answer.
        System.setOut(new PrintStream(System.err, true, UTF_8));
        Rule rule =
            Class.forName(arguments[0]).asSubclass(Rule.class).getConstructor().newInstance();
        BufferedReader questions = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Gson gson = new Gson();
        for (String line; (line = questions.readLine()) != null;) {
            JsonObject question = gson.fromJson(line, JsonObject.class);
            boolean isHello = question.get("type").getAsString().equals("hello");
            answers.println(gson.toJson(isHello ? greeting(rule) : mutants(rule, question)));
        }
    }

    static String operatorName(Class<?> rule) {
        return rule.getSimpleName().replaceAll("\\W", "_");
    }

    private static Object greeting(Rule rule) {
        Object operator =
            Map.of("name", operatorName(rule.getClass()), "category", rule.category());
        return Map.of("protocol", PROTOCOL, "operators", List.of(operator));
    }

    private static Object mutants(Rule rule, JsonObject source) throws Exception {
        String text = source.get("text").getAsString();
        String operator = operatorName(rule.getClass());
        List<Object> mutants = new ArrayList<>();
        for (Edit edit : rule.edits(source.get("path").getAsString(), text)) {
            Edit inBytes = new Edit(
                byteOffset(text, edit.start), byteOffset(text, edit.end), edit.replacement);
            mutants.add(Map.of("operator", operator, "edits", List.of(inBytes)));
        }
        return Map.of("mutants", mutants);
    }

    private static int byteOffset(String text, int index) {
        return text.substring(0, index).getBytes(UTF_8).length;
    }
}
