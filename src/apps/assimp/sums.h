// Four sums each for the clips, skins and morph targets, which are not drawn. They tell an
// inventory of a change, and do not depend on the order of joints, channels or vertices.
#pragma once

#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <span>

#include "files/model/assimp/imported_scene.h"

namespace gouraud::imported {

/// sums += M value, where the name chooses a pseudo-random matrix M.
inline void add_mixed(Sums& sums, const std::string& name, const Sums& value) {
  std::array<std::uint32_t, 16> bits{};
  const std::vector<std::uint8_t> seed(name.begin(), name.end());
  std::seed_seq(seed.begin(), seed.end()).generate(bits.begin(), bits.end());
  for (std::size_t i = 0; i < bits.size(); ++i)
    sums[i / 4] += (bits[i] * 0x1p-31 - 1) * value[i % 4];
}

inline void add_scaled(Sums& sums, double weight, const aiVector3D& v, double w = 0) {
  sums = {sums[0] + weight * v.x, sums[1] + weight * v.y, sums[2] + weight * v.z,
          sums[3] + weight * w};
}

/// The noise in a sum grows with the root of its count of terms, so each is divided by that.
inline void sum_deformers(const aiMesh& source, Mesh& mesh) {
  const double share = 1 / std::sqrt(std::max(source.mNumVertices, 1U));
  for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
    Sums held{};
    for (const auto& [vertex, weight] : std::span(bone->mWeights, bone->mNumWeights)) {
      if (vertex < source.mNumVertices)
        add_scaled(held, share * weight, source.mVertices[vertex], 1);
    }
    add_mixed(mesh.skin, bone->mName.C_Str(), held);
  }
  for (const aiAnimMesh* target : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
    Sums moved = {0, 0, 0, 1};
    const unsigned count = std::min(target->mNumVertices, source.mNumVertices);
    for (unsigned i = 0; target->HasPositions() && i < count; ++i) {
      const aiVector3D shift = target->mVertices[i] - source.mVertices[i];
      add_scaled(moved, share, shift, shift * source.mVertices[i]);
    }
    add_mixed(mesh.morphs, target->mName.C_Str(), moved);
  }
}

inline void add_key(Sums& sums, double weight, const aiVectorKey& key) {
  add_scaled(sums, weight, key.mValue);
}

/// q and -q are one rotation, and (q . c) q is the same for both.
inline void add_key(Sums& sums, double weight, const aiQuatKey& key) {
  const auto& [w, x, y, z] = key.mValue;
  add_scaled(sums, weight * (w + 0.7 * x + 0.5 * y + 0.3 * z), {x, y, z}, w);
}

inline void add_key(Sums& sums, double weight, const aiMeshMorphKey& key) {
  for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) sums[0] += weight * key.mWeights[i];
}

inline Animation sum_clip(const aiAnimation& source) {
  const double ticks = source.mDuration > 0 ? source.mDuration : 1;
  const double rate = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : 1;
  Animation clip{source.mName.C_Str(), source.mDuration / rate};
  // A later key weighs more, so that their order counts.
  const auto add = [&](Sums& sums, const std::string& name, const auto* keys, unsigned count) {
    Sums mean{};
    for (const auto& key : std::span(keys, count))
      add_key(mean, (1 + key.mTime / ticks) / count, key);
    add_mixed(sums, name, mean);
  };
  for (const aiNodeAnim* node : std::span(source.mChannels, source.mNumChannels)) {
    const std::string name = node->mNodeName.C_Str();
    add(clip.shifts, name, node->mPositionKeys, node->mNumPositionKeys);
    add(clip.turns, name, node->mRotationKeys, node->mNumRotationKeys);
    add(clip.turns, name + " scale", node->mScalingKeys, node->mNumScalingKeys);
  }
  for (const auto* mesh : std::span(source.mMorphMeshChannels, source.mNumMorphMeshChannels))
    add(clip.turns, mesh->mName.C_Str(), mesh->mKeys, mesh->mNumKeys);
  return clip;
}

}  // namespace gouraud::imported
