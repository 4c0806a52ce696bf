// Gelatin beside Jolt and Bullet, on the same scenes in one run.
#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "race.hpp"

namespace
{

constexpr int set_up_rounds = 15;

const char legend[] =
    "ms: the median processor time of a frame, on one thread. strain and worst: of the faces' sides, over the\n"
    "run. volume: kept at its end. shape: the mean change in the distances between points.\n";

struct Options {
    std::string model, chart;
    std::vector<std::string> rows;
    bool search = false;
};

Options read_options(int count, char **words)
{
    Options options;
    for (int i = 1; i < count; i++) {
        std::string word = words[i];
        if (word == "--search")
            options.search = true;
        else if ((word == "--model" || word == "--chart") && i + 1 < count)
            (word == "--model" ? options.model : options.chart) = words[++i];
        else
            options.rows.push_back(word);
    }
    return options;
}

std::vector<Row> chosen_rows(const Options &options)
{
    std::vector<Row> all = make_rows(options.model), chosen;
    std::string names;
    for (const Row &row : all) {
        names += " " + row.name;
        if (options.rows.empty() || std::count(options.rows.begin(), options.rows.end(), row.name))
            chosen.push_back(row);
    }
    if (options.model.empty() || chosen.size() < options.rows.size())
        throw std::runtime_error("usage: peers --model OBJ [--chart SVG] [--search] [ROW ...]\nrows:" + names);
    return chosen;
}

// The last rung stands if none is good enough.
Entry climb(const Row &row, const Shape &shape, const std::vector<Entry> &ladder, const Result &jolt)
{
    return *std::find_if(ladder.begin(), ladder.end() - 1, [&](const Entry &entry) {
        Result result = race_frames(shape, {entry}, row.frames)[0];
        return result.blew_up_at < 0 && row.good_enough(result, jolt);
    });
}

Outcome run_row(const Row &row, bool search)
{
    Shape shape = row.shape();
    std::vector<Entry> entries = row.entries;
    if (row.frames == 0)
        return {&row, race_set_up(shape, entries, set_up_rounds)};
    if (!row.ladders.empty()) {
        Result first = race_frames(shape, {entries[0]}, row.frames)[0];
        for (const std::vector<Entry> &ladder : row.ladders)
            entries.push_back(climb(row, shape, ladder, first));
    }
    if (search)
        entries.insert(entries.end(), row.searched.begin(), row.searched.end());
    return {&row, race_frames(shape, entries, row.frames)};
}

} // namespace

int main(int count, char **words)
try {
    Options options = read_options(count, words);
    std::vector<Row> rows = chosen_rows(options);
    start_jolt();
    std::printf("Gelatin %s on %s; the model is %s.\n%s", gel_version(), gel_simd_name(gel_simd_chosen(nullptr)),
                options.model.c_str(), legend);
    std::vector<Outcome> outcomes;
    for (const Row &row : rows) {
        outcomes.push_back(run_row(row, options.search));
        print_outcome(outcomes.back());
    }
    print_summary(outcomes);
    if (!options.chart.empty())
        write_chart(outcomes, options.chart);
    return 0;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
