// The stream formats of three Java libraries. They frame raw blocks in their own ways, so the
// command-line tools and frame decoders of the same names reject them.
//
// Each block decodes by itself. One that is corrupt gives a line feed in its place, so that the
// halves of two lines are not read as one, and the stream goes on where the framing allows.
#pragma once

#include <string_view>

#include "input/source.hpp"

namespace analyzer {

inline constexpr std::string_view lz4_java_signature = "LZ4Block";
inline constexpr std::string_view snappy_java_signature{"\x82SNAPPY\0", 8};
inline constexpr std::string_view lzf_stored_signature{"ZV\0", 3};
inline constexpr std::string_view lzf_compressed_signature = "ZV\1";

SourcePtr open_lz4_java(SourcePtr stored, std::string_view codec_name, unsigned threads);
SourcePtr open_snappy_java(SourcePtr stored, std::string_view codec_name, unsigned threads);
SourcePtr open_lzf(SourcePtr stored, std::string_view codec_name, unsigned threads);

}  // namespace analyzer
