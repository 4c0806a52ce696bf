#include "mesh/sniff.h"

#include "mesh/text/words.h"

#include <string.h>

#define CONVERT ", not a Wavefront OBJ; open it in a 3D program such as Blender and export it as OBJ"
#define UNPACK ", not a Wavefront OBJ; unpack it and open the .obj file inside"
#define COMPILED "a compiler's binary object file, not a Wavefront OBJ model; the two only share an extension"
#define IMAGE "a binary image, not a model; open the .obj file that uses it"
#define MAGIC(bytes) bytes, sizeof(bytes) - 1

typedef struct signature {
    const char *start;
    size_t length;
    const char *message;
} signature;

static const signature binary_files[] = {
    {MAGIC("PK\3\4"), "a binary zip archive" UNPACK},
    {MAGIC("PK\5\6"), "a binary zip archive" UNPACK},
    {MAGIC("\x1f\x8b"), "a binary gzip archive" UNPACK},
    {MAGIC("Rar!\x1a"), "a binary RAR archive" UNPACK},
    {MAGIC("7z\xbc\xaf"), "a binary 7-Zip archive" UNPACK},
    {MAGIC("\3757zXZ"), "a binary xz archive" UNPACK},
    {MAGIC("Kaydara FBX"), "a binary FBX file" CONVERT},
    {MAGIC("glTF"), "a binary glTF file" CONVERT},
    {MAGIC("BLENDER"), "a binary Blender file" CONVERT},
    {MAGIC("\x89PNG"), IMAGE},
    {MAGIC("\xff\xd8\xff"), IMAGE},
    {MAGIC("\177ELF"), COMPILED},
    {MAGIC("\x64\x86"), COMPILED},
    {MAGIC("\x4c\x01"), COMPILED},
    {MAGIC("\x64\xaa"), COMPILED},
    {MAGIC("\0\0\xff\xff"), COMPILED},
    {MAGIC("\xcf\xfa\xed\xfe"), COMPILED},
    {MAGIC("BC\xc0\xde"), COMPILED},
    {MAGIC("\0\5\26\7"), "a binary macOS side file, not a model; open the file of the same name without the \"._\""},
};

/* By their first word, in lower case. */
static const signature text_files[] = {
    {MAGIC("version https://git-lfs"), "a Git LFS pointer, not the model itself; run `git lfs pull` to fetch it"},
    {MAGIC("<"), "an HTML or XML page, not a Wavefront OBJ; download the raw file, or export the model as OBJ"},
    {MAGIC("solid"), "an STL file" CONVERT},
    {MAGIC("; fbx"), "an FBX file" CONVERT},
    {MAGIC("ply"), "a PLY file" CONVERT},
    {MAGIC("#usda"), "a USD file" CONVERT},
    {MAGIC("{\\rtf"), "a rich text (RTF) document; save it again as plain text"},
    {MAGIC("{"), "a JSON file, such as glTF" CONVERT},
};

/* An 80-byte header, a count, and 50 bytes a triangle. */
static bool is_binary_stl(geli_span head, uint64_t size)
{
    if (geli_length(head) < 84)
        return false;
    uint64_t count = 0;
    for (int i = 83; i >= 80; i--)
        count = count << 8 | (unsigned char)head.at[i];
    return count && size == 84 + 50 * count;
}

static bool has_vertex_line(geli_span text)
{
    return geli_find_bytes(text, "\nv ", 3) || geli_find_bytes(text, "\rv ", 3);
}

/* Judges by the fraction of control characters, since a name may hold a few. Trailing padding is not counted. */
static bool is_binary(geli_span head, bool is_whole_file)
{
    geli_span text = geli_trim(head);
    if (geli_is_empty(text))
        return !is_whole_file && *head.at == '\0';
    size_t length = (size_t)(text.end - head.at), controls = 0;
    length = length < 1024 ? length : 1024;
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)head.at[i];
        controls += c < '\t' || (c > '\r' && c < 0x1a) || (c > 0x1b && c < ' ');
    }
    bool has_vertex = *text.at == 'v' || has_vertex_line((geli_span){head.at, head.at + length});
    return controls > length / 20 && !has_vertex;
}

static const char *identify_format(const geli_source *source)
{
    geli_span head = {source->at, source->end};
    for (size_t i = 0; i < sizeof binary_files / sizeof *binary_files; i++)
        if (geli_length(head) >= binary_files[i].length &&
            memcmp(head.at, binary_files[i].start, binary_files[i].length) == 0)
            return binary_files[i].message;
    if (is_binary_stl(head, source->size))
        return "a binary STL file" CONVERT;

    geli_span text = {head.at + (geli_starts_with(head, "\xef\xbb\xbf") ? 3 : 0), head.end};
    while (text.at < text.end && (geli_is_blank(*text.at) || geli_is_line_end(*text.at)))
        text.at++;
    /* In a file with `v` lines, a first word such as "solid" is only an unknown statement. */
    bool is_statement =
        !geli_is_empty(text) && (*text.at | 0x20) >= 'a' && (*text.at | 0x20) <= 'z' && has_vertex_line(text);
    for (size_t i = 0; !is_statement && i < sizeof text_files / sizeof *text_files; i++)
        if (geli_starts_with(text, text_files[i].start))
            return text_files[i].message;
    if (is_binary(head, source->at_eof))
        return "a binary file, not a Wavefront OBJ, which is text; export the model as OBJ";
    return geli_is_empty(text) && source->at_eof ? "the file is empty; export or download it again" : NULL;
}

void geli_reject_non_obj(const geli_source *source)
{
    const char *message = identify_format(source);
    if (message)
        geli_job_fail(source->job, GEL_ERROR_FORMAT, (geli_location){source->location.file, 0}, "%s", message);
}
