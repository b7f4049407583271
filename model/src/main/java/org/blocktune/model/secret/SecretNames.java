package org.blocktune.model.secret;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells from a variable's, an option's or an argument's name whether its value is a secret. Machine learning uses
 * "token" and "key" for other things too, and a setting that is taken for a secret may change unnoticed, so those two
 * words need more evidence than "password" does.
 */
public final class SecretNames {
    private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Pattern ALWAYS = Pattern.compile(".*(secrets?|password|passwd|passphrase|apikey)");
    private static final Pattern SOMETIMES =
            Pattern.compile(".*token|key|auth|authorization|credentials?|pass|pwd|pat");
    /** Before "key", these make it a secret whatever the value. */
    private static final Set<String> KEY_KINDS =
            words("api access secret private auth license licence wandb subscription encryption signing account");
    /** Before "token" or "key", these make it a setting. */
    private static final Set<String> SETTING_KINDS = words("pad padding eos bos eot unk sep cls mask start end stop"
            + " special max min num n per next first last class instance placeholder initializer modifier trigger image"
            + " sort cache label metric data text input output target source group primary partition public forward");
    /** As a name's last word, these say that the value is about a secret, and is not one. */
    private static final Set<String> ABOUT = words("file path dir id ids name type len length size url sock stdin env");
    /** A switch, a small number, a placeholder, another variable, a special token, or a secret that is concealed. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(?i)|true|false|yes|no|none|null|auto|[-+]?\\d{0,3}(\\.\\d+)?|\\{[\\w.-]+}|\\$\\{?\\w+}?|\\$\\(.*|<.*>|\\[.*]");

    private static final Pattern RANDOM = Pattern.compile("(?=.*\\d)(?=.*\\p{L})[^\\s/.]\\S{11,}");
    private static final Pattern PATH = Pattern.compile("(~|\\.{0,2})/[\\w./-]*");

    private SecretNames() {}

    public static boolean isSecret(String name, String value) {
        List<String> words = WORD_BREAK
                .splitAsStream(name)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
        if (words.isEmpty()
                || ABOUT.contains(words.get(words.size() - 1))
                || HARMLESS.matcher(value).matches()) {
            return false;
        }
        boolean variable = name.equals(name.toUpperCase(Locale.ROOT));
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            String before = i == 0 ? "" : words.get(i - 1);
            if (ALWAYS.matcher(word).matches() || (word.equals("key") && KEY_KINDS.contains(before))) {
                return true;
            }
            boolean endsInToken = word.endsWith("token") && i == words.size() - 1;
            if (SOMETIMES.matcher(word).matches()
                    && !SETTING_KINDS.contains(before)
                    && !PATH.matcher(value).matches()
                    && (variable || endsInToken || RANDOM.matcher(value).matches())) {
                return true;
            }
        }
        return false;
    }

    /** For where a wrong guess refuses a sweep: the value must look like a secret too, unless the name leaves no doubt. */
    public static boolean isCredential(String name, String value) {
        return isSecret(name, value) && (RANDOM.matcher(value).matches() || isSecret("x_" + name + "_x", value));
    }

    private static Set<String> words(String all) {
        return Set.of(all.split(" "));
    }
}
