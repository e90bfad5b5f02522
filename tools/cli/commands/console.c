/* combsim console: a prompt for Lua and for the game's commands. This file edits lines and catches Ctrl-C;
 * lua/combsim/prompt.lua runs and completes them. */
#include <histedit.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "cli/interpreter.h"

enum { HISTORY_LINES = 1000 };

typedef struct prompt {
    lua_State *L;
    EditLine *editor; /* NULL unless the input is a terminal */
    History *history;
    char *history_path;
    char *piped_line;
    size_t piped_capacity;
    cmb_text statement; /* the lines so far of one that is not finished */
} prompt;

static lua_State *volatile evaluating;

static void stop_lua(lua_State *L, lua_Debug *event)
{
    (void)event;
    lua_sethook(L, NULL, 0, 0);
    lua_pushliteral(L, "interrupted");
    lua_error(L);
}

/* A run notices the flag and a Lua loop the hook. If neither helped, the third Ctrl-C ends the program. */
static void on_interrupt(int number)
{
    if (evaluating && cli_interrupted >= 2) {
        signal(number, SIG_DFL);
        raise(number);
    }
    cli_interrupted++;
    if (evaluating)
        lua_sethook(evaluating, stop_lua, LUA_MASKCOUNT, 1);
}

static int call_prompt(lua_State *L)
{
    cmb_module_require(L, "combsim.prompt");
    lua_getfield(L, -1, lua_tostring(L, 1));
    lua_pushvalue(L, 2);
    lua_call(L, 1, 2);
    return 2;
}

/* Leaves two results, or an error message. */
static bool ask_prompt(lua_State *L, const char *function, const char *text, size_t size)
{
    lua_settop(L, 0);
    lua_pushcfunction(L, call_prompt);
    lua_pushstring(L, function);
    lua_pushlstring(L, text, size);
    return cli_interpreter_call(L, 2, 2);
}

static prompt *prompt_of(EditLine *editor)
{
    void *self;

    el_get(editor, EL_CLIENTDATA, &self);
    return self;
}

static const char *prompt_text(EditLine *editor)
{
    return prompt_of(editor)->statement.count ? ">> " : "> ";
}

static unsigned char complete(EditLine *editor, wint_t key)
{
    lua_State *L = prompt_of(editor)->L;
    const LineInfo *line = el_line(editor);

    (void)key;
    if (!ask_prompt(L, "complete", line->buffer, (size_t)(line->cursor - line->buffer)))
        return CC_ERROR;
    if (lua_isstring(L, 1))
        return el_insertstr(editor, lua_tostring(L, 1)) == 0 ? CC_REFRESH : CC_ERROR;
    if (!lua_isstring(L, 2))
        return CC_ERROR;
    printf("\n%s\n", lua_tostring(L, 2));
    return CC_REDISPLAY;
}

/* At the prompt Ctrl-C is a key, since a signal could come just before the wait for one, and be missed. */
static unsigned char abandon_line(EditLine *editor, wint_t key)
{
    (void)editor;
    (void)key;
    cli_interrupted = 1;
    return CC_EOF;
}

static void open_editor(prompt *self)
{
    const char *home = getenv("HOME");
    HistEvent event;

    setlocale(LC_CTYPE, "");
    self->history = history_init();
    self->editor = el_init("combsim", stdin, stdout, stderr);
    if (!self->history || !self->editor)
        cmb_out_of_memory();
    history(self->history, &event, H_SETSIZE, HISTORY_LINES);
    history(self->history, &event, H_SETUNIQUE, 1);
    self->history_path = home ? cmb_format("%s/.combsim_history", home) : NULL;
    if (self->history_path)
        history(self->history, &event, H_LOAD, self->history_path);
    el_set(self->editor, EL_CLIENTDATA, self);
    el_set(self->editor, EL_EDITOR, "emacs");
    el_set(self->editor, EL_SIGNAL, 1);
    el_set(self->editor, EL_PROMPT, prompt_text);
    el_set(self->editor, EL_HIST, history, self->history);
    /* The narrow form of EL_ADDFN leaks its strings. */
    el_wset(self->editor, EL_ADDFN, L"complete", L"Complete a name", complete);
    el_set(self->editor, EL_BIND, "^I", "complete", NULL);
    el_set(self->editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_wset(self->editor, EL_ADDFN, L"abandon", L"Abandon the statement", abandon_line);
    el_set(self->editor, EL_SETTY, "-d", "-intr", NULL);
    el_set(self->editor, EL_BIND, "^C", "abandon", NULL);
    el_source(self->editor, NULL);
}

static void close_prompt(prompt *self)
{
    if (self->editor) {
        el_end(self->editor);
        history_end(self->history);
    }
    free(self->history_path);
    free(self->piped_line);
    cmb_text_free(&self->statement);
    lua_close(self->L);
}

/* NULL at the end of the input, or on Ctrl-C. */
static const char *read_line(prompt *self)
{
    HistEvent event;
    int length;

    fflush(stdout);
    if (!self->editor)
        return getline(&self->piped_line, &self->piped_capacity, stdin) < 0 ? NULL : self->piped_line;
    el_set(self->editor, EL_PREP_TERM,
           1); /* before the prompt shows, so that quick typing is not echoed twice */
    const char *line = el_gets(self->editor, &length);

    if (line && line[strspn(line, " \t\n")]) {
        history(self->history, &event, H_ENTER, line);
        if (self->history_path)
            history(self->history, &event, H_SAVE, self->history_path);
    }
    return line;
}

/* False if the statement failed. One that needs more lines is kept. */
static bool evaluate(prompt *self)
{
    evaluating = self->L;
    bool ran = ask_prompt(self->L, "evaluate", self->statement.items, self->statement.count);
    evaluating = NULL;
    lua_sethook(self->L, NULL, 0, 0);
    if (!ran || lua_toboolean(self->L, 1))
        cmb_text_clear(&self->statement);
    if (!ran && cli_interrupted)
        fputs("\ninterrupted\n", stderr);
    else if (!ran)
        cli_interpreter_report(self->L);
    return ran;
}

static cli_status converse(prompt *self, cmb_diags *diags)
{
    bool all_ran = true;

    for (;;) {
        cli_interrupted = 0;
        const char *line = read_line(self);

        if (!line && !(self->editor && cli_interrupted))
            break;
        if (line) {
            cmb_text_put(&self->statement, line);
            all_ran &= evaluate(self);
        } else {
            cmb_text_clear(&self->statement);
            el_reset(self->editor);
            putchar('\n');
        }
    }
    if (self->editor) {
        putchar('\n');
        return CLI_DONE;
    }
    if (self->statement.count)
        all_ran = cmb_fail(diags, "the input ends inside a statement");
    return cli_interrupted ? CLI_INTERRUPTED : all_ran ? CLI_DONE : CLI_BAD_INPUT;
}

static int adopt_workspace(lua_State *L)
{
    cmb_module_push_sim(L, lua_touserdata(L, 1));
    lua_setglobal(L, "sim");
    return 0;
}

static bool open_circuit(lua_State *L, cli_args *args)
{
    cmb_workspace *workspace =
        cli_open(args, (cmb_setup){.circuit = cli_operand(args), .history = CMB_HISTORY_IF_SMALL});
    bool opened = workspace != NULL;

    lua_pushcfunction(L, adopt_workspace);
    lua_pushlightuserdata(L, &workspace);
    if (opened && !cli_interpreter_call(L, 1, 0))
        opened = cmb_fail(&args->diags, "%s", lua_tostring(L, -1));
    cmb_workspace_close(workspace);
    return opened;
}

static cli_status run_console(cli_args *args)
{
    prompt self = {.L = cli_interpreter_new()};
    bool has_circuit = args->operands.count || args->options.given.count;
    cli_status status = CLI_BAD_INPUT;

    if (!has_circuit || open_circuit(self.L, args)) {
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
        if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) {
            open_editor(&self);
            printf("combsim " CMB_VERSION ". %s/help helps; Ctrl-D leaves.\n",
                   has_circuit ? "The circuit is in 'sim'. " : "");
        }
        status = converse(&self, &args->diags);
    }
    close_prompt(&self);
    return status;
}

const cli_command cli_command_console = {
    .name = "console",
    .operands = "[CIRCUIT]",
    .summary = "a Lua prompt, with the game's /c commands",
    .details =
        "The circuit is the global 'sim'. A line that starts with /c is a game console command, and any "
        "other "
        "is Lua with the module 'combsim'. Tab completes names. Ctrl-C stops a run and keeps its state.",
    .example = "combsim console life --pattern glider",
    .most_operands = 1,
    .options = {CLI_SETUP},
    .run = run_console,
};
