package org.blocktune.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lease of a coordinator on another host, which a lock may not reach. Those on one host are tested end to end. */
class LeaseTest {
    private final List<String> notices = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @Test
    void aLeaseThatIsStillRenewedKeepsASecondCoordinatorOut() {
        ScheduledExecutorService other = Executors.newSingleThreadScheduledExecutor();
        try {
            writeLeaseOfOtherHost(System.currentTimeMillis());
            other.scheduleWithFixedDelay(
                    () -> writeLeaseOfOtherHost(System.currentTimeMillis()), 0, 200, TimeUnit.MILLISECONDS);
            assertThatThrownBy(() -> Lease.acquire(folder, notices::add))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("process 7 on node9");
        } finally {
            other.shutdown();
            await().until(other::isTerminated);
        }
    }

    @Test
    void aLeaseLeftByACrashIsTakenOver() throws IOException {
        writeLeaseOfOtherHost(System.currentTimeMillis());
        try (Lease lease = Lease.acquire(folder, notices::add)) {
            lease.verify();
            assertThat(notices).singleElement().asString().contains("node9", "waiting");
            assertThat(Lease.isHeld(folder)).isTrue();
        }
        assertThat(Lease.isHeld(folder)).isFalse();
    }

    @Test
    void anOldOneIsTakenAtOnceAndAHolderThatLosesItsOwnWritesNoMore() throws IOException {
        writeLeaseOfOtherHost(1);
        try (Lease lease = Lease.acquire(folder, notices::add)) {
            assertThat(notices).isEmpty();
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                writeLeaseOfOtherHost(System.currentTimeMillis());
                return lease.isTaken();
            });
            assertThatThrownBy(lease::verify).hasMessageContaining("taken the directory over");
        }
        assertThat(folder.resolve(Lease.LEASE_NAME)).content().contains("node9");
    }

    @Test
    void aLeaseThatCannotBeReadIsTreatedAsHeld() throws IOException {
        Path loop = Files.createSymbolicLink(folder.resolve(Lease.LEASE_NAME), Path.of(Lease.LEASE_NAME));
        assertThatThrownBy(() -> Lease.acquire(folder, notices::add).close()).isInstanceOf(IOException.class);
        assertThat(loop).isSymbolicLink();
    }

    @Test
    void aGarbledLeaseBlocksNoResume() throws IOException {
        Files.write(folder.resolve(Lease.LEASE_NAME), new byte[] {0, 0, 0, '{', -1, -1, -1, -1});
        Lease.acquire(folder, notices::add).close();
        assertThat(notices).isEmpty();
    }

    @Test
    void ofTwoSimultaneousStartsTheFirstWriterGivesWay() {
        assertThatThrownBy(() ->
                        Lease.acquire(folder, notices::add, () -> writeLeaseOfOtherHost(System.currentTimeMillis())))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("process 7 on node9");
        assertThat(folder.resolve(Lease.LEASE_NAME)).content().contains("node9");
    }

    private void writeLeaseOfOtherHost(long renewed) {
        try {
            Path theirs = Files.write(
                    folder.resolve("theirs"),
                    Json.MAPPER.writeValueAsBytes(new Lease.Holder("node9", 7, "token", renewed)));
            Files.move(theirs, folder.resolve(Lease.LEASE_NAME), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
