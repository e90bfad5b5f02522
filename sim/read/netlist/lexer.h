/* Netlist text to tokens. */
#ifndef CMB_READ_NETLIST_LEXER_H
#define CMB_READ_NETLIST_LEXER_H

#include "base/diag.h"
#include "base/index.h"

typedef enum cmb_token_kind {
    CMB_TOKEN_WORD,
    CMB_TOKEN_NUMBER,
    CMB_TOKEN_STRING,
    CMB_TOKEN_MARK,
    CMB_TOKEN_LINE_END,
    CMB_TOKEN_FILE_END,
} cmb_token_kind;

typedef struct cmb_token {
    const char *text; /* of a string, without quotes or escapes */
    uint32_t offset;
    unsigned kind : 3;
    unsigned glued : 1;    /* no space before it */
    unsigned partner : 28; /* on the word that opens a block, the distance to its `else` or `end` */
} cmb_token;

typedef struct cmb_tokens {
    const cmb_source *source;
    CMB_LIST(cmb_token) list; /* the last two end a line and the file */
    cmb_index texts;
} cmb_tokens;

/* Free the tokens on failure too. */
bool cmb_tokens_read(cmb_tokens *tokens, const cmb_source *source, cmb_diags *diags);
void cmb_tokens_free(cmb_tokens *tokens);

/* The length of the word at the start of `text`, or 0. */
size_t cmb_netlist_word_length(const char *text);
/* Whether a line's first token names a unit, so is no keyword. */
bool cmb_token_is_label(const cmb_token *token);

#endif
