package sabot.host;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A number for all that an object holds: the same in any JVM, and 0 for what a field starts with.
 */
final class Digest {
    private static final int MOST_OBJECTS = 300_000;
    private static final long ON_THE_WAY = 1;
    /** What belongs to the JVM or to a log, or differs from run to run by design. */
    private static final Pattern INERT = Pattern.compile(
        "java\\.lang\\.(Thread|ThreadGroup|Module|Package|ClassLoader|ClassValue|Throwable|ref\\.ReferenceQueue|"
        + "(reflect|invoke)\\..*)|java\\.util\\.Random|java\\.io\\.PrintStream|.*\\.(logging|log4j|slf4j|logback)\\..*");
    /** The JDK's values that fill caches of their own, and whose text says all. */
    private static final Pattern SPOKEN = Pattern.compile(
        "java\\.lang\\.(String|StringBuilder|StringBuffer|Class|Boolean|Character|Number)|java\\.(math|time)\\..*|"
        + "java\\.util\\.(Locale|BitSet|regex\\.Pattern)|java\\.io\\.File|java\\.net\\.UR[IL]|"
        + "java\\.nio\\.charset\\.Charset|sun\\.nio\\.fs\\.UnixPath");
    private static final Set<String> JDK_CACHES =
        Set.of("modCount", "keySet", "values", "entrySet", "hash");

    private static final List<Object> ZEROS =
        List.of(false, 0, 0L, 0.0, 0f, (short) 0, (byte) 0, '\0');

    private static final class Shape {
        long name;
        boolean isInert;
        boolean isSpoken;
        final List<Field> fields = new ArrayList<>();
    }

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return shapeOf(type);
        }
    };

    private final Class<?> holder;
    private final Realm realm;
    private final Map<Object, Long> known = new IdentityHashMap<>();

    /** For a field of `holder`. */
    Digest(Class<?> holder, Realm realm) {
        this.holder = holder;
        this.realm = realm;
    }

    static long mix(long digest, long more) {
        long mixed = (Long.rotateLeft(digest, 27) ^ more) * 0x9e3779b97f4a7c15L + 1;
        return mixed ^ mixed >>> 31;
    }

    static long ofText(String text) {
        long digest = 1;
        for (int i = 0; i < text.length(); i++) {
            digest = mix(digest, text.charAt(i));
        }
        return digest;
    }

    private static boolean isJdks(Class<?> type) {
        return type.getModule().isNamed() && type.getModule().getLayer() == ModuleLayer.boot();
    }

    private static Shape shapeOf(Class<?> type) {
        Shape shape = new Shape();
        // The JVM and Mockito number the classes that they make.
        shape.name = ofText(type.getName().replaceFirst("\\$(\\$Lambda|Proxy|MockitoMock).*", ""));
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            shape.isInert |=
                INERT.matcher(each.getName()).matches() && (each == type || isJdks(type));
            shape.isSpoken |= isJdks(type) && SPOKEN.matcher(each.getName()).matches();
        }
        for (Class<?> each = type; each != null && !shape.isInert && !shape.isSpoken;
            each = each.getSuperclass()) {
            Host.open(each);
            for (Field field :
                INERT.matcher(each.getName()).matches() ? new Field[0] : each.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())
                    && !(isJdks(each) && JDK_CACHES.contains(field.getName()))) {
                    field.setAccessible(true);
                    shape.fields.add(field);
                }
            }
        }
        return shape;
    }

    long of(Object value) throws ReflectiveOperationException {
        if (value == null) {
            return 0;
        }
        Shape shape = SHAPES.get(value.getClass());
        if (shape.isSpoken) {
            return ZEROS.contains(value) ? 0 : ofText(realm.withoutOwnPaths(value.toString()));
        }
        // The fields of its own class cover the rest of a constant.
        if (value instanceof Enum && ((Enum<?>) value).getDeclaringClass() != holder) {
            return ofText(((Enum<?>) value).name());
        }
        Long digest = known.putIfAbsent(value, ON_THE_WAY);
        if (known.size() > MOST_OBJECTS) {
            throw new IllegalStateException("too much to look at");
        }
        if (digest == null) {
            digest = mix(shape.name, shape.isInert ? 0 : ofContents(value, shape));
            known.put(value, digest);
        }
        return digest;
    }

    private long ofContents(Object value, Shape shape) throws ReflectiveOperationException {
        List<Object> parts = partsOf(value, shape);
        // Hash codes of identity decide the order of these.
        boolean isUnordered = isJdks(value.getClass())
            && (value instanceof Map || value instanceof Set)
            && !(value instanceof LinkedHashMap || value instanceof LinkedHashSet);
        long digest = 0;
        for (Object part : parts) {
            digest = isUnordered ? digest + mix(0, of(part)) : mix(digest, of(part));
        }
        return digest;
    }

    private static List<Object> partsOf(Object value, Shape shape)
        throws ReflectiveOperationException {
        List<Object> parts = new ArrayList<>();
        boolean isJdks = isJdks(value.getClass());
        if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                parts.add(Array.get(value, i));
            }
        } else if (isJdks && value instanceof Map) {
            ((Map<?, ?>) value).forEach((key, member) -> parts.add(new Object[] {key, member}));
        } else if (isJdks && value instanceof Collection) {
            parts.addAll((Collection<?>) value);
        } else if (value instanceof Reference) {
            parts.add(((Reference<?>) value).get());
        } else if (value instanceof ThreadLocal) {
            parts.add(Realm.peek((ThreadLocal<?>) value));
        } else if (isJdks && value instanceof Date) {
            parts.add(((Date) value).getTime());
        } else {
            for (Field field : shape.fields) {
                parts.add(field.get(value));
            }
        }
        return parts;
    }
}
