// Runs solvers on one shape by turns, so that whatever else the machine is doing slows them all alike.
#pragma once

#include <functional>

#include "solver.hpp"

enum class Engine {
    gelatin,
    jolt,
    bullet
};

struct Entry {
    Engine engine;
    MakeSolver *make;
    Settings settings;
};

struct Result {
    Entry entry;
    std::vector<double> milliseconds; // of processor time, in rising order
    double megabytes = 0;
    Quality average, last; // over the run, with the worst `max_strain`; and at its end
    int blew_up_at = -1;   // the frame; only those before it are timed

    double quantile(double fraction) const;
};

std::vector<Result> race_frames(const Shape &shape, const std::vector<Entry> &entries, int frames);
std::vector<Result> race_set_up(const Shape &shape, const std::vector<Entry> &entries, int rounds);

struct Row {
    std::string name, title;
    std::function<Shape()> shape;
    int frames;                                // 0 times the set-up instead
    double jolt_target;                        // how many times as fast Gelatin should be; 0 for no target
    std::vector<Entry> entries;                // if the bar depends on Jolt's result, that comes first
    std::vector<std::vector<Entry>> ladders{}; // each from cheap to dear: its first that meets the bar is entered too
    std::vector<Entry> searched{};             // what the peers' entries were chosen from

    // Whether a result meets the row's bar, given Jolt's. Empty if the solvers just do the same work.
    std::function<bool(const Result &, const Result &jolt)> good_enough{};
};

std::vector<Row> make_rows(const std::string &model);

// The quickest result of an engine that meets the row's bar, or NULL.
const Result *best_of(const Row &row, const std::vector<Result> &results, Engine engine);

// The result of Gelatin as the app runs it, whether or not it meets the row's bar; NULL if the row has none.
const Result *as_in_app(const std::vector<Result> &results);

struct Outcome {
    const Row *row;
    std::vector<Result> results;
};

const char *engine_name(Engine engine);
void print_outcome(const Outcome &outcome);
void print_summary(const std::vector<Outcome> &outcomes);
void write_chart(const std::vector<Outcome> &outcomes, const std::string &path);
