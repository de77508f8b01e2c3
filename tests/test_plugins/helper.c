/* A library that is no plugin, and a second symbol for one that is. */
int helper(void) { return 0; }
