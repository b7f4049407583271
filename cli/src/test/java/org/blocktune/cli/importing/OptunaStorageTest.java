package org.blocktune.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.blocktune.coordinator.Sweep;
import org.blocktune.optimizer.Goal;
import org.junit.jupiter.api.Test;

/** Databases and journals that are old, in use, damaged or too large. */
class OptunaStorageTest extends ImportCase {
    private static final String[] NETWORK = {"--study", "network"};

    @Test
    void readsTheDistributionsOfOptuna2() {
        Sweep sweep = imported(FIXTURES.resolve("optuna-2.db"));
        assertThat(sweep.space().parameters())
                .containsExactly(
                        real("lr", 1e-5, 0.1).logScale(),
                        real("dropout", 0, 0.5).withStep(0.25),
                        integer("layers", 2, 8).withStep(2),
                        integer("units", 8, 512).logScale(),
                        choice("solver", "adam", "sgd"),
                        real("x", -1, 1));
        assertThat(List.of(sweep.label(), sweep.metric(), sweep.goal()))
                .containsExactly("sweep", "value", Goal.MAXIMIZE);
        assertThat(warmStart())
                .hasSize(3)
                .allMatch(result -> result.params().get("x").equals(result.value()));
        assertListed("does not name its metric", "1 trial with an infinite value (number 1)");
    }

    @Test
    void takesOptunasUrlOfAFileAndNoOther() throws IOException {
        Path odd = Files.copy(FIXTURES.resolve("optuna-2.db"), folder.resolve("a b?mode=rw#%41.db"));
        assertThat(run(0, "import", "sqlite:///" + odd, "-o", folder + "/s.yaml"))
                .contains("3 results");
        assertThat(run(2, "import", "mysql://me:hunter2@db.invalid/x"))
                .contains("copy_study")
                .doesNotContain("hunter2");
    }

    @Test
    void readsWhatIsStillInTheWriteAheadLogAndChangesNoFile() throws IOException, SQLException {
        Path database = database();
        try (Connection writer = DriverManager.getConnection("jdbc:sqlite:" + database);
                Statement statement = writer.createStatement()) {
            statement.execute("PRAGMA journal_mode = WAL");
            statement.execute("UPDATE trial_values SET value = 7");
            assertImportChangesNothing(database);
            assertThat(warmStart()).hasSize(20).allMatch(result -> result.value() == 7);
        }
        assertImportChangesNothing(database);
        assertThat(warmStart()).hasSize(20).allMatch(result -> result.value() == 7);
    }

    @Test
    void leavesOutTheTransactionOfAWriterThatDied() throws IOException, SQLException {
        Path database = database();
        Path crashed = Files.createDirectory(folder.resolve("crashed")).resolve("study.db");
        try (Connection writer = DriverManager.getConnection("jdbc:sqlite:" + database);
                Statement statement = writer.createStatement()) {
            statement.execute("PRAGMA cache_size = 1"); // So that the changes reach the file before a commit.
            statement.execute("BEGIN");
            statement.execute("UPDATE trial_values SET value = 7");
            statement.execute("UPDATE trial_params SET distribution_json = distribution_json || zeroblob(500)");
            Files.copy(database, crashed);
            Files.copy(Path.of(database + "-journal"), Path.of(crashed + "-journal"));
        }
        assertThat(Files.mismatch(crashed, FIXTURES.resolve("studies.db"))).isNotNegative();
        assertImportChangesNothing(crashed);
        assertThat(warmStart()).hasSize(20).allMatch(result -> result.value() <= 1);
    }

    @Test
    void namesWhatIsWrongWithADatabase() throws IOException, SQLException {
        byte[] bytes = Files.readAllBytes(FIXTURES.resolve("studies.db"));
        Path file = folder.resolve("cut.db");
        assertThat(refusal(Files.write(file, Arrays.copyOf(bytes, bytes.length / 2)), NETWORK))
                .contains("is a damaged SQLite database");
        assertThat(refusal(Files.write(file, Arrays.copyOf(bytes, 40)), NETWORK))
                .contains("is a damaged SQLite database");
        assertThat(refusal(Files.write(file, Arrays.copyOfRange(bytes, 20, 5000))))
                .contains("its start is damaged");

        Path database = database();
        execute(database, "UPDATE trial_params SET param_value = 9 WHERE param_name = 'solver'");
        assertThat(refusal(database, NETWORK))
                .contains("has a damaged study: a parameter's value is not among its choices");
        execute(database, "DELETE FROM studies");
        assertThat(refusal(database)).contains("with no study in it");
        execute(database, "DROP TABLE study_directions");
        assertThat(refusal(database)).contains("optuna storage upgrade");
        execute(folder.resolve("other.db"), "CREATE TABLE songs (title)");
        assertThat(refusal(folder.resolve("other.db"))).contains("not Optuna's: its tables are songs");
    }

    @Test
    void aHalfWrittenLastLineIsListedWhereverItWasCut() throws IOException {
        List<String> lines = Files.readAllLines(FIXTURES.resolve("studies.log"));
        int last = lines.size() - 1;
        String before = String.join("\n", lines.subList(0, last)) + "\n";
        for (int length = 1; length < lines.get(last).length(); length += 37) {
            imported(write("cut.log", before + lines.get(last).substring(0, length)), NETWORK);
            assertListed("Line " + lines.size() + ", the journal's last, is half-written");
            assertThat(warmStart()).hasSize(20);
        }
    }

    @Test
    void anyOtherDamagedLineIsRefused() throws IOException {
        List<String> lines = Files.readAllLines(FIXTURES.resolve("studies.log"));
        for (String damaged :
                List.of(lines.get(9).substring(0, 30), "{\"op_code\": 4,", "\0\0\0", "[]", "{\"op_code\": 99}")) {
            lines.set(9, damaged);
            assertThat(refusal(Files.write(folder.resolve("bad.log"), lines), NETWORK))
                    .contains("bad.log:10: this line of the Optuna journal is damaged");
        }
    }

    @Test
    void aJournalAsPeopleSaveItGivesTheSameResults() throws IOException {
        imported(FIXTURES.resolve("studies.log"), NETWORK);
        var clean = warmStart();
        String text =
                "\ufeff" + Files.readString(FIXTURES.resolve("studies.log")).replace("\n", "\r\n") + "\r\n\r\n";
        for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
            imported(Files.writeString(folder.resolve("saved"), text, charset), NETWORK);
            assertThat(warmStart()).isEqualTo(clean);
            assertThat(printed).doesNotContain("half-written");
        }
    }

    @Test
    void refusesAStoragePastItsLimits() throws IOException, SQLException {
        Path database = database();
        execute(database, """
                WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
                INSERT INTO trials (number, study_id, state) SELECT i, study_id, 'FAIL' FROM n, studies
                WHERE study_name = 'network'""");
        assertThat(refusal(database, NETWORK)).contains("over 100,000 trials, the limit");
        Path journal = write(
                "many.log",
                "{\"op_code\":0,\"study_name\":\"s\",\"directions\":[1]}\n"
                        + "{\"op_code\":4,\"study_id\":0}\n".repeat(100_001));
        assertThat(refusal(journal)).contains("over 100,000 trials, the limit");
        for (Path file : List.of(database, journal)) {
            try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
                sparse.setLength((1L << 30) + 1);
            }
            assertThat(refusal(file)).contains("over 1 GiB, the limit");
        }
    }

    @Test
    void tunesFourOfFiveObjectivesUnderTheNamesThatAreGiven() {
        Path journal = write("five.log", """
        {"op_code":0,"study_name":"s","directions":[1,2,1,1,2]}
        {"op_code":4,"study_id":0,"state":1,"values":[1,2,3,4,5],"params":{"x":0.5},"distributions":{"x":\
        "{\\"name\\":\\"FloatDistribution\\",\\"attributes\\":{\\"low\\":0.0,\\"high\\":1.0,\\"log\\":false,\\"step\\":null}}"}}
        """);
        imported(journal, "--metric", "a,b");
        assertThat(writtenText()).contains("metrics: {a: minimize, b: maximize, value_2: minimize, value_3: minimize}");
        assertListed("does not tune value_4");
        assertThat(warmStart().get(0).metrics()).isEqualTo(Map.of("b", 2.0, "value_2", 3.0, "value_3", 4.0));
        assertThat(refusal(journal, "--metric", "a,a")).contains("a different name for each");
    }

    private Path database() throws IOException {
        return Files.copy(
                FIXTURES.resolve("studies.db"),
                Files.createDirectory(folder.resolve("db")).resolve("study.db"));
    }

    private static void execute(Path database, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The folder's own time would show a file that was created and removed again. */
    private void assertImportChangesNothing(Path database) throws IOException {
        Map<Path, Object> before = versions(database.getParent());
        imported(database, NETWORK);
        assertThat(versions(database.getParent())).isEqualTo(before);
    }

    private static Map<Path, Object> versions(Path folder) throws IOException {
        Map<Path, Object> versions = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.toList()) {
                int hash = Files.isDirectory(file) ? 0 : Arrays.hashCode(Files.readAllBytes(file));
                versions.put(file, List.of(Files.getLastModifiedTime(file), hash));
            }
        }
        return versions;
    }
}
