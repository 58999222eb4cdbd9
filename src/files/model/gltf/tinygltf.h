// tinygltf's declarations, as this library compiles it. Files and images are ours to read.
#pragma once

// The namespace is renamed so that a host program may have its own copy, with other settings.
#define tinygltf gouraud_tinygltf  // NOLINT(readability-identifier-naming)
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>
