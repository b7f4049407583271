package org.blocktune.model;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes U+FFFD for half a surrogate pair. Jackson would write its escape, for which {@code jq} refuses the file. */
final class WellFormedText extends JsonGeneratorDelegate {
    WellFormedText(JsonGenerator generator) {
        super(generator, false);
    }

    @Override
    public void writeString(@Nullable String text) throws IOException {
        super.writeString(text == null ? null : wellFormed(text));
    }

    @Override
    public void writeFieldName(String name) throws IOException {
        super.writeFieldName(wellFormed(name));
    }

    private static String wellFormed(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                return text.replaceAll("\\p{Cs}", "\uFFFD");
            }
        }
        return text;
    }
}
