package sabot.intellij.panel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.swing.table.AbstractTableModel;

/** The rows of the list. */
@SuppressWarnings("serial")
final class Findings extends AbstractTableModel {
    private static final List<String> COLUMNS = List.of("Result", "File", "Line", "Edit");

    private final List<Finding> rows = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();

    /** A second verdict takes the place of the first. */
    void put(Finding finding) {
        int place = places.computeIfAbsent(finding.id(), _ -> rows.size());
        if (place < rows.size()) {
            rows.set(place, finding);
            fireTableRowsUpdated(place, place);
        } else {
            rows.add(finding);
            fireTableRowsInserted(place, place);
        }
    }

    void clear() {
        rows.clear();
        places.clear();
        fireTableDataChanged();
    }

    Finding at(int row) {
        return rows.get(row);
    }

    long countNeedingAttention() {
        return rows.stream().filter(Finding::needsAttention).count();
    }

    @Override
    public int getRowCount() {
        return rows.size();
    }

    @Override
    public int getColumnCount() {
        return COLUMNS.size();
    }

    @Override
    public String getColumnName(int column) {
        return COLUMNS.get(column);
    }

    @Override
    public Class<?> getColumnClass(int column) {
        return COLUMNS.get(column).equals("Line") ? Integer.class : String.class;
    }

    @Override
    public Object getValueAt(int row, int column) {
        Finding finding = at(row);
        return List.of(finding.result(), finding.file(), finding.line(), finding.kind())
            .get(column);
    }
}
