package org.blocktune.model.sweep;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A block of the latest launch.
 *
 * @param id its number within that launch; it is no MPI rank
 * @param reason why it is set aside, or has left
 */
public record BlockRecord(
        int id, List<String> hosts, Status status, @Nullable String reason) {
    public enum Status {
        IN_USE,
        /** It fails trials that succeed elsewhere, and gets only a trial now and then, to see whether it works again. */
        SET_ASIDE,
        LEFT;

        @JsonValue
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public BlockRecord {
        Objects.requireNonNull(status);
        hosts = List.copyOf(hosts);
    }
}
