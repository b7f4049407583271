package org.blocktune.worker.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.model.objective.ObjectiveSpec.Flag;
import org.blocktune.model.objective.ObjectiveSpec.StartRules;
import org.blocktune.optimizer.space.NullValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The values are JSON, with ' for its quotes. The commands are as {@link Commands#words} reads them. */
class ArgumentListTest {
    private static final List<String> NAMES = List.of("x", "y", "amp", "gpu", "half", "fast", "none");
    private static final StartRules RULES = new StartRules(
            false,
            Set.of(),
            Map.of("none", Map.of("null", "None")),
            Map.of(
                    "amp",
                    new Flag("--amp", ""),
                    "gpu",
                    new Flag("--cuda", "--no-cuda"),
                    "half",
                    new Flag("fp16", ""),
                    "fast",
                    new Flag("--precision 16", "")),
            null);

    @TempDir
    Path folder;

    private Command command(String script, String line) throws IOException {
        Files.writeString(folder.resolve("t.py"), script);
        return Commands.with(RULES, Commands.of(folder, Commands.words(line)));
    }

    private static Attempt attempt(String values) throws IOException {
        Map<String, Object> params = new LinkedHashMap<>();
        ((Map<?, ?>) Json.MAPPER.readValue("{" + values.replace('\'', '"') + "}", Object.class))
                .forEach((name, value) -> params.put(name.toString(), value));
        return new Attempt(7, 1, 42, params);
    }

    private void expands(String script, String written, String values, String expected) throws IOException {
        assertThat(CommandCheck.expand(command(script, "./t.py " + written), NAMES, attempt(values), Path.of("/r/7")))
                .containsExactly(Commands.words("./t.py " + expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            -v {amp} {gpu} end;           'amp': true, 'gpu': true;      -v --amp --cuda end
            -v {amp} {gpu} end;           'amp': false, 'gpu': false;    -v --no-cuda end
            -v {amp} end;                 ``;                            -v end
            --p {half} --q={half} end;    'half': true;                  --p fp16 --q=fp16 end
            --p {half} --q={half} end;    'half': false;                 end
            {overrides} p={half} {fast};  'half': true, 'fast': true;    p=fp16 --precision 16
            {overrides} p={half} end;     'half': false;                 end
            run{amp} FLAGS={amp} amp={amp}; 'amp': true;                 run--amp FLAGS=--amp amp=true
            --x {x} --y={x} z={x} a{x};   'x': [64, 0.5];                --x 64 0.5 --y 64 0.5 z=[64,0.5] a[64,0.5]
            --x {x} --y={x} z={x};        'x': [];                       z=[]
            --x {x} {y};                  'x': [], 'y': [1];             --x 1
            --x {x} {y} end;              'x': [], 'y': [];              end
            --x {x};                      'x': [[1, 2], 'a b', null];    --x [1,2] a·b null
            --x {x};                      'x': ['-v'];                   --x=-v
            --x {x} --y={x} z={x} {x};    'x': null;                     z=null null
            --x {x};                      'x': 'null';                   --x null
            --x {none} z={none};          'none': null;                  --x None z=None
            {args};  'x': [-1, 2], 'y': null, 'amp': true, 'gpu': false, 'none': null;  --x -1 2 --amp --no-cuda --none=None
            {args} {amp} --n {x} --m {y}; 'x': [1], 'y': '-a', 'amp': true;  --y=-a --amp --n 1 --m -a
            --seed {seed} {{seed}};       ``;                            --seed 42 {seed}
            {overrides};  'x': [64, 'a,b'], 'y': null, 'amp': false, 'gpu': true;  x=[64,'a,b'] y=null amp=false gpu=true
            {overrides} +a.b={x} n=r{y};  'x': 'resnet', 'y': 0.00001;   y=0.00001 +a.b=resnet n=r0.00001
            {overrides};                  'x': '1e3', 'y': '${a}';       x='1e3' y='\\${a}'
            {overrides} a=[{x},{y}] b='{y}' c=${d}/{y};  'x': 1, 'y': 'p,q';  a=[1,'p,q'] b='p,q' c='${d}/p,q'
            {overrides} d={trial_dir} s={seed} m={amp};  'amp': true;    d=/r/7 s=42 m=true
            """)
    void aValueBecomesWhatItsPlaceNeeds(String written, String values, String expected) throws IOException {
        expands("", written, values, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            p.add_argument('--x', type=json.loads);             --x {x};    'x': [1, 2];   --x [1,2]
            p.add_argument('--x', **options);                   --x {x};    'x': [1, 2];   --x 1 2
            p.add_argument('--x', action='append');             {args};     'x': [1, 2];   --x=1 --x=2
            p.add_argument('--x', nargs='*', default=[1, 2]);   {args} e;   'x': [];       --x e
            p.add_argument('--x', nargs='+', default=[]);       {args} e;   'x': [];       e
            p.add_argument('--x', default=None, help='default=3'); --x {x} e; 'x': null;   e
            p.add_argument('--x');                              --x {x};    'x': '-a';     --x=-a
            p.add_argument('-v', action='store_true');          -v {x} e;   'x': [];       -v e
            LightningCLI(Model);   {args};  'x': [1, 2], 'y': null, 'amp': false;   --x=[1,2] --y=null --amp=false
            @hydra.main();         x={x};   'x': 'no';    x='no' hydra.run.dir='/r/7'
            """)
    void theScriptsParserDecides(String script, String written, String values, String expected) throws IOException {
        expands(script, written, values, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            --x {x} --y={y} {amp};        'x': [1, 'a b'], 'y': null, 'amp': true;   --x|1|a b|--amp|
            --x "{x}" --y "{y}" e | cat;  'x': [1, 2], 'y': [];                      --x|1|2|e|
            a {x} 3 y={x};                'x': [1, 2];                               a|1|2|3|y=[1,2]|
            """)
    void aLineForAShellFollowsTheSameRules(String line, String values, String expected) throws IOException {
        Command command = Commands.with(RULES, Commands.of(folder, "sh", "-c", "printf '%s|' " + line));
        Process shell = new ProcessBuilder(CommandCheck.expand(command, NAMES, attempt(values), folder)).start();
        assertThat(shell.getInputStream()).hasContent(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            p.add_argument('--x', type=int, default=3);          --x {x};      x;    null;        its default, 3
            p.add_argument('--x', default='a,b');                {args};       x;    null;        spelling: {null: None}
            p.add_argument('--x') or p.set_defaults(x=3);        {args};       x;    null;        its default, 3
            p.add_argument('--x', required=True);                --x={x};      x;    null;        requires it
            p.add_argument('--x', nargs='+', default=[1, 2]);    --x {x};      x;    [];          its default, [1, 2]
            p.add_argument('--x', nargs='+');                    --x {x};      x;    ['a', '-b']; starts with a dash
            pass;                                                --x {x} 0.9;  x;    null;        where it is null
            pass;                                                --amp {amp};  amp;  true;        Write "{amp}" alone
            p.add_argument('--amp', type=bool);                  {amp};        amp;  true;        [true, false]
            p.add_argument('--amp', action=argparse.BooleanOptionalAction, default=True); {args}; amp; false; off: --no-amp
            pass;                                                {overrides};  x;    '???';       a missing value
            """)
    void whatWouldArriveOtherwiseIsRefused(String script, String written, String name, String value, String message)
            throws IOException {
        Command command = command(script.replace(" or ", "\n"), "./t.py " + written);
        ParameterNames names = new ParameterNames(
                List.of(name),
                List.of(),
                Set.of(),
                Set.of(),
                List.of(),
                attempt("'" + name + "': " + value).params());
        assertThatThrownBy(() -> CommandCheck.checkMeaning(command, names))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void variablesTakeFlagsListsAndNulls() throws IOException {
        Command command = Commands.with(
                RULES,
                Commands.with(
                        Map.of("A", "{amp}", "G", "-O2 {gpu}", "X", "{x}", "Y", "{y}", "N", "{none}"),
                        Commands.of(folder, "run")));
        Attempt attempt = attempt("'x': [1e-5, 'é'], 'y': null, 'amp': false, 'gpu': true, 'none': null");
        assertThat(new CommandTemplate(command, NAMES)
                        .fill(attempt, "/r", Set.of(), (name, fallback) -> "")
                        .env())
                .isEqualTo(Map.of("A", "", "G", "-O2 --cuda", "X", "[0.00001,\"\\u00E9\"]", "N", "None"));
        assertThat(CommandEnvironment.ofAttempt(attempt))
                .containsEntry(
                        "BLOCKTUNE_PARAMS",
                        "{\"x\":[0.00001,\"\\u00E9\"],\"y\":null,\"amp\":false,\"gpu\":true,\"none\":null}");
    }

    @Test
    void aParameterTakesThePlaceOfAPlaceholderOfItsName() {
        List<String> names = List.of("seed", "config", "overrides");
        Command command = Commands.of(folder, "run", "--s", "{seed}", "c={config}", "a{overrides}");
        CommandCheck.checkTemplate(command, names);
        Attempt attempt = new Attempt(0, 1, 42, Map.of("config", "a,b", "overrides", 2L));
        assertThat(CommandCheck.expand(command, names, attempt, folder)).containsExactly("run", "c=a,b", "a2");
    }

    @Test
    void aValueThatNothingGetsOrUsesIsRefused() {
        Command command = Commands.of(folder, "run", "{warmup}");
        List<String> all = List.of("steps", "warmup", "epochs");
        Map<String, Object> constants = Map.of("steps", 10L, "epochs", NullValue.NULL);
        ParameterNames names = new ParameterNames(all, List.of(), Set.of(), Set.of("steps"), List.of(), constants);
        assertThatThrownBy(() -> CommandCheck.checkMeaning(command, names)).hasMessageContaining("never given epochs,");
        CommandCheck.checkMeaning(Commands.of(folder, "run", "{overrides}"), names);
    }
}
