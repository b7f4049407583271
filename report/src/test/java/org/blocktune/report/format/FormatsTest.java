package org.blocktune.report.format;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FormatsTest {
    @Test
    void numbersAndTimesAreShort() {
        assertThat(Formats.number(1234567.8)).isEqualTo("1234570");
        assertThat(Formats.number(-1e300)).isEqualTo("-1e300");
        assertThat(Formats.exact(0.1 + 0.2)).isEqualTo("0.30000000000000004");
        assertThat(Formats.duration(59.7)).isEqualTo("1m00s");
        assertThat(Formats.duration(41_400)).isEqualTo("11h30m");
    }
}
