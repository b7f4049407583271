package org.blocktune.transport.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpiLibraryTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Open MPI v4.1.4, package: Debian OpenMPI, ident: 4.1.4|Open MPI 4.1.4",
                "MPICH Version:      5.0.2|MPICH 5.0.2",
                "MVAPICH2 Version      : 2.3.7|MVAPICH2 2.3.7",
                "Intel(R) MPI Library 2021.11 for Linux* OS|Intel(R) MPI Library 2021.11",
                "MPI VERSION    : CRAY MPICH version 8.1.28.15 (ANL base 3.4a2)|CRAY MPICH 8.1.28.15"
            })
    void namesTheProduct(String version, String product) {
        assertThat(MpiLibrary.productOf(version + "\nbuilt on a Tuesday")).isEqualTo(product);
    }
}
