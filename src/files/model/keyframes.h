// A clip's keys, turned into the state of the nodes at one time. The formulas are those of the
// glTF 2.0 specification, appendix C.
#pragma once

#include <span>

#include "files/model/rig.h"

namespace gouraud {

/// For x from 0 to 1, within 1e-13 of a degree. It is the same on every processor.
double atan_degrees(double x);

/// Sets what the channels change. Before a channel's first key and after its last, that key holds.
void animate(std::span<const Channel> channels, double time, std::vector<Node>& nodes);

}  // namespace gouraud
