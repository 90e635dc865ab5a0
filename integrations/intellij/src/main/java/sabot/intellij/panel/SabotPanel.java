package sabot.intellij.panel;

import java.awt.BorderLayout;
import java.awt.FlowLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import javax.swing.JButton;
import javax.swing.JCheckBox;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JProgressBar;
import javax.swing.JSpinner;
import javax.swing.JTextField;
import javax.swing.SpinnerNumberModel;
import javax.swing.SwingUtilities;
import javax.swing.event.PopupMenuEvent;
import javax.swing.event.PopupMenuListener;

/** The tool window's contents, in plain Swing. */
@SuppressWarnings("serial")
public final class SabotPanel extends JPanel {
    private static final String WHOLE_PROJECT = "whole project";
    private static final int INTERRUPTED = 130;

    final JComboBox<String> module = new JComboBox<>();
    final JComboBox<String> action = new JComboBox<>(Request.ACTIONS.toArray(String[] ::new));
    final JSpinner count = new JSpinner(new SpinnerNumberModel(0, 0, 99_999, 10));
    final JCheckBox runsTests = new JCheckBox("Run the tests");
    final JTextField tool = new JTextField(12);
    final JCheckBox showsAll = new JCheckBox("List all results");
    final JButton button = new JButton("Run");
    final JProgressBar progress = new JProgressBar();
    final ResultsView results = new ResultsView(this::jump);
    private final Path folder;
    private final Ide ide;
    private Client client;

    public SabotPanel(Path folder, Ide ide) {
        super(new BorderLayout());
        this.folder = folder;
        this.ide = ide;
        add(row(button, action, module, new JLabel("At most (0: all):"), count, runsTests,
                new JLabel("Compare the output of:"), tool),
            BorderLayout.NORTH);
        add(results, BorderLayout.CENTER);
        JPanel foot = new JPanel(new BorderLayout());
        foot.add(showsAll, BorderLayout.WEST);
        foot.add(progress, BorderLayout.CENTER);
        add(foot, BorderLayout.SOUTH);
        progress.setStringPainted(true);
        progress.setString("");
        button.addActionListener(_ -> startOrStop());
        action.addActionListener(_ -> enableChoices());
        showsAll.addActionListener(_ -> results.showAll(showsAll.isSelected()));
        offerModules();
        enableChoices();
    }

    public void stop() {
        if (client != null)
            client.stop();
    }

    private static JPanel row(JComponent... parts) {
        JPanel row = new JPanel(new FlowLayout(FlowLayout.LEFT));
        Stream.of(parts).forEach(row::add);
        return row;
    }

    /** The IDE may still be finding them when the panel is made. */
    private void offerModules() {
        listModules();
        module.addPopupMenuListener(new PopupMenuListener() {
            @Override
            public void popupMenuWillBecomeVisible(PopupMenuEvent event) {
                listModules();
            }

            @Override
            public void popupMenuWillBecomeInvisible(PopupMenuEvent event) {}

            @Override
            public void popupMenuCanceled(PopupMenuEvent event) {}
        });
    }

    private void listModules() {
        Object chosen = module.getSelectedItem();
        module.removeAllItems();
        module.addItem(WHOLE_PROJECT);
        ide.modules()
            .stream()
            .filter(path -> path.startsWith(folder) && !path.equals(folder))
            .map(path -> "./" + folder.relativize(path))
            .distinct()
            .sorted()
            .forEach(module::addItem);
        module.setSelectedItem(chosen == null ? WHOLE_PROJECT : chosen);
    }

    private Request request() {
        Path chosen =
            Path.of(module.getSelectedIndex() > 0 ? (String) module.getSelectedItem() : "");
        return new Request((String) action.getSelectedItem(), chosen, (Integer) count.getValue(),
            runsTests.isSelected(), tool.getText());
    }

    private void enableChoices() {
        runsTests.setEnabled(request().isMorph());
        tool.setEnabled(request().isMorph());
    }

    private void startOrStop() {
        if (client != null) {
            stop();
            return;
        }
        Request request = request();
        Client own = client = new Client(request, new Follower());
        results.clear();
        button.setText("Stop");
        progress.setIndeterminate(true);
        progress.setString("Trying the project as it is");
        Thread.ofPlatform().daemon().start(() -> {
            String trouble = follow(own);
            SwingUtilities.invokeLater(() -> finish(request, trouble));
        });
    }

    /** Returns what has gone wrong, or null. */
    private String follow(Client own) {
        try {
            int status = own.run(folder, ide.prepare());
            return status == 0          ? null
                : status == INTERRUPTED ? "Stopped"
                                        : "sabot has failed: see the log";
        } catch (IOException | InterruptedException | ExecutionException error) {
            return "sabot has failed: " + error.getMessage();
        }
    }

    private void finish(Request request, String trouble) {
        String counts = (request.isMorph() ? "%d of %d variants were noticed"
                                           : "%d of %d mutants were not noticed")
                            .formatted(results.findings.countNeedingAttention(),
                                results.findings.getRowCount());
        client = null;
        button.setText("Run");
        progress.setIndeterminate(false);
        progress.setString(trouble == null ? counts : trouble);
    }

    /** sabot's paths begin at the project's root, which may lie above the IDE's folder. */
    private void jump(Finding finding) {
        Stream.iterate(folder, root -> root != null, Path::getParent)
            .map(root -> root.resolve(finding.file()))
            .filter(Files::exists)
            .findFirst()
            .ifPresent(file -> ide.open(file, finding.line(), finding.column()));
    }

    private final class Follower implements Client.Listener {
        @Override
        public void said(String line) {
            SwingUtilities.invokeLater(() -> results.log.append(line + "\n"));
        }

        @Override
        public void planned(int total) {
            SwingUtilities.invokeLater(() -> {
                progress.setIndeterminate(false);
                progress.setMaximum(total);
                progress.setValue(0);
            });
            advanced(0);
        }

        @Override
        public void advanced(int steps) {
            SwingUtilities.invokeLater(() -> {
                progress.setValue(progress.getValue() + steps);
                progress.setString(progress.getValue() + " of " + progress.getMaximum());
            });
        }

        @Override
        public void found(Finding finding) {
            SwingUtilities.invokeLater(() -> results.findings.put(finding));
        }
    }
}
