#include <algorithm>
#include <cstdio>
#include <iterator>
#include <stdexcept>

#include "race.hpp"

namespace
{

constexpr Engine engines[] = {Engine::gelatin, Engine::jolt, Engine::bullet};

template <typename... Values> std::string text(const char *format, Values... values)
{
    char line[256];
    std::snprintf(line, sizeof line, format, values...);
    return line;
}

std::string describe(const Entry &entry)
{
    const Settings &s = entry.settings;
    std::string words = engine_name(entry.engine);
    if (entry.engine == Engine::gelatin)
        words += text(" %s", gel_material_name(s.material));
    words += s.substeps == GEL_AUTO ? ", automatic" : text(", %d substep%s", s.substeps, s.substeps > 1 ? "s" : "");
    words += s.sweeps > 1 ? text(" of %d sweeps", s.sweeps) : "";
    words += s.compliance > 0 ? text(", %g m/N", s.compliance) : "";
    words += s.pressure > 0 ? text(", %g kPa", s.pressure / 1e3) : "";
    words += s.young > 0 ? text(", %g MPa", s.young / 1e6) : "";
    words += s.pose_matching > 0 ? text(", pose %g", s.pose_matching) : "";
    return words + (s.bending_length == 0 ? ", bend 0" : "") + (s.tethers ? ", tethers" : "") +
           (s.bend ? ", bend" : "") + (s.material == GEL_MATERIAL_CLOTH && s.self_collision ? ", self-collision" : "");
}

bool meets_bar(const Outcome &outcome, const Result &result)
{
    return result.blew_up_at < 0 && (!outcome.row->good_enough || outcome.row->good_enough(result, outcome.results[0]));
}

std::string app_verdict(const Outcome &outcome)
{
    const Result *ours = as_in_app(outcome.results), *jolt = best_of(*outcome.row, outcome.results, Engine::jolt);
    if (!ours || !jolt)
        return "";
    return text("%.1fx%s", jolt->quantile(0.5) / ours->quantile(0.5),
                meets_bar(outcome, *ours) ? "" : ", not good enough");
}

std::string tuned_verdict(const Outcome &outcome, Engine peer)
{
    const Row &row = *outcome.row;
    const Result *ours = best_of(row, outcome.results, Engine::gelatin), *theirs = best_of(row, outcome.results, peer);
    if (std::none_of(outcome.results.begin(), outcome.results.end(),
                     [&](const Result &r) { return r.entry.engine == peer; }))
        return "";
    if (!ours || !theirs)
        return text("%s is not good enough", engine_name(ours ? peer : Engine::gelatin));
    double ratio = theirs->quantile(0.5) / ours->quantile(0.5);
    double target = peer == Engine::jolt ? row.jolt_target : 0;
    return text("%.1fx", ratio) + (target > 0 ? text(" (target %g%s)", target, ratio < target ? ", MISSED" : "") : "");
}

void print_quality(const Outcome &outcome, const Result &result)
{
    std::printf(" %7.2f%% %7.0f%%", 100 * result.average.mean_strain, 100 * result.average.max_strain);
    if (result.last.volume != 0)
        std::printf(" %6.1f%% %6.2f%%", 100 * result.last.volume, 100 * result.average.shape_error);
    if (result.blew_up_at >= 0)
        std::printf("  blows up at frame %d", result.blew_up_at + 1);
    else if (!meets_bar(outcome, result))
        std::printf("  not good enough");
}

// The chart shows Gelatin as the app runs it, and the peers at their best.
const Result *charted(const Outcome &outcome, Engine engine)
{
    return engine == Engine::gelatin ? as_in_app(outcome.results) : best_of(*outcome.row, outcome.results, engine);
}

// SVG does not wrap text, so a long title is broken at a space.
void draw_title(std::FILE *file, const std::string &title, int y, int pitch)
{
    constexpr size_t columns = 44;
    size_t end = title.size() > columns ? title.rfind(' ', columns) : std::string::npos;
    std::fprintf(file, "<text x='16' y='%d'>%s</text>\n", y, title.substr(0, end).c_str());
    if (end != std::string::npos)
        draw_title(file, title.substr(end + 1), y + pitch, pitch);
}

// Returns the height that it takes.
int draw_row(std::FILE *file, const Outcome &outcome, int top)
{
    constexpr const char *colors[] = {"#e0245e", "#7d8894", "#b9c1c9"};
    constexpr int left = 330, longest = 300, pitch = 16;
    double slowest = 0;
    for (Engine engine : engines)
        if (const Result *best = charted(outcome, engine))
            slowest = std::max(slowest, best->quantile(0.5));
    draw_title(file, outcome.row->title, top + 11, pitch);
    int y = top;
    for (Engine engine : engines) {
        const Result *best = charted(outcome, engine);
        if (!best)
            continue;
        double time = best->quantile(0.5), width = longest * time / slowest;
        std::fprintf(file, "<rect x='%d' y='%d' width='%.1f' height='13' fill='%s'/>", left, y, width,
                     colors[int(engine)]);
        std::fprintf(file, "<text x='%.1f' y='%d'>%s %.*f</text>\n", left + width + 6, y + 11, engine_name(engine),
                     time < 1     ? 2
                     : time < 100 ? 1
                                  : 0,
                     time);
        y += pitch;
    }
    return 3 * pitch + 10;
}

} // namespace

const char *engine_name(Engine engine)
{
    return engine == Engine::gelatin ? "Gelatin" : engine == Engine::jolt ? "Jolt" : "Bullet";
}

void print_outcome(const Outcome &outcome)
{
    std::printf("\n%s: %s\n", outcome.row->name.c_str(), outcome.row->title.c_str());
    std::printf("  %-50s %8s %17s %7s%s\n", "", "ms", "quartiles", "MB",
                outcome.row->frames ? "   strain    worst  volume   shape" : "");
    for (const Result &result : outcome.results) {
        std::printf("  %-50s %8.3f %17s %7.2f", describe(result.entry).c_str(), result.quantile(0.5),
                    text("%.3f-%.3f", result.quantile(0.25), result.quantile(0.75)).c_str(), result.megabytes);
        if (outcome.row->frames)
            print_quality(outcome, result);
        std::printf("\n");
    }
    std::fflush(stdout);
}

void print_summary(const std::vector<Outcome> &outcomes)
{
    std::printf("\n%-14s %-26s %-30s %s\n", "", "As in the app, over Jolt", "Tuned, over Jolt", "Tuned, over Bullet");
    for (const Outcome &outcome : outcomes)
        std::printf("%-14s %-26s %-30s %s\n", outcome.row->name.c_str(), app_verdict(outcome).c_str(),
                    tuned_verdict(outcome, Engine::jolt).c_str(), tuned_verdict(outcome, Engine::bullet).c_str());
}

void write_chart(const std::vector<Outcome> &outcomes, const std::string &path)
{
    std::vector<Outcome> rows;
    std::copy_if(outcomes.begin(), outcomes.end(), std::back_inserter(rows), [](const Outcome &outcome) {
        const Result *ours = as_in_app(outcome.results);
        return ours && meets_bar(outcome, *ours);
    });
    std::FILE *file = std::fopen(path.c_str(), "w");
    if (!file)
        throw std::runtime_error(path + ": cannot write");
    std::fprintf(file,
                 "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='%zu' font-family='sans-serif' "
                 "font-size='12' fill='#222'>\n<rect width='100%%' height='100%%' fill='#fff'/>\n"
                 "<text x='16' y='26' font-size='15' font-weight='bold'>Milliseconds on one thread, as the app runs "
                 "it; each scene to its own scale</text>\n",
                 50 + 58 * rows.size());
    int top = 46;
    for (const Outcome &outcome : rows)
        top += draw_row(file, outcome, top);
    std::fputs("</svg>\n", file);
    if (std::fclose(file) != 0)
        throw std::runtime_error(path + ": cannot write");
}
