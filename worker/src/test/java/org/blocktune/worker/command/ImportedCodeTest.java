package org.blocktune.worker.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportedCodeTest {
    private static final String SCRIPT = """
        SCALE = 1

        def helper():
            return 2

        def unnamed():
            return 3

        def objective(x):
            return helper() * 4

        def main(
            trials=5,
        ):
            run(objective, trials)

        if __name__ == '__main__':
            helper()
        # a comment at the margin
            main(6)
        else:
            SCALE = 7
        """;

    @ParameterizedTest
    @CsvSource({"1, true", "2, true", "3, true", "4, true", "5, false", "6, false", "7, true"})
    void anEditCountsUnlessNoTrialCanRunIt(String number, boolean counts) {
        String edited = ImportedCode.of(SCRIPT.replace(number, "9"), "objective");

        assertThat(edited.equals(ImportedCode.of(SCRIPT, "objective"))).isEqualTo(!counts);
    }
}
