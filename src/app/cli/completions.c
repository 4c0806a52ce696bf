#include "app/cli/completions.h"

#include <string.h>

#include "app/inputs/assets.h"
#include "control/parse.h"
#include "control/usage.h"
#include "util/files.h"

#define WORDS_SIZE 1024

/* An option, whether it comes from the table of options or that of commands. */
typedef struct flag {
    char name[USAGE_SIZE];
    char letter;
    char help[USAGE_SIZE]; /* with nothing in it that a shell would need quoted */
    bool takes_value, takes_file;
    char words[WORDS_SIZE]; /* separated by spaces */
} flag;

static void describe(flag *flag, const char *help)
{
    size_t length = strcspn(help, ":;([");
    for (size_t i = 0; i < length; i++)
        if (help[i] != '\'' && !(help[i] == ' ' && i + 1 == length))
            text_append(flag->help, sizeof flag->help, "%c", help[i]);
}

static void add_word(void *user, const char *word)
{
    flag *flag = user;
    text_append(flag->words, sizeof flag->words, "%s%s", flag->words[0] ? " " : "", word);
}

static void add_assets(flag *flag, const char *ending)
{
    char list[ASSET_LIST_SIZE];
    add_word(flag, asset_list(ending, " ", list));
}

static flag flag_of_option(option_id id)
{
    const option_row *row = &option_table[id];
    flag made = {.letter = row->letter, .takes_value = row->label != NULL};
    snprintf(made.name, sizeof made.name, "%s", row->name);
    describe(&made, row->help);
    made.takes_file = id == OPTION_OUTPUT || id == OPTION_PATHS || id == OPTION_SCRIPT || id == OPTION_SHADERS;
    if (row->label && strchr(row->label, '|'))
        add_word(&made, row->label);
    for (char *bar = strchr(made.words, '|'); bar; bar = strchr(bar, '|'))
        *bar = ' ';
    if (id == OPTION_SCRIPT)
        add_assets(&made, ".gel");
    if (id == OPTION_EXEC)
        command_complete("", add_word, &made);
    return made;
}

static flag flag_of_command(command_id id)
{
    const command_row *row = &command_table[id];
    flag made = {.takes_value = strchr(row->name, ' ') || (row->arguments[0].type && !row->arguments[0].optional)};
    snprintf(made.name, sizeof made.name, "%.*s", (int)strcspn(row->name, " "), row->name);
    if (strchr(row->name, ' '))
        snprintf(made.help, sizeof made.help, "One of the %.40s commands", made.name);
    else
        describe(&made, row->help);
    argument_type type = command_complete(made.name, add_word, &made);
    made.takes_file = argument_names_a_file(type);
    if (type == ARGUMENT_MODEL)
        add_assets(&made, ".obj");
    return made;
}

static void for_each_flag(FILE *out, void (*write)(FILE *out, const flag *flag))
{
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        flag each = flag_of_option(id);
        write(out, &each);
    }
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        flag each = flag_of_command(id);
        if (command_named(each.name) == id)
            write(out, &each);
    }
}

static void bash_case(FILE *out, const flag *flag)
{
    if (!flag->takes_value)
        return;
    fprintf(out, "    --%s", flag->name);
    if (flag->letter)
        fprintf(out, " | -%c", flag->letter);
    fprintf(out, ") words='%s' files=%s ;;\n", flag->words, flag->takes_file ? "'*'" : "''");
}

static void bash_name(FILE *out, const flag *flag)
{
    fprintf(out, " --%s", flag->name);
}

static void write_bash(FILE *out, const char *operands)
{
    fprintf(out, "# shellcheck shell=bash\n_gelatin() {\n    local typed=$2 words='%s' files=models name\n", operands);
    fputs("    [[ $typed == -* ]] && files='' words='", out);
    for_each_flag(out, bash_name);
    fputs("'\n    case $3 in\n", out);
    for_each_flag(out, bash_case);
    fputs("    esac\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$typed\")\n"
          "    [[ $files ]] || return 0\n"
          "    while IFS= read -r name; do\n"
          "        if [[ $files != models || -d $name || ${name,,} =~ \\.(" MODEL_EXTENSIONS "|gel)$ ]]; then\n"
          "            COMPREPLY+=(\"$name\")\n"
          "        fi\n"
          "    done < <(compgen -f -- \"$typed\")\n"
          "}\n"
          "complete -o filenames -F _gelatin gelatin\n",
          out);
}

static void zsh_line(FILE *out, const flag *flag)
{
    fputs("  '*'", out);
    if (flag->letter)
        fprintf(out, "{-%c,--%s}", flag->letter, flag->name);
    else
        fprintf(out, "--%s", flag->name);
    fprintf(out, "'[%s]", flag->help);
    if (flag->takes_value) {
        fprintf(out, ":value:{%scompadd -- ", flag->takes_file ? "_files; " : "");
        for (const char *at = flag->words; *at; at++) /* a bare colon would start another argument */
            fprintf(out, "%s%c", *at == ':' ? "\\" : "", *at);
        fputc('}', out);
    }
    fputs("' \\\n", out);
}

static void fish_line(FILE *out, const flag *flag)
{
    fprintf(out, "complete -c gelatin -l %s", flag->name);
    if (flag->letter)
        fprintf(out, " -s %c", flag->letter);
    if (flag->takes_value)
        fprintf(out, " %s -a '%s'", flag->takes_file ? "-r -F" : "-x", flag->words);
    fprintf(out, " -d '%s'\n", flag->help);
}

void completions_generate(FILE *out, manual_format shell)
{
    flag operands = {0};
    add_assets(&operands, ".obj");
    add_assets(&operands, ".gel");
    if (shell == MANUAL_BASH) {
        write_bash(out, operands.words);
    } else if (shell == MANUAL_ZSH) {
        fputs("#compdef gelatin\n_arguments \\\n", out);
        for_each_flag(out, zsh_line);
        fprintf(out, "  '*:model:{_files -g \"*.(#i)(" MODEL_EXTENSIONS "|gel)\"; compadd %s}'\n", operands.words);
    } else {
        fprintf(out, "complete -c gelatin -a '%s'\n", operands.words);
        for_each_flag(out, fish_line);
    }
}
