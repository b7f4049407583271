package org.blocktune.model.secret;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import org.blocktune.model.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource({
        "HF_TOKEN, abc, true",
        "--api-key, abc, true",
        "db.password, hunter2, true",
        "wandbKey, abcdef, true",
        "--key, 9f8e7d6c5b4a3921, true",
        "--key, accuracy, false",
        "pad_token, </s>, false",
        "max_tokens, 4096, false",
        "sort_key, length2024abc, false",
        "TOKEN_FILE, /etc/token, false",
        "use_auth_token, true, false",
        "TOKENIZERS_PARALLELISM, off, false",
        "HF_TOKEN, $HF_TOKEN, false"
    })
    void tellsASecretFromASetting(String name, String value, boolean secret) {
        assertThat(SecretNames.isSecret(name, value)).isEqualTo(secret);
    }

    @Test
    void aStoredSweepHoldsMarkersFromWhichTheSecretsComeBack() throws IOException {
        ObjectNode sweep = (ObjectNode) Json.MAPPER.readTree("""
                {"objective": {
                  "command": ["train", "--api-key", "first-secret", "--db=postgres://me:second-secret@db/x", "--pad_token", "pad"],
                  "env": {"HF_TOKEN": "third-secret", "COPY": "is third-secret"}}}
                """);
        Secrets secrets = new Secrets();

        ObjectNode stored = secrets.conceal(sweep);

        assertThat(stored.toString()).doesNotContain("-secret").contains("<secret API_KEY>", "\"pad\"");
        assertThat(Secrets.variables(stored)).containsExactlyInAnyOrder("API_KEY", "URL_PASSWORD", "HF_TOKEN");
        assertThat(Secrets.reveal(stored, secrets.values()::get)).isEqualTo(sweep);
        assertThat(secrets.redactor().redact("401 for third-secret")).isEqualTo("401 for ***");
    }
}
