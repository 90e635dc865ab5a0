package sabot.conductor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sabot.Json;
import sabot.host.Order;

/** What the engine has from the survey, which another worker may have made. */
final class Plan {
    /** As the engine's. */
    private static final int BUDGET_FACTOR = 100;

    /** By index. */
    final List<String> keys = new ArrayList<>();
    /** The keys of the tests that start processes. */
    final List<String> spawners = new ArrayList<>();
    /** By module; see Order. */
    final Map<String, Map<String, Long>> pristine = new HashMap<>();
    /** The keys of those whose steps have been counted apart from the other tests. */
    final Set<String> measured = new HashSet<>();
    private final Map<String, Long> budgets = new HashMap<>();
    private long loadBudget;

    Plan() {}

    Plan(Json message) {
        for (Json test : message.get("tests").list(each -> each)) {
            keys.add(test.get("key").text());
            budgets.put(test.get("key").text(), test.get("budget").get(0).number());
        }
        loadBudget = message.get("load").get(0).number();
        spawners.addAll(message.get("preload").get("spawners").texts());
        pristine.putAll(
            message.get("preload").get("pristine").map(fields -> fields.map(Json::number)));
    }

    static String keyOf(Stage stage, String test) {
        return stage.name + " " + test;
    }

    Map<String, Object> describe() {
        return Map.of("spawners", spawners, "pristine", pristine);
    }

    /** True if that raises the test's budget. */
    boolean allowFor(String key, long steps) {
        long before = Math.max(budgets.getOrDefault(key, 0L), loadBudget);
        return budgets.merge(key, BUDGET_FACTOR * steps, Math::max) > before;
    }

    /** `given` may name one for all tests. */
    void setBudgets(Stage stage, Order order, Json given) {
        order.budget = Math.max(loadBudget, given.exists() ? given.get(0).number() : 0);
        String prefix = keyOf(stage, "");
        if (order.tests != null) {
            order.tests.forEach(test -> setBudget(order, test, budgets.get(prefix + test)));
        } else {
            keys.stream()
                .filter(key -> key.startsWith(prefix))
                .forEach(key -> setBudget(order, key.substring(prefix.length()), budgets.get(key)));
        }
    }

    private static void setBudget(Order order, String test, long steps) {
        if (steps > order.budget) {
            order.budgets.put(test, steps);
        }
    }
}
