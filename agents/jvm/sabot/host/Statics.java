package sabot.host;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * What a trial has left in the static fields of the project's classes. Where a mutant changes that,
 * tests that never run the mutated code may still notice, and the engine runs them all.
 */
final class Statics {
    private final Queue<Class<?>> loaded = new ConcurrentLinkedQueue<>();
    /** Reading a field of one of these would initialise it. */
    private final Set<Class<?>> waiting = ConcurrentHashMap.newKeySet();
    private final Set<Class<?>> initialized = ConcurrentHashMap.newKeySet();
    private final Map<Class<?>, Field[]> fields = new ConcurrentHashMap<>();
    private final Map<String, Long> pristine;
    private final boolean learns;
    private final boolean isNeeded;
    private final Realm realm;
    private volatile boolean isBlind;

    /** A survey fills `pristine`. */
    Statics(Order order, Map<String, Long> pristine, Realm realm) {
        this.pristine = pristine;
        this.realm = realm;
        learns = order.isSurvey;
        isNeeded = order.wantsState || learns;
    }

    void watch(Class<?> type, byte[] bytes, boolean saysWhenInitialized) {
        if (!isNeeded) {
            return;
        }
        if (new String(bytes, StandardCharsets.ISO_8859_1).contains("<clinit>")) {
            waiting.add(type);
            isBlind |= !saysWhenInitialized;
        }
        loaded.add(type);
    }

    void onInitialized(Class<?> type) {
        waiting.remove(type);
        initialized.add(type);
        Map<String, Long> digests = learns ? digestFields(type) : null;
        if (digests != null) {
            pristine.putAll(digests);
        }
    }

    private boolean isWaiting(Class<?> type) {
        return type != null && (waiting.contains(type) || isWaiting(type.getSuperclass()));
    }

    /** Null if one cannot be made out. */
    private Map<String, Long> digestFields(Class<?> type) {
        Map<String, Long> digests = new HashMap<>();
        try {
            for (Field field : fields.computeIfAbsent(type, Class::getDeclaredFields)) {
                boolean isConstant =
                    Modifier.isFinal(field.getModifiers()) && !initialized.contains(type);
                if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()
                    && !isConstant) {
                    field.setAccessible(true);
                    digests.put(type.getName() + "." + field.getName(),
                        new Digest(type, realm).of(field.get(null)));
                }
            }
            return digests;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError
            | StackOverflowError error) {
            // Objects of any kind are looked at.
            return null;
        }
    }

    /**
     * 0 if nothing is left, and null if unknown. A class that has not been initialised has
     * nothing.
     */
    Long digest() {
        long sum = realm.digest();
        for (Class<?> type : new ArrayList<>(loaded)) {
            Map<String, Long> digests = isWaiting(type) ? Map.of() : digestFields(type);
            if (digests == null || isBlind) {
                return null;
            }
            for (Map.Entry<String, Long> field : digests.entrySet()) {
                if (!field.getValue().equals(pristine.getOrDefault(field.getKey(), 0L))) {
                    sum += Digest.mix(field.getKey().hashCode(), field.getValue());
                }
            }
        }
        return sum;
    }
}
