// Decoders for the stream formats of three Java libraries. Each frames raw blocks in its own way,
// so the standard lz4, snappy and lzf tools reject these streams.
//
// Blocks are decoded independently. A corrupt block is replaced by a line feed, so that the halves
// of two lines are not read as one line. Decoding then continues if the framing allows it.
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
