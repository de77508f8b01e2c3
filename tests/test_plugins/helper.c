/* Builds a library that is not a plugin, and gives the plugin `leaky` a second exported symbol. */
int helper(void) { return 0; }
