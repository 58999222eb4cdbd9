// The steps of posing that loading and hiding share. `pose` itself is in gouraud/model.h.
#pragma once

#include "files/model/bake.h"

namespace gouraud {

/// Throws Error if all the copies of the rig's meshes together are past the limits.
void check_limits(const Rig& rig);

/// Whether the model at rest has so many copies of its meshes that they must stay shared.
bool has_many_copies(const Rig& rig);

/// The model at rest in one set of arrays, and with its copies shared.
BakedMesh bake_at_rest(const Rig& rig, std::span<const Part> parts);
Mesh place_at_rest(const Rig& rig, std::span<const Part> parts);

/// A copy of `mesh` without the runs of the hidden parts, or the vertices that only they use.
MeshData without_parts(MeshData mesh, std::span<const PartRun> runs,
                       const std::vector<bool>& is_hidden);

/// For each of the model's parts, whether it or a part above it matches one of the patterns.
/// Throws Error for a pattern that matches none.
std::vector<bool> find_hidden(const Model& model, std::span<const std::string> patterns);

/// The message for a name that is not among those of a model's clips or parts.
Error no_such_name(const Model& model, const std::string& key, const std::string& what,
                   const std::vector<std::string>& names);

}  // namespace gouraud
