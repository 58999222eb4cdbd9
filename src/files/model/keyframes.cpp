#include "files/model/keyframes.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "base/angles.h"

namespace gouraud {
namespace {

using Eigen::Vector4d;

/// The rotation a share `t` of the shorter way from a to b, at an even speed. Its length is not 1.
Vector4d slerp(Vector4d a, Vector4d b, double t) {
  a.normalize();
  b.normalize();
  if (a.dot(b) < 0) b = -b;  // The same rotation.
  if (a == b) return a;

  // Unlike acos(a . b), this is precise for small angles.
  const double angle = 2 * atan_degrees((a - b).norm() / (a + b).norm());
  constexpr double kNearlyStraight = 1e-6;
  if (angle < kNearlyStraight) return a + t * (b - a);
  return sin_cos((1 - t) * angle).sin * a + sin_cos(t * angle).sin * b;
}

/// A time, as a share of the way from one key to the next.
struct Moment {
  std::size_t key = 0;
  double share = 0;
  double seconds_between = 0;
};

Moment find_moment(const Accessor& times, double time) {
  std::size_t key = 0;  // The last that is not after the time, or else the first.
  for (std::size_t after = times.size; after - key > 1;) {
    const std::size_t middle = key + (after - key) / 2;
    (times.at(middle)[0] <= time ? key : after) = middle;
  }
  const double start = times.at(key)[0];
  if (time <= start || key + 1 == times.size) return {key};
  const double between = times.at(key + 1)[0] - start;
  return {key, (time - start) / between, between};
}

Vector4d value_at(const Channel& channel, const Moment& moment, std::size_t element = 0) {
  enum Slot { kInTangent, kValue, kOutTangent };
  const auto at = [&](std::size_t key, Slot slot) {
    const std::size_t row = channel.curve == KeyCurve::kCubic ? 3 * key + slot : key;
    return channel.values.at(row * channel.width + element);
  };
  const double t = moment.share;
  Vector4d a = at(moment.key, kValue);
  if (t == 0 || channel.curve == KeyCurve::kStep) return a;
  const Vector4d b = at(moment.key + 1, kValue);
  if (channel.curve == KeyCurve::kLinear)
    return channel.property == Property::kRotation ? slerp(a, b, t) : Vector4d(a + t * (b - a));

  // A cubic Hermite spline, whose tangents are changes in a second.
  const Vector4d leaving = moment.seconds_between * at(moment.key, kOutTangent);
  const Vector4d arriving = moment.seconds_between * at(moment.key + 1, kInTangent);
  return a + t * t * (3 - 2 * t) * (b - a) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

/// The specification allows no matrix on a node that moves, but converters write them.
NodeTransform decompose(const Eigen::Affine3d& matrix) {
  Eigen::Matrix3d axes = matrix.linear();
  Eigen::Vector3d scale = axes.colwise().norm();
  if (axes.determinant() < 0) scale.x() = -scale.x();
  for (int i = 0; i < 3; ++i) {
    if (scale[i] == 0) return {matrix.translation(), Vector4d::UnitW(), scale};
    axes.col(i) /= scale[i];
  }
  return {matrix.translation(), Eigen::Quaterniond(axes).coeffs(), scale};
}

}  // namespace

double atan_degrees(double x) {
  // Halving the angle twice leaves x under 0.2, where x - x^3 / 3 + x^5 / 5 ... soon ends.
  for (int i = 0; i < 2; ++i) x /= 1 + std::sqrt(1 + x * x);
  double sum = 0;
  for (int power = 23; power > 0; power -= 2) sum = 1.0 / power - x * x * sum;
  return 4 * x * sum * (180 / std::numbers::pi);
}

Eigen::Affine3d NodeTransform::matrix() const {
  Eigen::Affine3d whole = Eigen::Affine3d::Identity();
  whole.linear() =
      Eigen::Quaterniond(rotation.normalized()).toRotationMatrix() * scale.asDiagonal();
  whole.translation() = translation;
  return whole;
}

void animate(std::span<const Channel> channels, double time, std::vector<Node>& nodes) {
  // Keys are floats. Rounded as they are, a time of 0.3 reaches the key that was written as 0.3.
  constexpr double kLatest = std::numeric_limits<float>::max();
  time = static_cast<float>(std::clamp(time, -kLatest, kLatest));

  for (const Channel& channel : channels) {
    Node& node = nodes[channel.node];
    if (node.matrix && channel.property != Property::kWeights) {
      node.transform = decompose(*node.matrix);
      node.matrix.reset();
    }
    const Moment moment = find_moment(channel.times, time);
    const Vector4d value = value_at(channel, moment);
    switch (channel.property) {
      case Property::kTranslation: node.transform.translation = value.head<3>(); break;
      case Property::kRotation: node.transform.rotation = value; break;
      case Property::kScale: node.transform.scale = value.head<3>(); break;
      case Property::kWeights:
        node.weights.resize(channel.width);
        for (std::size_t i = 0; i < channel.width; ++i)
          node.weights[i] = value_at(channel, moment, i)[0];
    }
  }
}

}  // namespace gouraud
