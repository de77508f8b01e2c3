// Integer arithmetic for the sums and averages of task metrics.
#pragma once

namespace spark {

// Sums use this type, since no log is long enough to overflow it.
__extension__ using Int128 = __int128;

// Divides and rounds to `places` decimals, with halves away from zero. Returns 0 if `divisor` is 0.
inline double rounded_quotient(Int128 dividend, Int128 divisor, int places) {
  if (divisor == 0) return 0;
  Int128 scale = 1;
  for (int i = 0; i < places; ++i) scale *= 10;
  const Int128 doubled = 2 * dividend * scale / divisor;
  const Int128 rounded = (doubled + (doubled < 0 ? -1 : 1)) / 2;
  return static_cast<double>(rounded) / static_cast<double>(scale);
}

}  // namespace spark
