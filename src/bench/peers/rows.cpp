// The scenes. Each peer's entry is the quickest of its settings that meets the row's bar; --search runs them all. A
// row's first `world` entry is what a user of the app gets.
#include <algorithm>
#include <cmath>

#include "race.hpp"

namespace
{

Entry jolt(const Settings &settings)
{
    return {Engine::jolt, make_jolt, settings};
}

Entry bullet(const Settings &settings)
{
    return {Engine::bullet, make_bullet, settings};
}

Entry world(gel_material material, int substeps = GEL_AUTO, float young = GEL_AUTO)
{
    return {Engine::gelatin, make_gelatin, {.substeps = substeps, .material = material, .young = young}};
}

Entry without_self_collision(Entry entry)
{
    entry.settings.self_collision = 0;
    return entry;
}

Entry without_bending(Entry entry)
{
    entry.settings.bending_length = 0;
    return entry;
}

std::vector<Entry> ladder(gel_material material, const std::vector<float> &youngs = {GEL_AUTO})
{
    std::vector<Entry> rungs;
    for (int substeps : {2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16, 20, 24, 32})
        for (float young : youngs)
            rungs.push_back(without_self_collision(world(material, substeps, young)));
    return rungs;
}

// Jolt lasts longer with a little compliance. Bullet has none, and is far quicker, though slacker, with all its sweeps
// in one step; the ratio is taken to the quicker of its two.
Row same_edges(const std::string &name, const std::string &title, const std::function<Shape()> &shape, int frames)
{
    const Settings settings = {.substeps = 20, .compliance = 1e-6f};
    return {.name = name,
            .title = title,
            .shape = shape,
            .frames = frames,
            .jolt_target = 4,
            .entries = {jolt(settings), bullet({.substeps = 20}), bullet({.substeps = 1, .sweeps = 20}),
                        world(GEL_MATERIAL_CLASSIC, 20)},
            .searched = {jolt({.substeps = 20})}};
}

Row same_cloth(const std::string &thousands, uint32_t side, int frames)
{
    auto shape = [=] { return make_cloth(side); };
    return same_edges("edges-" + thousands, "The same edges: cloth of " + thousands + " particles", shape, frames);
}

Row same_model(const std::string &model, bool hung)
{
    return same_edges(
        hung ? "edges-hung" : "edges-model",
        hung ? "The same edges: a model, hung" : "The same edges: a model, dropped",
        [=] { return make_model(model, hung); }, 120);
}

// Jolt's cloth here neither bends nor meets itself, so `limp` turns both off.
Row hung_cloth(bool limp)
{
    Row row = {.name = limp ? "cloth" : "cloth-default",
               .title = limp ? "128×128 cloth, hung, with bend 0 and no self-collision"
                             : "128×128 cloth, hung, with bending and self-collision",
               .shape = [] { return make_cloth(128); },
               .frames = 120,
               .jolt_target = limp ? 15.0 : 0,
               .entries = {jolt({.substeps = 20, .compliance = 1e-6f, .tethers = true}), world(GEL_MATERIAL_CLOTH)}};
    if (limp) {
        row.entries[1] = without_bending(without_self_collision(row.entries[1]));
        row.ladders = {ladder(GEL_MATERIAL_CLOTH)};
        std::transform(row.ladders[0].begin(), row.ladders[0].end(), row.ladders[0].begin(), without_bending);
    }
    for (int substeps : {10, 15, 20})
        for (float compliance : {0.0f, 1e-7f, 1e-6f, 1e-5f})
            row.searched.push_back(jolt({.substeps = substeps, .compliance = compliance, .tethers = true}));
    row.good_enough = [](const Result &result, const Result &peer) {
        double strain = result.average.mean_strain;
        return strain <= peer.average.mean_strain && (result.entry.engine != Engine::gelatin || strain <= 0.02);
    };
    return row;
}

// No pressure here: it holds any volume, but as a balloon. Bullet's pose matching pulls the model toward a rigid copy.
Row dropped_model(const std::string &model)
{
    Row row = {.name = "drop",
               .title = "A model dropped, keeping 95% of its volume and 90% of its shape",
               .shape = [=] { return make_model(model, false); },
               .frames = 180,
               .jolt_target = 20,
               .entries = {world(GEL_MATERIAL_JELLY)},
               .ladders = {ladder(GEL_MATERIAL_JELLY), {}, {}}};
    for (int substeps : {10, 15, 20, 30, 40, 60})
        row.ladders[1].push_back(jolt({.substeps = substeps, .bend = true}));
    for (int substeps : {1, 2, 5})
        for (float pose : {0.2f, 1.0f})
            row.ladders[2].push_back(bullet({.substeps = substeps, .pose_matching = pose}));
    row.good_enough = [](const Result &result, const Result &) {
        return std::abs(result.last.volume - 1) <= 0.05 && result.average.shape_error <= 0.1;
    };
    return row;
}

// Bullet has no constraint on a tetrahedron's volume, so it sits this one out.
Row jelly_block()
{
    Row row = {.name = "block",
               .title = "A 16³ block dropped, deforming as little as Jolt's",
               .shape = [] { return make_block(16); },
               .frames = 120,
               .jolt_target = 6,
               .entries = {jolt({.substeps = 10}), world(GEL_MATERIAL_JELLY)},
               .ladders = {ladder(GEL_MATERIAL_JELLY, {1e6f, 4e6f, 2e7f})},
               .searched = {jolt({.substeps = 5})}};
    row.good_enough = [](const Result &result, const Result &peer) {
        return result.average.shape_error <= peer.average.shape_error;
    };
    return row;
}

Row balloon()
{
    Row row = {.name = "balloon",
               .title = "A balloon of 10k vertices, at Jolt's strain or less",
               .shape = [] { return make_icosphere(5); },
               .frames = 120,
               .jolt_target = 6,
               .entries = {jolt({.substeps = 10, .pressure = 1e5f}), bullet({.substeps = 11, .pressure = 1.1e5f}),
                           world(GEL_MATERIAL_BALLOON)},
               .ladders = {ladder(GEL_MATERIAL_BALLOON)},
               .searched = {jolt({.substeps = 10, .pressure = 1e5f, .bend = true})}};
    for (float pressure : {3e4f, 1e5f, 3e5f})
        for (int substeps : {5, 10, 20})
            row.searched.push_back(jolt({.substeps = substeps, .pressure = pressure}));
    row.good_enough = [](const Result &result, const Result &peer) {
        return result.average.mean_strain <= peer.average.mean_strain && std::abs(result.last.volume - 1) <= 0.1;
    };
    return row;
}

Row set_up()
{
    return {.name = "setup",
            .title = "Set-up from faces, 16k particles",
            .shape = [] { return make_cloth(128); },
            .frames = 0,
            .jolt_target = 3,
            .entries = {jolt({.substeps = 20, .from_faces = true}), world(GEL_MATERIAL_CLASSIC, 20)}};
}

} // namespace

std::vector<Row> make_rows(const std::string &model)
{
    return {
        same_cloth("1k", 32, 240),
        same_cloth("16k", 128, 60),
        same_cloth("100k", 316, 20),
        same_model(model, false),
        same_model(model, true),
        hung_cloth(true),
        hung_cloth(false),
        dropped_model(model),
        jelly_block(),
        balloon(),
        set_up(),
    };
}
