#include "app/inputs/assets.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "util/text.h"

bool asset_stem(const asset *asset, const char *ending, char stem[ASSET_NAME_SIZE])
{
    if (!text_ends_with(asset->name, ending))
        return false;
    snprintf(stem, ASSET_NAME_SIZE, "%.*s", (int)(strlen(asset->name) - strlen(ending)), asset->name);
    return true;
}

const asset *asset_find(const char *stem, const char *ending)
{
    char each_stem[ASSET_NAME_SIZE];
    for (const asset *each = assets; each->name; each++)
        if (asset_stem(each, ending, each_stem) && strcasecmp(each_stem, stem) == 0)
            return each;
    return NULL;
}

const char *asset_list(const char *ending, const char *separator, char list[ASSET_LIST_SIZE])
{
    char stem[ASSET_NAME_SIZE];
    list[0] = 0;
    for (const asset *each = assets; each->name; each++)
        if (asset_stem(each, ending, stem))
            text_append(list, ASSET_LIST_SIZE, "%s%s", list[0] ? separator : "", stem);
    return list;
}
