// Classifies 64 bytes at a time for scan.cpp, with vector instructions or with plain arithmetic.
#pragma once

#include "json/words_of_bytes.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace analyzer::json {

constexpr std::size_t chunk_bytes = 64;

// One bit for each byte of a chunk. The lowest bit stands for the first byte.
using Mask = std::uint64_t;

struct ByteClasses {
  Mask quotes = 0;
  Mask backslashes = 0;
  Mask opens = 0;        // '[' and '{', which differ in one bit
  Mask closes = 0;       // ']' and '}'
  Mask controls = 0;     // below ' '
  Mask above_colon = 0;  // ';' to 0x7f, which includes the letters
};

// Works on the eight bytes of a word at once.
class PortableClassifier {
 public:
  static ByteClasses classify(const char* chunk) {
    ByteClasses found;
    for (std::size_t at = 0; at < chunk_bytes; at += sizeof(Word)) {
      const Word word = word_at(chunk + at, chunk + chunk_bytes);
      found.quotes |= pack_top_bits(bytes_equal(word, '"')) << at;
      found.backslashes |= pack_top_bits(bytes_equal(word, '\\')) << at;
      found.opens |= pack_top_bits(bytes_equal(word | each_byte(0x20), '{')) << at;
      found.closes |= pack_top_bits(bytes_equal(word | each_byte(0x20), '}')) << at;
      found.controls |= pack_top_bits(bytes_equal(word & each_byte(0xe0), 0)) << at;
      found.above_colon |= pack_top_bits(bytes_above(word, ':')) << at;
    }
    return found;
  }

  // Sets each bit to the XOR of itself and all lower bits.
  static Mask running_parity(Mask bits) {
    for (unsigned shift = 1; shift < chunk_bytes; shift *= 2) bits ^= bits << shift;
    return bits;
  }

 private:
  // Packs the top bit of each byte into the low eight bits.
  static Mask pack_top_bits(Word top_bits) { return top_bits * 0x0002'0408'1020'4081 >> 56U; }
};

#ifdef __x86_64__
#define ANALYZER_AVX2 "avx2,bmi,bmi2,pclmul,popcnt"

// NOLINTBEGIN(portability-simd-intrinsics): the class above is for other processors
class Avx2Classifier {
 public:
  [[gnu::target(ANALYZER_AVX2)]] static ByteClasses classify(const char* chunk) {
    ByteClasses found;
    for (std::size_t at = 0; at < chunk_bytes; at += sizeof(__m256i)) {
      const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(chunk + at));
      const __m256i folded = _mm256_or_si256(bytes, _mm256_set1_epi8(0x20));
      found.quotes |= equal(bytes, '"') << at;
      found.backslashes |= equal(bytes, '\\') << at;
      found.opens |= equal(folded, '{') << at;
      found.closes |= equal(folded, '}') << at;
      found.controls |= equal(_mm256_subs_epu8(bytes, _mm256_set1_epi8(0x1f)), 0) << at;
      found.above_colon |= top_bits(_mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(':'))) << at;
    }
    return found;
  }

  [[gnu::target(ANALYZER_AVX2)]] static Mask running_parity(Mask bits) {
    const __m128i given = _mm_cvtsi64_si128(static_cast<long long>(bits));
    return _mm_cvtsi128_si64(_mm_clmulepi64_si128(given, _mm_set1_epi8(-1), 0));
  }

 private:
  [[gnu::target(ANALYZER_AVX2)]] static Mask top_bits(__m256i bytes) {
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(bytes));
  }
  [[gnu::target(ANALYZER_AVX2)]] static Mask equal(__m256i bytes, char byte) {
    return top_bits(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte)));
  }
};
// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace analyzer::json
