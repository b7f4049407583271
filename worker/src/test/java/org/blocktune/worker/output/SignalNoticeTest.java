package org.blocktune.worker.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignalNoticeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        [rank: 0] Received SIGTERM: 15/Epoch 5: 10%/Epoch 5: 11% # true
        Caught signal 15, saving/epoch=5 loss=1/epoch=6 loss=1 # true
        got signal Signals.SIGINT # true
        SIGTERM received # true
        Detected KeyboardInterrupt, attempting graceful shutdown ... # true
        Received SIGTERM: 15/epoch=1/epoch=2/epoch=3/Received SIGTERM: 15 # false
        installed a handler for SIGTERM # false
        received signal 150 of the radar # false
        Caught SIGUSR1 # false
        """)
    void findsANoticeAfterWhichTrainingDidNotGoOn(String output, boolean signalled) {
        SignalNotice notice = new SignalNotice();
        byte[] bytes = (output.replace('/', '\n') + "\n").getBytes(StandardCharsets.UTF_8);
        new LineSplitter(notice::accept).accept(bytes, bytes.length);
        assertThat(notice.words() != null).isEqualTo(signalled);
    }
}
