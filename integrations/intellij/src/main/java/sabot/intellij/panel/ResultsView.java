package sabot.intellij.panel;

import java.awt.Color;
import java.awt.Font;
import java.awt.event.ActionEvent;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.function.Consumer;
import javax.swing.AbstractAction;
import javax.swing.JComponent;
import javax.swing.JScrollPane;
import javax.swing.JSplitPane;
import javax.swing.JTabbedPane;
import javax.swing.JTable;
import javax.swing.JTextArea;
import javax.swing.KeyStroke;
import javax.swing.ListSelectionModel;
import javax.swing.RowFilter;
import javax.swing.table.TableRowSorter;
import javax.swing.text.BadLocationException;
import javax.swing.text.DefaultHighlighter.DefaultHighlightPainter;

/** The list, and beside it the chosen row's diff and output, or the log. */
@SuppressWarnings("serial")
final class ResultsView extends JSplitPane {
    // Mostly transparent, for light and dark themes alike.
    private static final Color REMOVED = new Color(255, 0, 0, 45);
    private static final Color ADDED = new Color(0, 200, 0, 45);

    final Findings findings = new Findings();
    final JTable table = new JTable(findings);
    final JTextArea detail = new JTextArea();
    final JTextArea log = new JTextArea();
    private final JTabbedPane tabs = new JTabbedPane();
    private final TableRowSorter<Findings> sorter = new TableRowSorter<>(findings);

    ResultsView(Consumer<Finding> jump) {
        table.setRowSorter(sorter);
        table.setSelectionMode(ListSelectionModel.SINGLE_SELECTION);
        table.getColumnModel().getColumn(1).setPreferredWidth(220);
        table.getColumnModel().getColumn(2).setMaxWidth(60);
        // A file's name may begin with <html>.
        ((JComponent) table.getDefaultRenderer(String.class))
            .putClientProperty("html.disable", true);
        table.getSelectionModel().addListSelectionListener(_ -> withChosen(this::describe));
        offerJump(() -> withChosen(jump));
        addTab("Log", log);
        addTab("Diff and output", detail);
        setLeftComponent(new JScrollPane(table));
        setRightComponent(tabs);
        setResizeWeight(0.25);
        showAll(false);
    }

    void showAll(boolean all) {
        sorter.setRowFilter(all ? null : new RowFilter<Findings, Integer>() {
            @Override
            public boolean include(Entry<? extends Findings, ? extends Integer> entry) {
                return findings.at(entry.getIdentifier()).needsAttention();
            }
        });
    }

    void clear() {
        findings.clear();
        detail.setText("");
        log.setText("");
        tabs.setSelectedIndex(0);
    }

    private void addTab(String title, JTextArea text) {
        text.setEditable(false);
        text.setFont(new Font(Font.MONOSPACED, Font.PLAIN, text.getFont().getSize()));
        tabs.addTab(title, new JScrollPane(text));
    }

    private void offerJump(Runnable jump) {
        table.getInputMap().put(KeyStroke.getKeyStroke("ENTER"), "jump");
        table.getActionMap().put("jump", new AbstractAction() {
            @Override
            public void actionPerformed(ActionEvent event) {
                jump.run();
            }
        });
        table.addMouseListener(new MouseAdapter() {
            @Override
            public void mouseClicked(MouseEvent event) {
                if (event.getClickCount() == 2)
                    jump.run();
            }
        });
    }

    private void withChosen(Consumer<Finding> action) {
        int row = table.getSelectedRow();
        if (row >= 0 && row < table.getRowCount())
            action.accept(findings.at(table.convertRowIndexToModel(row)));
    }

    private void describe(Finding finding) {
        detail.getHighlighter().removeAllHighlights();
        detail.setText(finding.diff() + "\n" + finding.output());
        int start = 0;
        for (String line : finding.diff().split("\n")) {
            if (line.startsWith("-") || line.startsWith("+"))
                tint(start, start + line.length(), line.startsWith("-") ? REMOVED : ADDED);
            start += line.length() + 1;
        }
        detail.setCaretPosition(0);
        tabs.setSelectedIndex(1);
    }

    private void tint(int start, int end, Color color) {
        try {
            detail.getHighlighter().addHighlight(start, end, new DefaultHighlightPainter(color));
        } catch (BadLocationException error) {
            throw new IllegalStateException(error);
        }
    }
}
