// Colours for a netlist in the editor. The program does the parsing, so this goes by words alone.

const words = (/** @type {string} */ list) => new Set(list.split(" "));

const STATEMENTS = words(
    "netlist include module cell cells circuit const for if else end game pitch note extra period rule state start hold stop wire link",
);
const KINDS = words("constant button chest select lamp panel pole entity machine");
const ATTRIBUTES = words("in out on at facing block id as quality note extra across when settle cell");
const OPERATORS = words("and or else AND OR XOR never nothing");
const SIGNALS = words("each anything everything");

/**
 * @param {CodeMirror.StringStream} stream
 * @param {boolean} isFirst on its line
 */
function styleOfWord(stream, isFirst) {
    const word = stream.current();
    if (isFirst && stream.match(/^(\{[^}]*\}\w*)*\s*:/)) return "def";
    if (isFirst && STATEMENTS.has(word)) return "keyword";
    if (/^[A-Z]$|^signal-/.test(word) || SIGNALS.has(word)) return "atom";
    if (KINDS.has(word)) return "builtin";
    if (OPERATORS.has(word)) return "operator";
    return ATTRIBUTES.has(word) ? "attribute" : null;
}

CodeMirror.defineMode("netlist", () => ({
    token(stream) {
        const isFirst = !stream.string.slice(0, stream.pos).trim();
        if (stream.eatSpace()) return null;
        if (stream.match(/^#.*/)) return "comment";
        if (stream.match(/^("([^"\\]|\\.)*"?|'([^'\\]|\\.)*'?)/)) return "string";
        if (stream.match(/^\d[\w.]*/)) return "number";
        if (stream.match(/^@\w*/)) return "qualifier";
        if (stream.match(/^[\p{L}_](\w[-.]?|\p{L})*/u)) return styleOfWord(stream, isFirst);
        return /[-+*/%^<>=!]/.test(stream.next() ?? "") ? "operator" : null;
    },
}));
