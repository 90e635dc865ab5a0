#include "report/highlight.h"

#include "mutate/language.h"

typedef enum {
    TOKEN_COMMENT,
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_KEYWORD,
    TOKEN_TYPE,
    TOKEN_FUNCTION,
    TOKEN_NONE,
} Token;

/* The grammars agree well enough in how they name their nodes. */
static const char *const patterns[TOKEN_NONE] = {
    "comment$",
    "^(?!concatenated_)(\\w+_)?(string|char|character|rune|regex)(_literal)?$|^heredoc_body$|^jsx_text$",
    "^(\\w+_)?(number|integer|float|int|real|floating_point)(_literal)?$|^(true|false|none|null|nil|undefined)$|^(boolean|null)(_literal)?$",
    "^(self|this|super)$",
    "^(primitive|predefined|builtin|integral|boolean|void)_type$|^type_identifier$",
    NULL};

static Token token_of_symbol(const TSLanguage *grammar, TSSymbol symbol, GRegex *const *regexes)
{
    const char *name = ts_language_symbol_name(grammar, symbol);
    if (ts_language_symbol_type(grammar, symbol) != TSSymbolTypeRegular)
        return g_ascii_islower(*name) ? TOKEN_KEYWORD : TOKEN_NONE;
    for (Token token = 0; token < TOKEN_FUNCTION; token++) {
        if (g_regex_match(regexes[token], name, 0, NULL))
            return token;
    }
    return TOKEN_NONE;
}

/* By symbol. Kept for the life of the program. */
static const guint8 *tokens_of(const TSLanguage *grammar)
{
    static GMutex lock;
    static GHashTable *tables;
    HOLD(&lock);
    tables = tables ? tables : g_hash_table_new(NULL, NULL);
    guint8 *table = g_hash_table_lookup(tables, grammar);
    if (table)
        return table;
    GRegex *regexes[TOKEN_FUNCTION];
    for (Token token = 0; token < TOKEN_FUNCTION; token++)
        regexes[token] = g_regex_new(patterns[token], G_REGEX_RAW, 0, NULL);
    table = g_new(guint8, ts_language_symbol_count(grammar));
    for (guint symbol = 0; symbol < ts_language_symbol_count(grammar); symbol++)
        table[symbol] = token_of_symbol(grammar, symbol, regexes);
    for (Token token = 0; token < TOKEN_FUNCTION; token++)
        g_regex_unref(regexes[token]);
    g_hash_table_insert(tables, (gpointer)grammar, table);
    return table;
}

static Token token_of(const Source *source, const guint8 *table, TSNode node)
{
    Token token = ts_node_is_error(node) ? TOKEN_NONE : table[ts_node_symbol(node)];
    bool is_name = token == TOKEN_NONE && !ts_node_child_count(node) && ts_node_is_named(node);
    return is_name && source->text[MIN(ts_node_end_byte(node), source->length)] == '('
               ? TOKEN_FUNCTION
               : token;
}

json_t *highlight(const Source *source)
{
    json_t *numbers = json_array();
    const TSLanguage *grammar = source->language->grammar;
    if (!grammar)
        return numbers;
    const guint8 *table = tokens_of(grammar);
    g_autoptr(TSTree) tree = syntax_parse(source, grammar);
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
    guint done = 0;
    for (bool has_more = true; has_more;) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        Token token = token_of(source, table, node);
        if (token != TOKEN_NONE) {
            guint start = MAX(
                source_utf16_offset(source, MIN(ts_node_start_byte(node), source->length)), done);
            guint end = MAX(
                source_utf16_offset(source, MIN(ts_node_end_byte(node), source->length)), start);
            json_array_append_new(numbers, json_integer(start - done));
            json_array_append_new(numbers, json_integer(end - start));
            json_array_append_new(numbers, json_integer(token));
            done = end;
        } else if (ts_tree_cursor_goto_first_child(&cursor)) {
            continue;
        }
        while (has_more && !ts_tree_cursor_goto_next_sibling(&cursor))
            has_more = ts_tree_cursor_goto_parent(&cursor);
    }
    ts_tree_cursor_delete(&cursor);
    return numbers;
}
