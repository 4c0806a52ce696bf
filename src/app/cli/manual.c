#include "app/cli/manual.h"

#include <ctype.h>
#include <string.h>

#include "app/cli/completions.h"
#include "app/inputs/assets.h"
#include "control/bindings.h"
#include "control/usage.h"

#define PAGE_WIDTH 100
#define TERM_WIDTH 34
#define TEXT_SIZE 1024

static const char synopsis[] = "gelatin [OPTION ...] [MODEL ...]";
static const char summary[] = "turn any model, word or logo into a soft body, play with it, and record it";
static const char about_commands[] =
    "A command runs from -e, a script, a key or the console, and NAME VALUE is also the option --NAME VALUE. With @N "
    "before it, it runs after frame N is written; @1.5s is a time, and over a span such as @1s..2s a value eases. As "
    "an option or after 'all', a body command applies to every body; "
    "otherwise to the active one. Units are SI, with y up and the floor at y = 0.";

static const char *const examples[][2] = {
    {"gelatin", "Open a window with a jelly. Drag it; h shows the keys."},
    {"gelatin model.obj", "Drop your own model, or an SVG logo"},
    {"gelatin text:JELLY", "Drop a word"},
    {"gelatin model.obj slice", "Play a demo on your model"},
    {"gelatin model.obj --inflate 2 --duration 4 -o clip.gif", "Record a clip, with no window"},
    {"gelatin model.obj --duration 4 --compact -o clip.glb", "Export the motion, for Blender"},
};

/* The lists that follow these have each in full. */
static const char *const common_options[][2] = {
    {"--material NAME", "jelly, rubber, clay, balloon, cloth or classic"},
    {"--young PA", "Stiffness: the default jelly has about 20000, and 200000 is firm"},
    {"--color COLOR", "As in orange, #ff8000 or 1,0.5,0"},
    {"--inflate X", "Grow to X times the volume"},
    {"--jiggle on", "Keep it shaking"},
    {"--pins SET", "Hold it by its top, bottom, corners or rim"},
    {"--wind X,Y,Z", "In m/s, with y up"},
    {"--quality traced", "Ray trace the picture"},
    {"-e '@1s squash 0.4'", "Run any command, at a time"},
    {"-o FILE", "Write .gif, .mp4, .png, .glb, .obj and more"},
    {"--duration SECONDS", "How long to record"},
    {"--resolution WxH", "The picture's size"},
};

static const char *const statuses[][2] = {
    {"0", "Done"},
    {"1", "A file or the run failed"},
    {"2", "A wrong call"},
    {"128+N", "Signal N cut a headless run short; its outputs are whole as far as they go"},
};

/* How one format writes each piece of the manual. */
typedef struct style {
    void (*heading)(FILE *out, const char *title);
    void (*paragraph)(FILE *out, const char *text);
    void (*entry)(FILE *out, const char *term, const char *text, const char *default_text);
} style;

static void wrap(FILE *out, const char *text, int column, int indent)
{
    for (bool first = true; *text; first = false) {
        int length = (int)strcspn(text, " ");
        if (!first && column + 1 + length > PAGE_WIDTH)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        else if (!first)
            column += fprintf(out, " ");
        column += fprintf(out, "%.*s", length, text);
        text += length + (text[length] != 0);
    }
    fputc('\n', out);
}

static const char *with_default(const char *text, const char *default_text, char whole[TEXT_SIZE])
{
    snprintf(whole, TEXT_SIZE, "%s", text);
    if (default_text)
        text_append(whole, TEXT_SIZE, " (%s)", default_text);
    return whole;
}

static void plain_heading(FILE *out, const char *title)
{
    fprintf(out, "\n%s\n", title);
}

static void plain_paragraph(FILE *out, const char *text)
{
    fputs("  ", out);
    wrap(out, text, 2, 2);
}

static void plain_entry(FILE *out, const char *term, const char *text, const char *default_text)
{
    char whole[TEXT_SIZE];
    int column = fprintf(out, "  %s", term);
    if (column + 2 > TERM_WIDTH)
        column = fprintf(out, "\n") - 1;
    fprintf(out, "%*s", TERM_WIDTH - column, "");
    wrap(out, with_default(text, default_text, whole), TERM_WIDTH, TERM_WIDTH);
}

static void roff_line(FILE *out, const char *start, const char *text)
{
    fprintf(out, "%s\\&", start);
    for (; *text; text++)
        if (strncmp(text, "²", 2) == 0) {
            fputs("\\(S2", out);
            text++;
        } else if (*text == '-' || *text == '\'' || *text == '~') {
            fputs(*text == '-' ? "\\-" : *text == '~' ? "\\(ti" : "\\(aq", out);
        } else {
            fputc(*text, out);
        }
    fputs("\\fR\n", out);
}

static void roff_heading(FILE *out, const char *title)
{
    fputs(".SH \"", out);
    for (; *title; title++)
        fputc(toupper((unsigned char)*title), out);
    fputs("\"\n", out);
}

static void roff_paragraph(FILE *out, const char *text)
{
    roff_line(out, "", text);
}

static void roff_entry(FILE *out, const char *term, const char *text, const char *default_text)
{
    char whole[TEXT_SIZE];
    roff_line(out, ".TP\n\\fB", term);
    roff_line(out, "", with_default(text, default_text, whole));
}

static void markdown_heading(FILE *out, const char *title)
{
    bool commands = strncmp(title, "Commands", strlen("Commands")) == 0;
    fprintf(out, "\n## %s\n\n| Write | Meaning%s |\n| --- | --- |\n", title, commands ? " (default)" : "");
}

static void markdown_entry(FILE *out, const char *term, const char *text, const char *default_text)
{
    char whole[TEXT_SIZE];
    fputs("| `", out);
    for (; *term; term++)
        fprintf(out, "%s%c", *term == '|' ? "\\" : "", *term);
    fprintf(out, "` | %s |\n", with_default(text, default_text, whole));
}

static void list_options(FILE *out, const style *style)
{
    style->heading(out, "Options");
    for (const option_row *row = option_table; row < option_table + OPTION_COUNT; row++) {
        char term[USAGE_SIZE] = "";
        if (row->letter)
            text_append(term, sizeof term, "-%c, ", row->letter);
        text_append(term, sizeof term, "--%s%s%s", row->name, row->label ? " " : "", row->label ? row->label : "");
        style->entry(out, term, row->help, NULL);
    }
}

static void list_commands(FILE *out, const style *style)
{
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        const command_row *row = &command_table[id];
        char text[USAGE_SIZE];
        if (row->section) {
            snprintf(text, sizeof text, "Commands: %s", row->section);
            style->heading(out, text);
        }
        style->entry(out, command_usage(id, text), row->help, row->default_text);
    }
}

static void list_keys(FILE *out, const style *style)
{
    style->heading(out, "Keys and mouse");
    for (const key_row *row = key_table; row < key_table + key_table_count; row++)
        if (row->keys)
            style->entry(out, row->keys, row->text, NULL);
}

static void list_pairs(FILE *out, const style *style, const char *title, const char *const (*pairs)[2], size_t count)
{
    style->heading(out, title);
    for (size_t i = 0; i < count; i++)
        style->entry(out, pairs[i][0], pairs[i][1], NULL);
}

static void write_manual(FILE *out, const style *style)
{
    char text[TEXT_SIZE], models[ASSET_LIST_SIZE], demos[ASSET_LIST_SIZE];
    snprintf(text, sizeof text,
             "MODEL is an .obj, .stl, .ply, .gltf, .glb, .fbx, .dae, .3mf, .svg or .gelmesh file, text:WORDS, - for "
             "standard input, or a bundled model: %s. A .gel script or a demo may stand in its place: %s.",
             asset_list(".obj", ", ", models), asset_list(".gel", ", ", demos));
    list_pairs(out, style, "Examples", examples, COUNT_OF(examples));
    list_pairs(out, style, "Common options", common_options, COUNT_OF(common_options));
    style->heading(out, "Models and demos");
    style->paragraph(out, text);
    list_options(out, style);
    style->heading(out, "Commands");
    style->paragraph(out, about_commands);
    list_commands(out, style);
    list_keys(out, style);
    list_pairs(out, style, "Exit status", statuses, COUNT_OF(statuses));
}

void manual_help(FILE *out)
{
    fprintf(out, "Usage: %s\n%c%s.\n", synopsis, toupper((unsigned char)summary[0]), summary + 1);
    write_manual(out, &(style){plain_heading, plain_paragraph, plain_entry});
}

void manual_generate(FILE *out, manual_format format)
{
    if (format == MANUAL_MAN) {
        fprintf(out, ".TH GELATIN 1 \"\" \"Gelatin %s\" \"User Commands\"\n.ad l\n.nh\n", gel_version());
        fprintf(out, ".SH NAME\ngelatin \\- %s\n.SH SYNOPSIS\n.B %s\n", summary, synopsis);
        write_manual(out, &(style){roff_heading, roff_paragraph, roff_entry});
        roff_heading(out, "Files");
        roff_entry(out, "$XDG_CONFIG_HOME/gelatin/config.gel", "Commands that run first",
                   "~/.config/gelatin/config.gel");
    } else if (format == MANUAL_MARKDOWN) {
        style markdown = {markdown_heading, NULL, markdown_entry};
        list_options(out, &markdown);
        list_commands(out, &markdown);
        list_keys(out, &markdown);
    } else {
        completions_generate(out, format);
    }
}
