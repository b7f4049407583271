package org.blocktune.cli.importing.optuna;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.optuna.Study.State;
import org.blocktune.cli.importing.optuna.Study.Suggestion;
import org.blocktune.cli.importing.optuna.Study.Trial;
import org.blocktune.model.BadInputException;
import org.blocktune.optimizer.Goal;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/** Reads a study from the tables of Optuna's {@code RDBStorage}, as they are since Optuna 2.4. */
final class DatabaseReader {
    private static final List<String> TABLES = List.of(
            "studies",
            "study_directions",
            "study_user_attributes",
            "study_system_attributes",
            "trials",
            "trial_params",
            "trial_values",
            "trial_intermediate_values",
            "trial_user_attributes",
            "trial_system_attributes");

    @FunctionalInterface
    private interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    @FunctionalInterface
    private interface TrialRowReader {
        void read(Trial trial, ResultSet row) throws SQLException;
    }

    private final Path file;
    private final Connection connection;
    private final Map<Long, Trial> trialsById = new HashMap<>();
    private final Map<String, Distribution> parsed = new HashMap<>();
    private String ofStudy = "";

    private DatabaseReader(Path file, Connection connection) {
        this.file = file;
        this.connection = connection;
    }

    static Study read(Path file, @Nullable String wanted) {
        try {
            return ReadOnlyDatabase.read(file, connection -> new DatabaseReader(file, connection).study(wanted));
        } catch (IOException e) {
            throw new BadInputException(file + " cannot be read, or copied to the folder for temporary files: " + e, e);
        } catch (SQLException e) {
            throw new BadInputException(file + explain(e), e);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    file + " has a damaged study: " + e.getMessage() + ". Restore it from a copy.", e);
        }
    }

    private static String explain(SQLException e) {
        if (e.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code) {
            return " is locked by a program that writes to it. Import it again, or stop that program first.";
        }
        if (e.getErrorCode() == SQLiteErrorCode.SQLITE_CORRUPT.code
                || e.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code) {
            return " is a damaged SQLite database, or only the start of one. Copy it again, or rescue it with sqlite3's"
                    + " .recover command.";
        }
        if (e.getErrorCode() == 0 && e.getCause() != null) {
            return " cannot be opened, since SQLite's library did not load ("
                    + e.getCause().getMessage() + "). It is"
                    + " unpacked into a temporary folder, which must allow programs to run: name one with"
                    + " BLOCKTUNE_JAVA_OPTS=-Dorg.sqlite.tmpdir=DIR";
        }
        return " cannot be read as Optuna's database: " + e.getMessage();
    }

    private Study study(@Nullable String wanted) throws SQLException {
        requireTables();
        Map<String, Long> ids = new LinkedHashMap<>();
        query(
                "SELECT study_name, study_id FROM studies ORDER BY study_id",
                row -> ids.put(text(row, "study_name"), row.getLong("study_id")));
        Study study = new Study(Study.choose(file, List.copyOf(ids.keySet()), wanted));
        ofStudy = " WHERE study_id = " + ids.get(study.name);
        query(
                "SELECT direction FROM study_directions" + ofStudy + " ORDER BY objective",
                row -> study.directions.add(text(row, "direction").equals("MAXIMIZE") ? Goal.MAXIMIZE : Goal.MINIMIZE));
        query(
                "SELECT * FROM study_user_attributes" + ofStudy,
                row -> study.userAttributes.put(text(row, "key"), json(row)));
        query(
                "SELECT * FROM study_system_attributes" + ofStudy,
                row -> study.systemAttributes.put(text(row, "key"), json(row)));
        readTrials(study);
        return study;
    }

    private void requireTables() throws SQLException {
        List<String> tables = new ArrayList<>();
        query("SELECT name FROM sqlite_master WHERE type = 'table'", row -> tables.add(text(row, "name")));
        if (!tables.containsAll(List.of("studies", "trials", "trial_params"))) {
            throw new BadInputException(file + " is an SQLite database, but not Optuna's: "
                    + (tables.isEmpty() ? "it has no tables" : "its tables are " + ImportDraft.some(tables))
                    + ". Give the file that the study's storage names.");
        }
        if (!tables.containsAll(TABLES)) {
            throw new BadInputException(
                    file + " lacks tables that Optuna has had since version 2.4. Upgrade a copy of it"
                            + " with: optuna storage upgrade --storage sqlite:///copy.db");
        }
    }

    private void readTrials(Study study) throws SQLException {
        query("SELECT count(*) FROM trials" + ofStudy, row -> {
            if (row.getLong(1) > Study.MAX_TRIALS) {
                throw Study.tooManyTrials(file);
            }
        });
        query("SELECT trial_id, number, state FROM trials" + ofStudy + " ORDER BY trial_id", row -> {
            Trial trial = new Trial(row.getLong("number"), state(text(row, "state")));
            trialsById.put(row.getLong("trial_id"), trial);
            study.trials.add(trial);
        });
        queryOfTrials("trial_params", "param_id", (trial, row) -> {
            Distribution distribution = parsed.computeIfAbsent(text(row, "distribution_json"), Distribution::parse);
            trial.params.put(
                    text(row, "param_name"),
                    new Suggestion(distribution, distribution.value(real(row, "param_value"))));
        });
        // Since Optuna 3, an infinite value is null, with its sign in another column. Neither kind is imported.
        queryOfTrials("trial_values", "objective", (trial, row) -> trial.values.add(real(row, "value")));
        queryOfTrials(
                "trial_user_attributes",
                "trial_user_attribute_id",
                (trial, row) -> trial.setUserAttribute(text(row, "key"), json(row)));
        queryOfTrials(
                "trial_system_attributes",
                "trial_system_attribute_id",
                (trial, row) -> trial.systemAttributes.put(text(row, "key"), json(row)));
        query(
                "SELECT 1 FROM trial_intermediate_values JOIN trials USING (trial_id)" + ofStudy + " LIMIT 1",
                row -> study.hasIntermediateValues = true);
    }

    private void queryOfTrials(String table, String order, TrialRowReader reader) throws SQLException {
        query(
                "SELECT t.* FROM " + table + " t JOIN trials USING (trial_id)" + ofStudy + " ORDER BY t." + order,
                row -> reader.read(Objects.requireNonNull(trialsById.get(row.getLong("trial_id"))), row));
    }

    private void query(String sql, RowReader reader) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                reader.read(rows);
            }
        }
    }

    private static State state(String name) {
        try {
            return State.valueOf(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("a trial's state is '" + name + "'", e);
        }
    }

    private static String text(ResultSet row, String column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }

    /** NaN for null. */
    private static double real(ResultSet row, String column) throws SQLException {
        double value = row.getDouble(column);
        return row.wasNull() ? Double.NaN : value;
    }

    private static JsonNode json(ResultSet row) throws SQLException {
        try {
            return Study.JSON.readTree(text(row, "value_json"));
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("the attribute '" + text(row, "key") + "' is not JSON", e);
        }
    }
}
