package sabot.intellij;

import com.intellij.openapi.application.ApplicationManager;
import com.intellij.openapi.fileEditor.FileDocumentManager;
import com.intellij.openapi.fileEditor.OpenFileDescriptor;
import com.intellij.openapi.project.DumbAware;
import com.intellij.openapi.project.Project;
import com.intellij.openapi.roots.ProjectRootManager;
import com.intellij.openapi.vfs.LocalFileSystem;
import com.intellij.openapi.vfs.VirtualFile;
import com.intellij.openapi.wm.ToolWindow;
import com.intellij.openapi.wm.ToolWindowFactory;
import com.intellij.ui.content.Content;
import com.intellij.ui.content.ContentFactory;
import com.intellij.util.EnvironmentUtil;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import sabot.intellij.panel.Ide;
import sabot.intellij.panel.SabotPanel;

/** All that needs the IntelliJ Platform. */
public final class SabotToolWindow implements ToolWindowFactory, DumbAware {
    @Override
    public void createToolWindowContent(Project project, ToolWindow window) {
        SabotPanel panel = new SabotPanel(Path.of(project.getBasePath()), new Platform(project));
        Content content = ContentFactory.getInstance().createContent(panel, null, false);
        content.setDisposer(panel::stop);
        window.getContentManager().addContent(content);
    }

    private record Platform(Project project) implements Ide {
        @Override
        public List<Path> modules() {
            VirtualFile[] roots = ProjectRootManager.getInstance(project).getContentRoots();
            return Arrays.stream(roots).map(root -> Path.of(root.getPath())).toList();
        }

        @Override
        public Map<String, String> prepare() {
            ApplicationManager.getApplication().invokeAndWait(
                () -> FileDocumentManager.getInstance().saveAllDocuments());
            return EnvironmentUtil.getEnvironmentMap();
        }

        @Override
        public void open(Path path, int line, int column) {
            ApplicationManager.getApplication().invokeLater(() -> {
                VirtualFile file = LocalFileSystem.getInstance().findFileByNioFile(path);
                if (file != null)
                    new OpenFileDescriptor(project, file, line - 1, column - 1).navigate(true);
            });
        }
    }
}
