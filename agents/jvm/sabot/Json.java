package sabot;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A value in the engine's or a build's messages. The JDK has no reader of JSON. */
public final class Json {
    private final Object value;

    private Json(Object value) {
        this.value = value;
    }

    public static Json parse(String text) {
        return new Json(new Reader(text).read());
    }

    public boolean exists() {
        return value != null;
    }

    public Json get(String key) {
        return new Json(exists() ? ((Map<?, ?>) value).get(key) : null);
    }

    public Json get(int index) {
        return new Json(((List<?>) value).get(index));
    }

    public String text() {
        return (String) value;
    }

    public boolean flag() {
        return Boolean.TRUE.equals(value);
    }

    public long number() {
        return ((Number) value).longValue();
    }

    public int index() {
        return Math.toIntExact(number());
    }

    /** Empty if it does not exist. */
    public <T> List<T> list(Function<Json, T> convert) {
        List<?> items = exists() ? (List<?>) value : List.of();
        return items.stream().map(Json::new).map(convert).collect(Collectors.toList());
    }

    public List<String> texts() {
        return list(Json::text);
    }

    public <T> Map<String, T> map(Function<Json, T> convert) {
        Map<String, T> members = new LinkedHashMap<>();
        Map<?, ?> own = exists() ? (Map < ?, ? >) value : Map.of();
        own.forEach((key, member) -> members.put((String) key, convert.apply(new Json(member))));
        return members;
    }

    /** Of keys and values in turn, less those whose value is null. */
    public static Map<String, Object> object(Object... members) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < members.length; i += 2) {
            if (members[i + 1] != null) {
                object.put((String) members[i], members[i + 1]);
            }
        }
        return object;
    }

    public static String print(Object value) {
        if (value instanceof Json) {
            return print(((Json) value).value);
        }
        if (value instanceof Map) {
            return ((Map<?, ?>) value)
                .entrySet()
                .stream()
                .map(member -> print(member.getKey()) + ":" + print(member.getValue()))
                .collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof Collection) {
            return ((Collection<?>) value)
                .stream()
                .map(Json::print)
                .collect(Collectors.joining(",", "[", "]"));
        }
        return value instanceof String ? quote((String) value) : String.valueOf(value);
    }

    private static String quote(String text) {
        StringBuilder out = new StringBuilder("\"");
        text.codePoints().forEach(point -> {
            // The engine takes only text that a C string of UTF-8 can hold.
            if (point == 0 || Character.getType(point) == Character.SURROGATE) {
                out.append('\ufffd');
            } else if (point < ' ' || point == '"' || point == '\\') {
                out.append("\\u").append(Integer.toHexString(0x10000 + point), 1, 5);
            } else {
                out.appendCodePoint(point);
            }
        });
        return out.append('"').toString();
    }

    /** Takes its text to be valid, and so passes over commas and colons like white space. */
    private static final class Reader {
        private final String text;
        private int at;

        Reader(String text) {
            this.text = text;
        }

        private boolean skip(char wanted) {
            while (" \t\r\n,:".indexOf(text.charAt(at)) >= 0) {
                at++;
            }
            boolean isThere = text.charAt(at) == wanted;
            at += isThere ? 1 : 0;
            return isThere;
        }

        Object read() {
            if (skip('{')) {
                Map<Object, Object> members = new LinkedHashMap<>();
                while (!skip('}')) {
                    members.put(read(), read());
                }
                return members;
            }
            if (skip('[')) {
                List<Object> items = new ArrayList<>();
                while (!skip(']')) {
                    items.add(read());
                }
                return items;
            }
            return skip('"') ? readText() : readWord();
        }

        private String readText() {
            StringBuilder out = new StringBuilder();
            for (char next; (next = text.charAt(at++)) != '"';) {
                if (next != '\\') {
                    out.append(next);
                } else if (text.charAt(at) == 'u') {
                    out.append((char) Integer.parseInt(text, at + 1, at += 5, 16));
                } else {
                    out.append("\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(text.charAt(at++))));
                }
            }
            return out.toString();
        }

        private Object readWord() {
            int start = at;
            while (" \t\r\n,]}".indexOf(text.charAt(at)) < 0) {
                at++;
            }
            String word = text.substring(start, at);
            if (Character.isLetter(word.charAt(0))) {
                return word.equals("null") ? null : Boolean.valueOf(word);
            }
            return word.contains(".") || word.contains("e") ? (Object) Double.valueOf(word)
                                                            : (Object) Long.valueOf(word);
        }
    }
}
