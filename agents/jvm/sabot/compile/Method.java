package sabot.compile;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A method that can stand in its class a second time, under another name. Offsets are in chars. */
final class Method {
    final int start;
    final int end;
    private final int bodyStart;
    /** What goes before the end of the name, less `@Override`; and from there to the body. */
    private final String head;
    private final String tail;

    private Method(int start, int end, int bodyStart, String head, String tail) {
        this.start = start;
        this.end = end;
        this.bodyStart = bodyStart;
        this.head = head;
        this.tail = tail;
    }

    boolean holds(Edit edit) {
        return edit.start > bodyStart && edit.end < end
            || edit.start == bodyStart && edit.end == end;
    }

    String copy(String text, String suffix, List<Edit> edits) {
        return head + suffix + tail + Edit.apply(text, bodyStart, end, edits);
    }

    static List<Method> findAll(JavacTask task, String text) throws IOException {
        Finder finder = new Finder(
            task.parse().iterator().next(), Trees.instance(task).getSourcePositions(), text);
        finder.file.getTypeDecls().forEach(finder::look);
        return finder.methods;
    }

    private static final class Finder {
        final CompilationUnitTree file;
        final SourcePositions positions;
        final String text;
        final List<Method> methods = new ArrayList<>();

        Finder(CompilationUnitTree file, SourcePositions positions, String text) {
            this.file = file;
            this.positions = positions;
            this.text = text;
        }

        private int startOf(Tree tree) {
            return (int) positions.getStartPosition(file, tree);
        }

        private int endOf(Tree tree) {
            return (int) positions.getEndPosition(file, tree);
        }

        /** A second of those would change the numbers in the names of the others. */
        private static boolean declaresClass(Tree body) {
            List<Tree> found = new ArrayList<>();
            body.accept(new TreeScanner<Void, Void>() {
                @Override
                public Void visitClass(ClassTree type, Void unused) {
                    found.add(type);
                    return null;
                }
            }, null);
            return !found.isEmpty();
        }

        void look(Tree member) {
            if (member instanceof ClassTree) {
                ((ClassTree) member).getMembers().forEach(this::look);
            }
            MethodTree method = member instanceof MethodTree ? (MethodTree) member : null;
            if (method != null && method.getReturnType() != null && method.getBody() != null
                && !declaresClass(method.getBody())) {
                add(method);
            }
        }

        private void add(MethodTree method) {
            int start = startOf(method);
            int body = startOf(method.getBody());
            Matcher name =
                Pattern.compile("\\s*" + Pattern.quote(method.getName().toString())).matcher(text);
            if (endOf(method.getReturnType()) < start
                || !name.region(endOf(method.getReturnType()), body).lookingAt()) {
                return;
            }
            StringBuilder head = new StringBuilder(text.substring(start, name.end()));
            for (AnnotationTree annotation : method.getModifiers().getAnnotations()) {
                if (annotation.getAnnotationType().toString().matches(
                        "(java\\.lang\\.)?Override")) {
                    head.replace(startOf(annotation) - start, endOf(annotation) - start,
                        " ".repeat(endOf(annotation) - startOf(annotation)));
                }
            }
            methods.add(new Method(
                start, endOf(method), body, head.toString(), text.substring(name.end(), body)));
        }
    }
}
