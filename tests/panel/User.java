package sabot.intellij.panel;

import com.google.gson.Gson;
import java.awt.Component;
import java.awt.Point;
import java.awt.Robot;
import java.awt.event.InputEvent;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.swing.JFrame;
import javax.swing.SwingUtilities;

/** Works the panel as the lines of stdin say, and answers each with what is on the screen. */
final class User implements Ide {
    private final Path folder = Path.of("").toAbsolutePath();
    private final Robot robot = new Robot();
    private SabotPanel panel;
    private String opened = "";

    User() throws Exception {}

    void main() throws Exception {
        SwingUtilities.invokeAndWait(() -> {
            JFrame frame = new JFrame();
            frame.add(panel = new SabotPanel(folder, this));
            frame.setSize(1200, 420);
            frame.setVisible(true);
        });
        robot.setAutoWaitForIdle(true);
        for (String line; (line = IO.readln()) != null;) {
            String[] words = line.split(" ", 2);
            robot.waitForIdle();
            act(words[0], words[words.length - 1]);
            SwingUtilities.invokeAndWait(() -> IO.println(new Gson().toJson(look())));
        }
        System.exit(0);
    }

    private void act(String verb, String object) throws Exception {
        switch (verb) {
        case "action" -> SwingUtilities.invokeAndWait(() -> panel.action.setSelectedItem(object));
        case "module" -> SwingUtilities.invokeAndWait(() -> panel.module.setSelectedItem(object));
        case "compare" -> SwingUtilities.invokeAndWait(() -> panel.tool.setText(object));
        case "press" -> click(panel.button, 1);
        case "list-all" -> click(panel.showsAll, 1);
        case "open-first" -> click(panel.results.table, 2);
        case "photograph" ->
            ImageIO.write(robot.createScreenCapture(panel.getBounds()), "png", new File(object));
        default -> robot.delay(100);
        }
    }

    private void click(Component target, int times) {
        Point corner = target.getLocationOnScreen();
        robot.mouseMove(corner.x + 10, corner.y + 8);
        robot.setAutoWaitForIdle(false);
        for (int i = 0; i < times; i++) {
            robot.mousePress(InputEvent.BUTTON1_DOWN_MASK);
            robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
        }
        robot.waitForIdle();
    }

    private Map<String, Object> look() {
        var table = panel.results.table;
        var rows = IntStream.range(0, table.getRowCount())
                       .mapToObj(row
                           -> IntStream.range(0, table.getColumnCount())
                               .mapToObj(column -> table.getValueAt(row, column))
                               .toList());
        return Map.of("button", panel.button.getText(), "progress", panel.progress.getString(),
            "rows", rows.toList(), "detail", panel.results.detail.getText(), "log",
            panel.results.log.getText(), "opened", opened);
    }

    @Override
    public List<Path> modules() {
        return List.of(folder, folder.resolve("shop"));
    }

    @Override
    public Map<String, String> prepare() {
        return Map.of();
    }

    @Override
    public void open(Path file, int line, int column) {
        opened = folder.relativize(file) + ":" + line + ":" + column;
    }
}
