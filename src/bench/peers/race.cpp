#include "race.hpp"

#include <algorithm>
#include <ctime>
#include <malloc.h>

namespace
{

// Long enough for a solver to have the caches to itself.
constexpr int frames_a_turn = 10;

double now_ms()
{
    timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return double(time.tv_sec) * 1e3 + double(time.tv_nsec) / 1e6;
}

double heap_megabytes()
{
    struct mallinfo2 heap = mallinfo2();
    return double(heap.uordblks + heap.hblkhd) / 1e6;
}

void run_frame(const Shape &shape, Solver &solver, Result &result, int frame)
{
    double heap = frame == 0 ? heap_megabytes() : 0, start = now_ms();
    solver.step();
    double time = now_ms() - start;
    if (frame == 0)
        result.megabytes += heap_megabytes() - heap;
    Quality quality = judge(shape, solver.points());
    if (quality.blown_up) {
        result.blew_up_at = frame;
        if (frame > 0)
            return;
    }
    result.milliseconds.push_back(time);
    result.last = quality;
    Quality &average = result.average;
    average.mean_strain += (quality.mean_strain - average.mean_strain) / (frame + 1);
    average.shape_error += (quality.shape_error - average.shape_error) / (frame + 1);
    average.max_strain = std::max(average.max_strain, quality.max_strain);
}

std::vector<Result> empty_results(const std::vector<Entry> &entries)
{
    std::vector<Result> results(entries.size());
    for (size_t i = 0; i < entries.size(); i++)
        results[i].entry = entries[i];
    return results;
}

std::unique_ptr<Solver> set_up(const Shape &shape, Result &result)
{
    double heap = heap_megabytes();
    auto solver = result.entry.make(shape, result.entry.settings);
    result.megabytes = heap_megabytes() - heap;
    return solver;
}

std::vector<Result> sorted(std::vector<Result> results)
{
    for (Result &result : results)
        std::sort(result.milliseconds.begin(), result.milliseconds.end());
    return results;
}

} // namespace

double Result::quantile(double fraction) const
{
    return milliseconds[size_t(fraction * double(milliseconds.size()))];
}

std::vector<Result> race_frames(const Shape &shape, const std::vector<Entry> &entries, int frames)
{
    std::vector<Result> results = empty_results(entries);
    std::vector<std::unique_ptr<Solver>> solvers;
    for (Result &result : results)
        solvers.push_back(set_up(shape, result));
    for (int first = 0; first < frames; first += frames_a_turn)
        for (size_t i = 0; i < results.size(); i++)
            for (int frame = first; frame < std::min(frames, first + frames_a_turn) && results[i].blew_up_at < 0;
                 frame++)
                run_frame(shape, *solvers[i], results[i], frame);
    return sorted(results);
}

std::vector<Result> race_set_up(const Shape &shape, const std::vector<Entry> &entries, int rounds)
{
    std::vector<Result> results = empty_results(entries);
    for (int round = 0; round < rounds; round++) {
        for (Result &result : results) {
            double start = now_ms();
            auto solver = set_up(shape, result);
            result.milliseconds.push_back(now_ms() - start);
        }
    }
    return sorted(results);
}

const Result *best_of(const Row &row, const std::vector<Result> &results, Engine engine)
{
    const Result *best = nullptr;
    for (const Result &result : results) {
        // For the same work, a peer that blows up still has its speed until then. Gelatin gets no such grace.
        bool standing = result.blew_up_at < 0 || (!row.good_enough && engine != Engine::gelatin);
        if (result.entry.engine == engine && standing && (!row.good_enough || row.good_enough(result, results[0])) &&
            (!best || result.quantile(0.5) < best->quantile(0.5)))
            best = &result;
    }
    return best;
}

const Result *as_in_app(const std::vector<Result> &results)
{
    for (const Result &result : results)
        if (result.entry.engine == Engine::gelatin)
            return &result;
    return nullptr;
}
